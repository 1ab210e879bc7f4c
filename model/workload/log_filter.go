package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// logFilter filters a log by cluster or partition, and reports a mix of them.
type logFilter struct {
	noun, reason string
	// wanted is nil if all are.
	wanted   []string
	isStated bool
	groups   []jobGroup
	byName   map[string]int
	current  int
}

// jobGroup is one cluster or partition.
type jobGroup struct {
	name   string
	wanted bool
	kept   int
}

func newLogFilter(noun, wanted string) *logFilter {
	f := &logFilter{noun: noun, reason: "in another " + noun, isStated: wanted != "", byName: map[string]int{}}
	for name := range strings.SplitSeq(wanted, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			f.wanted = append(f.wanted, name)
		}
	}
	return f
}

// admits reports whether the jobs of a group are wanted, and makes it the current one.
func (f *logFilter) admits(name []byte) bool {
	if len(f.groups) == 0 || f.groups[f.current].name != string(name) {
		var known bool
		f.current, known = f.byName[string(name)]
		if !known {
			g := jobGroup{name: string(name)}
			g.wanted = f.wanted == nil || slices.ContainsFunc(f.wanted, g.isNamed)
			f.current = len(f.groups)
			f.byName[g.name] = len(f.groups)
			f.groups = append(f.groups, g)
		}
	}
	return f.groups[f.current].wanted
}

func (g jobGroup) isNamed(name string) bool { return strings.EqualFold(name, g.name) }

// keep counts a job of the current group.
func (f *logFilter) keep() { f.groups[f.current].kept++ }

// finish fails if the filter names a group that the log lacks.
func (f *logFilter) finish(t *model.Trace, file *param.File) error {
	const mostListed = 12
	var names []string
	for _, g := range f.groups[:min(len(f.groups), mostListed)] {
		names = append(names, input.Quote(g.name))
	}
	for _, name := range f.wanted {
		if !slices.ContainsFunc(f.groups, func(g jobGroup) bool { return g.isNamed(name) }) {
			return param.ErrorIn("workload."+f.noun,
				"%s has no %s %s; its jobs are in %s", file.Name, f.noun, input.Quote(name), strings.Join(names, ", "))
		}
	}
	if f.isStated && f.wanted == nil {
		return param.ErrorIn("workload."+f.noun, "it names no %s", f.noun)
	}
	used := slices.DeleteFunc(f.groups, func(g jobGroup) bool { return g.kept == 0 || g.name == "" })
	for _, g := range used {
		if len(used) > mostListed {
			note(t, fmt.Sprintf("mixed from %d %ss", len(used), f.noun), g.kept, false)
		} else if len(used) > 1 {
			note(t, fmt.Sprintf("mixed from %s %s", f.noun, strings.ToValidUTF8(g.name, "?")), g.kept, false)
		}
	}
	return nil
}
