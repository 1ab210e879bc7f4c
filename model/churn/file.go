package churn

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
)

const (
	timeColumn = iota
	resourceColumn
	eventColumn
	runtimeColumn
	coresColumn
)

const maxRows = 5_000_000

func schema(zone string) input.Schema {
	return input.Schema{TimeZone: zone, Unrelated: "gpu mem", Columns: []input.Column{
		timeColumn: {Name: "time", Required: true, Unit: param.Seconds, Hints: input.Hints{
			Synonyms: "timestamp when at t start date", Meaning: "is a date, or in seconds",
		}},
		resourceColumn: {Name: "resource", Required: true, Hints: input.Hints{
			Synonyms: "name host node machine site cluster",
		}},
		eventColumn: {Name: "event", Required: true, Hints: input.Hints{
			Synonyms: "type kind action change state status",
		}},
		runtimeColumn: {Name: "runtime", Unit: param.Seconds, Hints: input.Hints{
			Synonyms: "length seconds walltime downtime end until", Stems: "durat runtime",
			Meaning: "is a local job's, in seconds: an outage ends with a row for join",
		}},
		coresColumn: {Name: "cores", Aliases: []string{"cpus", "pes", "procs", "processors"}, Hints: input.Hints{
			Synonyms: "cpu core vcpu proc processor slot thread nodes width size", Unless: "time",
		}},
	}}
}

// row is a change whose resource is not yet looked up, as runs differ in their platforms.
type row struct {
	engine.Change
	resource string
	line     int
}

// contents is a file's rows, in order of time, and what to tell the user of it.
type contents struct {
	rows    []row
	notices []string
	// hasDates says that the times are seconds since 1970.
	hasDates bool
	// usesZone says that some date states no zone of its own.
	usesZone bool
}

type cacheKey struct {
	file *param.File
	zone string
}

// load lists a file's changes in order of time.
func (s *Source) load(file *param.File, zone string, p *model.Platform, files *input.Cache) error {
	c, err := input.Load(files, cacheKey{file, zone}, func() (contents, int64, error) {
		const rowBytes = 80
		c, err := read(file, zone)
		return c, int64(len(c.rows)) * rowBytes, err
	})
	if err != nil {
		return err
	}
	find := p.Finder()
	changes := make([]engine.Change, len(c.rows))
	for i, r := range c.rows {
		if r.Resource, err = find(r.resource); err != nil {
			return param.ErrorAt(file.Path, r.line, "%v", err)
		}
		if resource := &p.Resources[r.Resource]; r.Kind == engine.LocalJob && resource.Cores < r.Cores {
			return param.ErrorAt(file.Path, r.line,
				"%s has %d cores, and this row needs %d", resource.Name, resource.Cores, r.Cores)
		}
		changes[i] = r.Change
	}
	s.listed, s.Notices, s.hasDates, s.UsesZone = changes, c.notices, c.hasDates, c.usesZone
	return nil
}

func read(file *param.File, zone string) (c contents, err error) {
	kinds := map[string]engine.ChangeKind{
		"join": engine.Join, "leave": engine.Leave, "fail": engine.Fail, "local": engine.LocalJob,
	}
	c.notices, err = input.ReadTable(file, schema(zone), func(t *input.Table) {
		kind, known := kinds[input.Fold(t.Text(eventColumn))]
		change := engine.Change{Kind: kind, Cores: 1}
		change.Time, c.hasDates = t.Time(timeColumn)
		c.usesZone = t.UsesTimeZone()
		switch {
		case len(c.rows) == maxRows:
			t.Fail("there are more changes than the limit of %d", maxRows)
		case !known:
			t.Refuse(eventColumn, "is not join, leave, fail or local")
		case kind != engine.LocalJob:
			remarkOnOutage(t)
		case !t.Given(runtimeColumn):
			t.Fail("a local job needs a runtime")
		default:
			change.Seconds = t.Amount(runtimeColumn)
			change.Cores = t.Count(coresColumn, 1, model.MaxCores)
		}
		c.rows = append(c.rows, row{Change: change, resource: t.Text(resourceColumn), line: t.Line()})
	})
	if len(c.rows) == 0 {
		c.notices = input.Notice(file.Name, "the file lists no changes")
	}
	slices.SortStableFunc(c.rows, func(a, b row) int { return cmp.Compare(a.Time, b.Time) })
	return c, err
}

// remarkOnOutage tells of the cells that only a local job would use.
func remarkOnOutage(t *input.Table) {
	if t.IsFilled(runtimeColumn) {
		t.Remark("runtime is used only for local jobs: an outage lasts until a row for join")
	}
	if t.IsFilled(coresColumn) {
		t.Remark("cores is used only for local jobs: a resource joins, leaves and fails whole")
	}
}
