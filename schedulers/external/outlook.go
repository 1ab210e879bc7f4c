package external

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// outlook lets a program work out the completion times of newly ready one-core
// jobs itself, which is several times faster than asking for each.
type outlook struct {
	Jobs []int `json:"jobs"`
	// RunTimes and Staging have a list by resource for each job. A run time is nil
	// where the job does not fit, and a list of staging times if all are 0.
	RunTimes [][]*float64 `json:"run_times"`
	Staging  [][]float64  `json:"staging"`
	// Free has, for each resource, when as many cores as there are jobs should be free.
	Free [][]float64 `json:"free"`
	// Lasting says that booking a sent job on Free keeps that exact.
	Lasting bool `json:"lasting"`
}

// maxOutlook bounds a message's jobs times resources.
const maxOutlook = 4_000_000

// outlookFor returns nil if there is nothing to say, or too much.
func outlookFor(g *model.Grid, events []model.Event) *outlook {
	o, resources := new(outlook), g.Resources()
	for _, e := range events {
		if e.Kind == model.Ready && g.Cores(e.Job) == 1 {
			o.Jobs = append(o.Jobs, e.Job)
		}
	}
	if len(o.Jobs) == 0 || len(o.Jobs)*resources > maxOutlook ||
		slices.ContainsFunc(o.Jobs, func(job int) bool { return isPartlyDown(g, job) }) {
		return nil
	}
	for _, job := range o.Jobs {
		o.addJob(g, job)
	}
	o.Lasting = !g.Ledger().IsCorrected()
	o.Free = make([][]float64, resources)
	for r := range o.Free {
		o.Free[r] = []float64{}
		for time, cores := range g.Ledger().FreeTimes(r, len(o.Jobs)) {
			wanted := min(cores, len(o.Jobs)-len(o.Free[r]))
			o.Free[r] = append(o.Free[r], slices.Repeat([]float64{finite(time)}, wanted)...)
		}
	}
	return o
}

// isPartlyDown reports whether a job fits a subtree that is up, but only where that is down.
// An outlook cannot say so.
func isPartlyDown(g *model.Grid, job int) bool {
	for r := range g.Resources() {
		if g.CoresDown(r) > 0 && g.Up(r) && g.Fits(job, r) && !g.CanRun(job, r) {
			return true
		}
	}
	return false
}

func (o *outlook) addJob(g *model.Grid, job int) {
	seconds, runTimes := make([]float64, g.Resources()), make([]*float64, g.Resources())
	var staging []float64
	for r := range seconds {
		if !g.Fits(job, r) {
			continue
		}
		seconds[r] = finite(g.RunTime(job, r))
		runTimes[r] = &seconds[r]
		if delay := g.Ledger().Staging(job, r); delay > 0 {
			if staging == nil {
				staging = make([]float64, g.Resources())
			}
			staging[r] = finite(delay)
		}
	}
	o.RunTimes = append(o.RunTimes, runTimes)
	o.Staging = append(o.Staging, staging)
}

// finite stands in for infinity, which JSON lacks.
func finite(seconds float64) float64 { return min(seconds, math.MaxFloat64) }
