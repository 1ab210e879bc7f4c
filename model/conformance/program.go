package conformance

import (
	"context"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// Program is a scheduler or policy that runs as another program, with what it needs of its sweep.
type Program struct {
	// Set has its parameters, and Folders says where its command starts.
	Set     map[string]any
	Folders map[string]string
	// Jobs and Resources have the attributes that it may read. A case gets some of their rows.
	Jobs, Resources model.Attributes
}

// Tester keeps two of a program's processes from case to case, as a sweep does. It gives
// the cases attributes, watts and a carbon table.
type Tester struct {
	program       Program
	first, second *scenario.Worker
}

// NewTester returns a tester, which the caller must Close. Feeder is the default scheduler.
func NewTester(program Program, extensions ...model.Extension) (*Tester, error) {
	library, err := scenario.New(append([]model.Extension{Feeder()}, extensions...))
	if err != nil {
		return nil, err
	}
	return &Tester{program: program, first: library.NewWorker(), second: library.NewWorker()}, nil
}

// Close stops the processes.
func (t *Tester) Close() {
	t.first.Close()
	t.second.Close()
}

// Run simulates a case once. The outcome is valid until the next call.
func (t *Tester) Run(ctx context.Context, c Case) (*scenario.Outcome, error) {
	return t.trial(c).RunOn(ctx, t.first)
}

// Check is as a Case's.
func (t *Tester) Check(ctx context.Context, c Case) error {
	runAgain := func() (*scenario.Outcome, error) {
		// With one run more behind it, the second process shows any state that is carried over.
		if _, err := t.trial(c).RunOn(ctx, t.second); err != nil {
			return nil, err
		}
		return t.trial(c).RunOn(ctx, t.second)
	}
	return c.check(func() (*scenario.Outcome, error) { return t.Run(ctx, c) }, runAgain)
}

func (t *Tester) trial(c Case) scenario.Trial {
	trial := c.trialWith(t.program.Set)
	trial.Folders = t.program.Folders
	trial.Workload, trial.Platform = new(*trial.Workload), new(*trial.Platform)
	trial.Workload.Attributes = spreadOver(t.program.Jobs, trial.Workload.Jobs())
	trial.Platform.Attributes = spreadOver(t.program.Resources, len(trial.Platform.Resources))
	addPower(&trial)
	return trial
}

// addPower gives a trial watts and a carbon table, which a program may need.
func addPower(trial *scenario.Trial) {
	const idle, busy = 5, 20 // watts for each core
	p := trial.Platform
	p.HasWatts, p.Resources = true, slices.Clone(p.Resources)
	for i := range p.Resources {
		r := &p.Resources[i]
		r.IdleWatts, r.BusyWatts = float64(idle*r.Cores), float64(busy*r.Cores)
		if r.Nodes == nil {
			continue
		}
		all := slices.Clone(r.Nodes.Nodes)
		for n := range all {
			all[n].IdleWatts, all[n].BusyWatts = float64(idle*all[n].Cores), float64(busy*all[n].Cores)
		}
		r.Nodes = new(*r.Nodes)
		r.Nodes.Nodes = all
	}
	const table = "time,g_per_kwh\n0,300\n60,100\n120,400\n300,50\n1e15,50\n" // the last row outlasts any run
	trial.Set["platform.carbon"] = input.Memory("carbon.csv", []byte(table))
}

// spreadOver returns attributes of so many rows, taken evenly from the given ones.
func spreadOver(given model.Attributes, rows int) (spread model.Attributes) {
	for _, a := range given {
		texts := model.Labels{Names: a.Texts.Names, Index: spreadColumn(a.Texts.Index, rows)}
		spread = append(spread, &model.Attribute{Name: a.Name, Numbers: spreadColumn(a.Numbers, rows), Texts: texts})
	}
	return spread
}

func spreadColumn[T any](given []T, rows int) (spread []T) {
	for row := 0; len(given) > 0 && row < rows; row++ {
		spread = append(spread, given[row*len(given)/rows])
	}
	return spread
}
