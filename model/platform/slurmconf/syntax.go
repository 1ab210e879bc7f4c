package slurmconf

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
)

// Limits on a slurm.conf together with all that it includes.
const (
	maxIncludes = 1000
	maxBytes    = 64 << 20
)

// place is where something was written: a line of a file, or else a parameter of the sweep.
type place struct {
	file string
	line int
	key  string
}

func (p place) errorf(format string, args ...any) error {
	return &param.InputError{File: p.file, Line: p.line, Key: p.key, Cause: fmt.Sprintf(format, args...)}
}

// entry is one NAME=VALUE.
type entry struct {
	name, value string
	place
	// list names the setting among whose commas it stands, if any.
	list string
}

func (e entry) is(name string) bool { return strings.EqualFold(e.name, name) }

// refuse returns a fault in the value. The cause follows its text.
func (e entry) refuse(cause any) error {
	if strings.HasPrefix(e.key, Prefix) && e.list == "" {
		return e.errorf("%s %v", input.Quote(e.value), cause)
	}
	return e.errorf("%s: %s %v", e.name, input.Quote(e.value), cause)
}

// record is the entries of one line, node, partition, association or QOS. Later ones override earlier ones.
type record []entry

// find returns the entry that holds, or one with no name.
func (r record) find(name string) entry {
	for _, e := range slices.Backward(r) {
		if e.is(name) {
			return e
		}
	}
	return entry{}
}

var pairPattern = regexp.MustCompile(`^([A-Za-z][\w.]*)\s*=\s*(?:"([^"]*)"|([^\s"]\S*)|$)(?:\s+|$)`)

// splitPairs reads NAME=VALUE pairs, in which quotes let a value have spaces.
func splitPairs(text string, at place) (pairs record, err error) {
	for text = strings.TrimSpace(text); text != ""; {
		match := pairPattern.FindStringSubmatch(text)
		if match == nil {
			if strings.Count(text, `"`)%2 == 1 {
				return nil, at.errorf("a quote is not closed in %s; # starts a comment even within quotes",
					input.Quote(text))
			}
			return nil, at.errorf("expected NAME=VALUE, found %s", input.Quote(text))
		}
		pairs = append(pairs, entry{name: match[1], value: match[2] + match[3], place: at})
		text = text[len(match[0]):]
	}
	return pairs, nil
}

// scanner reads the lines of a slurm.conf and of the files that it includes.
type scanner struct {
	open  param.Opener
	lines []record
	// heading is the first line, if that is a comment.
	heading, cluster string
	remarks          []string
	// reading names the files that are being read, the outermost first.
	reading         []string
	includes, bytes int
}

// Includes opens every file that a slurm.conf includes.
func Includes(file *param.File, open param.Opener) error {
	return (&scanner{open: open}).scanMain(file)
}

func (s *scanner) scanMain(file *param.File) error { return s.scan(file, path.Base(file.Name)) }

func (s *scanner) scan(file *param.File, name string) error {
	text, err := input.Open(file)
	if err != nil {
		return err
	}
	defer text.Close()
	s.reading = append(s.reading, name)
	defer func() { s.reading = s.reading[:len(s.reading)-1] }()
	lines := input.NewLines(text)
	var joined strings.Builder
	at := place{file: file.Path}
	for lines.Next() {
		line := strings.ReplaceAll(string(lines.Content()), "\u00a0", " ") // as when pasted from a web page
		if s.bytes == 0 && strings.HasPrefix(line, "#") {
			s.heading = line
		}
		if s.bytes += len(line) + 1; s.bytes > maxBytes {
			lines.Fail("the settings are longer than the limit of %d MiB", maxBytes>>20)
			break
		}
		if joined.Len() == 0 {
			at.line = lines.Line()
		}
		line, continues := strings.CutSuffix(withoutComment(line), `\`)
		if joined.WriteString(line); continues {
			continue
		}
		if err := s.add(joined.String(), at); err != nil {
			return err
		}
		joined.Reset()
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	return s.add(joined.String(), at)
}

func withoutComment(line string) string {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '#':
			line = line[:i]
		}
	}
	return strings.TrimRight(strings.ReplaceAll(line, `\#`, "#"), " \t\r")
}

var includePattern = regexp.MustCompile(`(?i)^\s*include\s+([^=\s].*)$`)

func (s *scanner) add(line string, at place) error {
	if match := includePattern.FindStringSubmatch(line); match != nil {
		return s.include(strings.Trim(match[1], `" `), at)
	}
	pairs, err := splitPairs(line, at)
	if len(pairs) > 0 {
		s.lines = append(s.lines, pairs)
	}
	if e := pairs.find("ClusterName"); e.name != "" {
		s.cluster = e.value
	}
	return err
}

func (s *scanner) include(written string, at place) error {
	fail := func(cause string) error { return at.errorf("Include %s: %s", input.Quote(written), cause) }
	target := path.Clean(strings.ReplaceAll(written, "%c", strings.ToLower(s.cluster)))
	switch s.includes++; {
	case s.includes > maxIncludes:
		return fail(fmt.Sprintf("more files are included than the limit of %d", maxIncludes))
	case strings.Contains(written, "%c") && s.cluster == "":
		return fail("%c stands for ClusterName, which must be set before this line")
	case !fs.ValidPath(strings.TrimPrefix(target, "/")):
		return fail("only files within the folder of " + s.reading[0] + " are read; copy this one there")
	}
	for _, name := range s.candidates(target) {
		file, err := s.open(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return fail(err.Error())
		case slices.Contains(s.reading, name):
			return fail("the files include each other: " + strings.Join(append(s.reading, name), " -> "))
		case path.IsAbs(target):
			s.remarks = append(s.remarks, fmt.Sprintf("%s is read from %s in its own folder", target, name))
		}
		return s.scan(file, name)
	}
	return fail(fmt.Sprintf("the folder of %s has no such file, and nothing outside it is read; copy %s there",
		s.reading[0], input.Quote(path.Base(target))))
}

// candidates lists where in the folder a file may be. A site's absolute path is rarely
// that of a copy, so it is looked for by ever fewer of its last elements.
func (s *scanner) candidates(target string) (names []string) {
	if !path.IsAbs(target) {
		return []string{target, path.Join(path.Dir(s.reading[len(s.reading)-1]), target)}
	}
	const deepest = 8
	for i := range len(target) {
		if target[i] == '/' {
			names = append(names, target[i+1:])
		}
	}
	return names[max(0, len(names)-deepest):]
}
