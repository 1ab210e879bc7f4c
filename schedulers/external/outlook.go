package external

import (
	"encoding/binary"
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
	RunTimes [][]*float64 `json:"run_times,omitempty"`
	Staging  [][]float64  `json:"staging,omitempty"`
	// Free has, for each resource, when as many cores as there are jobs should be free.
	Free [][]float64 `json:"free,omitempty"`
	// Packed has the three tables instead, and Depth the length of its lists of free times.
	// Writing and reading them in digits takes a third of a quick program's turn.
	Packed []byte `json:"packed,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	// Lasting says that booking a sent job on Free keeps that exact.
	Lasting bool `json:"lasting"`
}

// forecaster makes one outlook after another, in the same memory.
type forecaster struct {
	isPacked bool
	outlook  outlook
	// These are the outlook's tables, row by row. NaN stands for no run time, and infinity for no core.
	runTimes, staging, free []float64
	depth                   int
}

// maxOutlook bounds a message's jobs times resources.
const maxOutlook = 4_000_000

// outlookFor returns nil if there is nothing to say, or too much.
func (f *forecaster) outlookFor(g *model.Grid, events []model.Event) *outlook {
	o := &f.outlook
	*o = outlook{Jobs: o.Jobs[:0], Packed: o.Packed[:0]}
	for _, e := range events {
		if e.Kind == model.Ready && g.Cores(e.Job) == 1 {
			o.Jobs = append(o.Jobs, e.Job)
		}
	}
	if len(o.Jobs) == 0 || len(o.Jobs)*g.Resources() > maxOutlook ||
		slices.ContainsFunc(o.Jobs, func(job int) bool { return isPartlyDown(g, job) }) {
		return nil
	}
	o.Lasting = !g.Ledger().IsCorrected()
	f.findJobTimes(g)
	f.findFreeTimes(g)
	if f.isPacked {
		f.pack()
	} else {
		f.list(g.Resources())
	}
	return o
}

func (f *forecaster) findJobTimes(g *model.Grid) {
	f.runTimes, f.staging = f.runTimes[:0], f.staging[:0]
	for _, job := range f.outlook.Jobs {
		for r := range g.Resources() {
			runTime, staging := math.NaN(), 0.0
			if g.Fits(job, r) {
				runTime, staging = finite(g.RunTime(job, r)), finite(g.Ledger().Staging(job, r))
			}
			f.runTimes, f.staging = append(f.runTimes, runTime), append(f.staging, staging)
		}
	}
}

func (f *forecaster) findFreeTimes(g *model.Grid) {
	f.depth = 1
	for r := range g.Resources() {
		f.depth = max(f.depth, min(g.Resource(r).Cores, len(f.outlook.Jobs)))
	}
	f.free = f.free[:0]
	for r := range g.Resources() {
		end := len(f.free) + f.depth
		for time, cores := range g.Ledger().FreeTimes(r, f.depth) {
			for range min(cores, end-len(f.free)) {
				f.free = append(f.free, finite(time))
			}
		}
		for len(f.free) < end {
			f.free = append(f.free, math.Inf(1))
		}
	}
}

func takesTime(seconds float64) bool { return seconds > 0 }

func (f *forecaster) pack() {
	o := &f.outlook
	o.Depth = f.depth
	tables := [][]float64{f.free, f.runTimes, f.staging}
	if !slices.ContainsFunc(f.staging, takesTime) {
		tables = tables[:2]
	}
	for _, table := range tables {
		for _, value := range table {
			o.Packed = binary.LittleEndian.AppendUint64(o.Packed, math.Float64bits(value))
		}
	}
}

func (f *forecaster) list(resources int) {
	o := &f.outlook
	runTimes := make([]*float64, len(f.runTimes))
	for i := range runTimes {
		if !math.IsNaN(f.runTimes[i]) {
			runTimes[i] = &f.runTimes[i]
		}
	}
	o.RunTimes = slices.Collect(slices.Chunk(runTimes, resources))
	for staging := range slices.Chunk(f.staging, resources) {
		if !slices.ContainsFunc(staging, takesTime) {
			staging = nil
		}
		o.Staging = append(o.Staging, staging)
	}
	for free := range slices.Chunk(f.free, f.depth) {
		o.Free = append(o.Free, slices.DeleteFunc(free, func(time float64) bool { return math.IsInf(time, 1) }))
	}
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

// finite stands in for infinity, which JSON lacks.
func finite(seconds float64) float64 { return min(seconds, math.MaxFloat64) }
