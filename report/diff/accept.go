package diff

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
)

// The files of a baseline.
const (
	// columnsFile has each column's name and role, and its value if all runs share one.
	columnsFile = "columns.csv"
	// runsFile has the other columns, with a row for each run.
	runsFile = "runs.csv"
	// If there are too many replications for anyone to read, packedFile takes the
	// place of runsFile, and meansFile has a row for each combination of parameters.
	packedFile   = "runs.csv.gz"
	meansFile    = "means.csv"
	verdictsFile = "verdicts.csv"
)

const (
	mostPlainRuns = 1000
	// varies stands in columnsFile for the value of a column that is in runsFile.
	varies = "(varies)"
)

var baselineFiles = []string{columnsFile, runsFile, packedFile, meansFile, verdictsFile}

// BelongsToBaseline reports whether a path is one that a baseline keeps for its own files.
func BelongsToBaseline(path string) bool {
	columns, _ := os.ReadFile(filepath.Join(filepath.Dir(path), columnsFile)) // most folders have none
	isInBaseline := bytes.HasPrefix(columns, []byte("column,role,value"))
	return isInBaseline && slices.Contains(baselineFiles, filepath.Base(path))
}

// Accept makes the results the baseline in a folder. It refuses failed runs.
func (s *Set) Accept(dir string) error {
	if failed := s.failed(); len(failed) > 0 {
		const cause = "%s is left as it was: %d of the %d runs failed, and a baseline holds no failed run"
		return fmt.Errorf(cause, dir, len(failed), s.runs)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !disk.Exists(filepath.Join(dir, columnsFile)) {
		return param.ErrorAt(dir, 0, "holds files that are not a baseline; choose another folder with --baseline")
	}
	tables := map[string][][]string{columnsFile: s.columnRows(), verdictsFile: s.verdictRows()}
	if points := s.points(); s.runs > mostPlainRuns && len(points) < s.runs {
		tables[packedFile], tables[meansFile] = s.runRows(), s.meanRows(points)
	} else {
		tables[runsFile] = s.runRows()
	}
	for _, name := range baselineFiles {
		if err := replaceTable(filepath.Join(dir, name), tables[name]); err != nil {
			return err
		}
	}
	return nil
}

// replaceTable removes the file if there are no rows.
func replaceTable(path string, rows [][]string) error {
	if rows == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	var text bytes.Buffer
	var err error
	if filepath.Ext(path) == ".gz" {
		packer, _ := gzip.NewWriterLevel(&text, gzip.BestCompression) // the level is valid
		err = errors.Join(csv.NewWriter(packer).WriteAll(rows), packer.Close())
	} else {
		err = csv.NewWriter(&text).WriteAll(rows)
	}
	if err != nil {
		return err
	}
	return disk.WriteFile(path, text.Bytes())
}

// isListed reports whether a column is in runsFile. The replication always is,
// so that no row is empty.
func (c *column) isListed() bool {
	return !c.isConstant() || c.name == replicationColumn || c.text(0) == varies
}

func (s *Set) listed() []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return !c.isListed() })
}

func (s *Set) columnRows() [][]string {
	rows := [][]string{{"column", "role", "value"}}
	for _, c := range s.columns {
		value := varies
		if !c.isListed() {
			value = c.text(0)
		}
		rows = append(rows, []string{c.name, string(c.role), value})
	}
	return rows
}

func rowOf(columns []*column, cell func(*column) string) []string {
	row := make([]string, len(columns))
	for i, c := range columns {
		row[i] = cell(c)
	}
	return row
}

func (s *Set) runRows() [][]string {
	columns := s.listed()
	rows := [][]string{rowOf(columns, func(c *column) string { return c.name })}
	for run := range s.runs {
		rows = append(rows, rowOf(columns, func(c *column) string { return c.text(run) }))
	}
	return rows
}

func (s *Set) meanRows(points []point) [][]string {
	columns := slices.DeleteFunc(s.listed(), func(c *column) bool { return c.role != axis && c.role != metric })
	rows := [][]string{rowOf(columns, func(c *column) string { return c.name })}
	for _, p := range points {
		rows = append(rows, rowOf(columns, func(c *column) string {
			switch {
			case c.name == replicationColumn:
				return fmt.Sprint("mean of ", p.to-p.from)
			case c.role == metric:
				return formatNumber(c.mean(p))
			}
			return c.text(p.from)
		}))
	}
	return rows
}

func (s *Set) verdictRows() [][]string {
	if len(s.verdicts) == 0 {
		return nil
	}
	rows := [][]string{{"item", "cell", "verdict"}}
	for _, c := range s.verdicts {
		rows = append(rows, []string{c.Item, c.Cell, string(c.Verdict)})
	}
	return rows
}
