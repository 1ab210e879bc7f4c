package report

import (
	"errors"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/schedulers"
)

// The program delays its first garbage collection. Without that, these many small sweeps would mostly collect.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

// puppet reports the score that its parameters dictate: base, plus slope for
// each job, plus noise that is shared by a replication and noise of its own.
// It can also refuse jobs, unless it has luck, and send or run them for nothing.
type puppet struct {
	params param.Values
	begun  bool
}

func (p *puppet) Decide(g *model.Grid, events []model.Event) error {
	number := func(name string) float64 { return p.params.Float("scheduler." + name) }
	if p.params.Bool("scheduler.crash") {
		return errors.New("told to crash")
	}
	if !p.begun {
		p.begun = true
		score := number("base") + number("slope")*float64(g.Jobs())
		if number("shared")+number("own") > 0 {
			own := g.Stream(p.params.String("scheduler.tag")).Float() - 0.5
			score += number("shared")*g.Stream("shared").Float() + number("own")*own
		}
		g.Note("score", score)
		for i := range p.params.Int("scheduler.notes") {
			g.NoteResource(0, "tick", score*float64(i*i+1))
			g.NoteDetail(model.Detail{Scope: param.PerStep, Name: "s", Metric: "word", Text: string(rune('z' - i))})
		}
	}
	for _, e := range events {
		d := model.Dispatch{Jobs: []int{e.Job}}
		if p.params.Bool("scheduler.free_data") {
			d.InBytes = new(0.0)
		}
		if p.params.Bool("scheduler.free_cores") {
			d.Price = new(0.0)
		}
		if e.Job < p.params.Int("scheduler.refuse") &&
			(number("luck") == 0 || g.Stream("luck").Float() > number("luck")) {
			g.Reject(e.Job)
		} else {
			g.Dispatch(d)
		}
	}
	return nil
}

func puppetType(name string, cannot model.Feature, more ...param.Param) model.SchedulerType {
	params := []param.Param{
		{Key: "refuse", Type: param.Int, Default: 0}, {Key: "notes", Type: param.Int, Default: 0},
		{Key: "tag", Type: param.String, Default: name},
	}
	for _, key := range []string{"crash", "free_data", "free_cores", "declares"} {
		params = append(params, param.Param{Key: key, Type: param.Bool, Default: false})
	}
	for _, key := range []string{"base", "slope", "shared", "own", "luck"} {
		params = append(params, param.Param{Key: key, Type: param.Float, Default: 0})
	}
	return model.SchedulerType{
		Name: name, Wants: model.Ready, Cannot: cannot, Params: append(params, more...),
		Outputs: []param.Metric{
			{Name: "score", Better: param.Lower, Help: "What it was told."},
			{Scope: param.PerResource, Name: "tick", Unit: param.Seconds, Better: param.Lower},
			{Scope: param.PerStep, Name: "word", Type: param.String},
		},
		Clairvoyant: name == "seer",
		OwnTerms: func(p param.Values) model.Terms {
			return map[bool]model.Terms{true: model.Sizes | model.Prices}[p.Bool("scheduler.declares")]
		},
		Random: func(p param.Values) bool {
			return p.Float("scheduler.shared")+p.Float("scheduler.own")+p.Float("scheduler.luck") > 0
		},
		New: func(p param.Values) model.Scheduler { return &puppet{params: p} },
	}
}

func newLibrary(t testing.TB) *scenario.Library {
	library, err := scenario.New(append(schedulers.All(),
		puppetType("a", 0), puppetType("seer", 0),
		puppetType("b", 0, param.Param{Key: "knob", Type: param.Int, Default: 0}),
		puppetType("serial", model.ParallelJobs)))
	must(t, err)
	return library
}

// trial is a sweep that has run, with its page.
type trial struct {
	testing.TB
	*source.Results
	page   *page.Page
	checks []results.Check
}

// execution runs a sweep, given with other files as name and text, and returns its result folder.
func execution(t testing.TB, text string, files ...string) string {
	t.Helper()
	return sweeptest.RunWith(t, newLibrary(t), text, files...).Dir
}

func run(t testing.TB, text string, files ...string) *trial {
	t.Helper()
	return opened(t, execution(t, text, files...))
}

func opened(t testing.TB, dir string) *trial {
	t.Helper()
	r, err := open(dir)
	must(t, err)
	p, checks, err := compose(r)
	must(t, err)
	return &trial{t, r, p, checks}
}

func (tr *trial) item(title string) page.Item {
	tr.Helper()
	var titles []string
	for _, it := range tr.page.Items {
		titles = append(titles, it.Title)
		if it.Title == title {
			return it
		}
	}
	tr.Fatalf("no item %q among %q", title, titles)
	return page.Item{}
}

func (tr *trial) check(item string) results.Check {
	tr.Helper()
	at := slices.IndexFunc(tr.checks, func(c results.Check) bool { return c.Item == item })
	if at < 0 {
		tr.Fatalf("no check %q among %v", item, tr.checks)
	}
	return tr.checks[at]
}

// cell returns the cell under the innermost headings given.
func (tr *trial) cell(title, row, column string) page.Cell {
	tr.Helper()
	table := tr.item(title).Table
	r := slices.IndexFunc(table.Rows, func(r page.Row) bool { return row == "" || r.Labels[len(r.Labels)-1] == row })
	c := slices.IndexFunc(table.Columns, func(c page.Column) bool { return c.Labels[len(c.Labels)-1] == column })
	if r < 0 || c < 0 {
		tr.Fatalf("no cell %q, %q in %+v", row, column, table)
	}
	return table.Rows[r].Cells[c]
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
