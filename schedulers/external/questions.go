package external

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// answer gives one value for each resource, and nil where there is none.
func (q *question) answer(g *model.Grid) ([]any, error) {
	valueAt, err := q.formula(g)
	if err != nil {
		return nil, fmt.Errorf("the question %q: %w", q.For, err)
	}
	values := make([]any, g.Resources())
	for r := range values {
		values[r] = valueAt(r)
	}
	return values, nil
}

func (q *question) formula(g *model.Grid) (func(r int) any, error) {
	if err := q.checkKeys(); err != nil {
		return nil, err
	}
	from := *cmp.Or(q.From, new(model.AtBroker))
	if from < model.AtBroker || from >= g.Resources() {
		return nil, fmt.Errorf("there is no resource %d", from)
	}
	switch q.For {
	case "load":
		return func(r int) any { return loadInfo(g.Load(r)) }, nil
	case "outstanding":
		return func(r int) any { return g.Ledger().Outstanding(r) }, nil
	case "free":
		cores := *cmp.Or(q.Cores, new(1))
		if cores < 1 {
			return nil, fmt.Errorf("it asks about %d cores", cores)
		}
		hasCores := func(r int) bool { return cores <= g.Resource(r).Cores }
		return where(hasCores, func(r int) float64 { return g.Ledger().Free(r, cores) }), nil
	case "transfer_time":
		if *q.Bytes < 0 {
			return nil, fmt.Errorf("it asks about %v bytes", *q.Bytes)
		}
		return where(anywhere, func(r int) float64 { return g.TransferTime(*q.Bytes, from, r) }), nil
	}
	return q.formulaOfJob(g, from)
}

// checkSubmitted keeps a program from learning of a job before its time.
func checkSubmitted(g *model.Grid, job int) error {
	if job < 0 || job >= g.Jobs() || g.State(job) == model.Unsubmitted {
		return fmt.Errorf("no job %d has been submitted", job)
	}
	return nil
}

func (q *question) formulaOfJob(g *model.Grid, from int) (func(r int) any, error) {
	job := *q.Job
	if err := checkSubmitted(g, job); err != nil {
		return nil, err
	}
	switch q.For {
	case "run_time":
		fits := func(r int) bool { return g.Fits(job, r) }
		return where(fits, func(r int) float64 { return g.RunTime(job, r) }), nil
	case "completion":
		canRun := func(r int) bool { return g.CanRun(job, r) }
		return where(canRun, func(r int) float64 { return g.Ledger().Completion(job, r) }), nil
	}
	at := slices.IndexFunc(g.Parents(job), func(e model.Edge) bool { return e.Parent == *q.Parent })
	if at < 0 {
		return nil, fmt.Errorf("job %d is not a parent of job %d", *q.Parent, job)
	}
	return where(anywhere, func(r int) float64 { return g.EdgeTime(g.Parents(job)[at], from, r) }), nil
}

func anywhere(int) bool { return true }

func where(applies func(r int) bool, seconds func(r int) float64) func(r int) any {
	return func(r int) any {
		if !applies(r) {
			return nil
		}
		return finite(seconds(r))
	}
}

func (q *question) checkKeys() error {
	var f form
	switch q.For {
	case "load", "outstanding":
	case "free":
		f = form{optional: []string{"cores"}}
	case "transfer_time":
		f = form{[]string{"bytes"}, []string{"from"}}
	case "run_time", "completion":
		f = form{required: []string{"job"}}
	case "edge_time":
		f = form{[]string{"job", "parent"}, []string{"from"}}
	default:
		return fmt.Errorf("it is not run_time, completion, free, outstanding, load, transfer_time or edge_time")
	}
	return f.check([]key{
		{"job", q.Job != nil}, {"parent", q.Parent != nil}, {"cores", q.Cores != nil},
		{"bytes", q.Bytes != nil}, {"from", q.From != nil},
	})
}
