package diff

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Baseline is a folder of accepted results, which need not exist.
type Baseline struct {
	Files fs.FS
	// Path names it in messages.
	Path string
}

// BaselineIn finds a sweep's baseline in a folder of baselines or of results, or
// takes the folder itself if it is one baseline or result folder.
func BaselineIn(dir, name string) Baseline {
	b := Baseline{os.DirFS(dir), dir}
	if b.has(columnsFile) || b.has(results.ManifestFile) {
		return b
	}
	dir = filepath.Join(dir, name)
	return Baseline{os.DirFS(dir), dir}
}

// Check compares results with the baseline. A missing baseline is a Problem,
// and a damaged one an error.
func (b Baseline) Check(name string, now *Set, tolerances Tolerances) (*Comparison, error) {
	if _, err := fs.Stat(b.Files, columnsFile); errors.Is(err, fs.ErrNotExist) && !b.has(results.ManifestFile) {
		problem := "there is no baseline in " + b.Path + "; accept these results with --update"
		return &Comparison{Name: name, Problem: problem}, nil
	}
	old, err := b.read()
	if err != nil {
		return nil, err
	}
	return Compare(name, old, now, tolerances), nil
}

func (b Baseline) damaged(file string, line int, cause any) error {
	const message = "the baseline is damaged (%v); restore it, or accept new results with --update"
	return param.ErrorAt(path.Join(b.Path, file), line, message, cause)
}

func (b Baseline) has(file string) bool {
	_, err := fs.Stat(b.Files, file)
	return err == nil
}

// table reads a file that has a header, and as many fields in every row.
func (b Baseline) table(name string) ([][]string, error) {
	file, err := b.Files.Open(name)
	if err != nil {
		return nil, b.damaged(name, 0, errors.Unwrap(err))
	}
	defer file.Close()
	var text io.Reader = file
	if path.Ext(name) == ".gz" {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, b.damaged(name, 0, err)
		}
	}
	rows, err := csv.NewReader(text).ReadAll()
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, b.damaged(name, fault.Line, fault.Err)
	} else if err != nil {
		return nil, b.damaged(name, 0, err)
	}
	if len(rows) < 2 {
		return nil, b.damaged(name, 0, "it has no rows")
	}
	return rows, nil
}

func (b Baseline) read() (*Set, error) {
	if !b.has(columnsFile) {
		folder, err := results.Open(b.Path)
		if err != nil {
			return nil, err
		}
		return ReadFolder(folder)
	}
	file := runsFile
	if b.has(packedFile) {
		file = packedFile
	}
	runs, err := b.table(file)
	if err != nil {
		return nil, err
	}
	s := &Set{runs: len(runs) - 1}
	if err := b.readColumns(s, file, runs); err != nil {
		return nil, err
	}
	if file == packedFile {
		// People review the means, so those must be the means of what is compared.
		means, err := b.table(meansFile)
		if err != nil {
			return nil, err
		}
		if !slices.EqualFunc(means, s.meanRows(s.points()), slices.Equal) {
			return nil, b.damaged(meansFile, 0, "it does not agree with "+packedFile)
		}
	}
	return s, b.readVerdicts(s)
}

func (b Baseline) readColumns(s *Set, file string, runs [][]string) error {
	declared, err := b.table(columnsFile)
	if err != nil {
		return err
	}
	for i, row := range declared[1:] {
		if len(row) != 3 || !slices.Contains([]role{axis, parameter, state, metric, digest}, role(row[1])) {
			return b.damaged(columnsFile, i+2, "expected a column, its role and its value")
		}
		c := &column{name: row[0], role: role(row[1])}
		texts := row[2:]
		source, firstLine := columnsFile, i+2
		if row[2] == varies {
			at := slices.Index(runs[0], c.name)
			if at < 0 {
				return b.damaged(file, 1, "it has no column "+c.name)
			}
			source = file
			firstLine = 2
			texts = make([]string, s.runs)
			for run := range texts {
				texts[run] = runs[run+1][at]
			}
		}
		if at, err := c.parse(texts); err != nil {
			return b.damaged(source, firstLine+at, c.name+" is not a number")
		}
		s.add(c)
	}
	return nil
}

// parse gives a column its values, or says which of a metric's is not a number.
func (c *column) parse(texts []string) (at int, err error) {
	c.values = frame.TextColumn(c.name, new(frame.Axis))
	if c.role == metric {
		c.values = frame.FloatColumn(c.name, nil)
	}
	for at, text := range texts {
		switch {
		case text == "":
			c.values.Append(nil)
		case c.role == metric:
			number, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return at, err
			}
			c.values.Append(number)
		default:
			c.values.Append(text)
		}
	}
	return 0, nil
}

func (b Baseline) readVerdicts(s *Set) error {
	if !b.has(verdictsFile) {
		return nil
	}
	rows, err := b.table(verdictsFile)
	if err != nil {
		return err
	}
	if len(rows[0]) != 3 {
		return b.damaged(verdictsFile, 1, "expected item, cell and verdict")
	}
	for _, row := range rows[1:] {
		s.verdicts = append(s.verdicts, results.Check{Item: row[0], Cell: row[1], Verdict: results.Verdict(row[2])})
	}
	return nil
}
