package slurmconf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// row is a setting as it is listed for the user.
type row struct {
	model.Setting
	ofNodes bool
	// key is set if a sweep gave the value.
	key string
	// candidates is set if the name is unknown.
	candidates []string
	// owners counts the nodes, associations or the like that share the row.
	owners int
	noun   string
}

// listing gathers the rows of one build.
type listing struct {
	rows    []row
	byName  map[string]int
	unknown []string
}

// add lists a row, unless one like it is there.
func (l *listing) add(r row) {
	const mostUnknown = 100 // looking for the nearest name is slow
	key := r.noun + "\n" + r.Name + "\n" + r.Note
	if earlier, isListed := l.byName[key]; isListed {
		l.rows[earlier].owners += r.owners
		return
	}
	if r.candidates != nil {
		if len(l.unknown) >= mostUnknown {
			l.unknown = append(l.unknown, "") // only counted
			return
		}
		name := r.Name[strings.LastIndexByte(r.Name, '.')+1:]
		nearest, _ := param.Nearest(name, r.candidates)
		r.Note = "The name is unknown, so it is ignored. The nearest is " + nearest + "."
		l.unknown = append(l.unknown, fmt.Sprintf("%s (did you mean %s?)", param.Quote(name), nearest))
	} else if r.Note != "" {
		r.Note = words.Sentence(r.Note)
	}
	l.byName[key] = len(l.rows)
	l.rows = append(l.rows, r)
}

// note lists something that is no single entry of a file.
func (l *listing) note(name, value string, honoured bool, note string) {
	l.add(row{Setting: model.Setting{Name: name, Value: value, Honoured: honoured, Note: note}, ofNodes: true})
}

// under lists the settings of one partition or QOS by the names that a sweep gives them.
func (l *listing) under(kind, name string) func(row) {
	return func(r row) {
		r.Name = kind + "." + name + "." + r.Name
		l.add(r)
	}
}

// counting lists a setting once for all the nodes, associations or the like that have it.
func (l *listing) counting(noun string, owners int) func(row) {
	return func(r row) {
		r.noun, r.owners = noun, owners
		l.add(r)
	}
}

// settings returns the rows as they hold under the policy slurm, or under another.
func (l *listing) settings(underSlurm bool) (settings []model.Setting) {
	for _, r := range l.rows {
		if r.noun != "" {
			r.Value = "set on " + english.Plural(r.owners, r.noun, "")
		}
		r.Name, r.Value = strings.ToValidUTF8(r.Name, "?"), strings.ToValidUTF8(r.Value, "?") // tables hold only UTF-8
		if r.Honoured && !r.ofNodes && !underSlurm {
			r.Honoured, r.Changed, r.Note = false, false, "Only the policy slurm follows it."
		}
		settings = append(settings, r.Setting)
	}
	return settings
}

// remarks names, briefly, the settings that are not followed.
func (l *listing) remarks() (remarks []string) {
	var names []string
	seen := map[string]bool{}
	for _, r := range l.rows {
		name := r.Name[strings.LastIndexByte(r.Name, '.')+1:]
		if !r.Honoured && r.candidates == nil && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	if names != nil {
		remarks = append(remarks, "not modelled, or only in part: "+brief(names)+"; the page says what is done instead")
	}
	if l.unknown != nil {
		remarks = append(remarks, "unknown, and ignored: "+brief(l.unknown))
	}
	return remarks
}

func brief(names []string) string {
	const most = 8
	if len(names) > most+1 {
		names = append(slices.Clone(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	return english.WordSeries(names, "and")
}

// unfollowed returns the row of something that is not modelled.
func unfollowed(name, note string) row {
	return row{Setting: model.Setting{Name: name, Note: note}}
}
