package model

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// Notes holds a scheduler's own outputs.
type Notes struct {
	// Run has a value, or NaN, for each of the scheduler's declared outputs.
	Run     []float64
	Jobs    []JobColumn
	Details []Detail
}

// Note sets one of the scheduler's outputs per run. NaN leaves it null.
func (g *Grid) Note(output string, value float64) {
	if at := g.output(param.PerRun, output); at >= 0 {
		g.notes.Run[at] = value
	}
}

// NoteJob sets one of the scheduler's outputs per job.
func (g *Grid) NoteJob(job int, output string, value float64) {
	if !g.view.RecordJobs || g.output(param.PerJob, output) < 0 || !g.isJob(job) {
		return
	}
	at := slices.IndexFunc(g.notes.Jobs, func(c JobColumn) bool { return c.Name == output })
	if at < 0 {
		at = len(g.notes.Jobs)
		g.notes.Jobs = append(g.notes.Jobs, JobColumn{Name: output, Values: slices.Repeat([]float64{math.NaN()}, g.Jobs())})
	}
	g.notes.Jobs[at].Values[job] = value
}

// NoteResource records one of the scheduler's outputs per resource.
func (g *Grid) NoteResource(r int, output string, value float64) {
	g.NoteDetail(Detail{Scope: param.PerResource, Name: g.Resource(r).Name, Position: float64(r), Metric: output, Value: value})
}

// NoteDetail records one of the scheduler's outputs of any other scope.
func (g *Grid) NoteDetail(d Detail) {
	if at := g.output(d.Scope, d.Metric); at >= 0 {
		if g.view.Outputs[at].Type == param.String {
			d.Value = math.NaN()
		}
		g.notes.Details = append(g.notes.Details, d)
	}
}

func (g *Grid) output(scope param.Scope, name string) int {
	for at := range g.view.Outputs {
		if m := &g.view.Outputs[at]; m.Name == name && m.Scope == scope {
			return at
		}
	}
	g.fail("it noted %q, which is not among its declared outputs of that scope", name)
	return -1
}
