package scenario

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
	"maps"
	"slices"
)

// This file finds the speed at which times in seconds hold, and checks that the runs of a sweep agree on it.

func referenceMIPS(v param.Values, w *model.Workload, p *model.Platform) float64 {
	if w.ETC != nil {
		return 1
	}
	if v.Has(referenceKey) {
		return v.Float(referenceKey)
	}
	for i := range p.Resources {
		if r := &p.Resources[i]; r.Cores > 0 {
			return r.MIPS
		}
	}
	return 1
}

type speedRange struct {
	least, most float64
	jobs        workloadSummary
}

// atReference says what depends on the reference speed, and what a higher one gives.
func (w *workloadSummary) atReference() (times, effect string) {
	if w.HasSeconds {
		return "the jobs' times in seconds", "longer jobs"
	}
	return "the stretches of the jobs' deadlines", "tighter deadlines"
}

func (c *Checker) noteReference(v param.Values, jobs *workloadSummary, replication int, mips float64) {
	if speed := v.Float("platform.mips"); jobs.HasSeconds && speed != 0 && speed != platform.UsualMIPS {
		c.notice("platform.mips changes no run time: those in seconds hold at the first resource's speed, " +
			"unless " + referenceKey + " is set")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Runs are compared within a replication, so only there must their speeds agree.
	id := jobs.id + uint64(replication)
	known, found := c.references[id]
	if !found {
		known.least, known.most = mips, mips
	}
	c.references[id] = speedRange{min(known.least, mips), max(known.most, mips), *jobs}
}

// CheckReplication checks the inputs that depend on the seed. It leaves faults to Check.
func (c *Checker) CheckReplication(v param.Values, seed random.Seed) {
	const enough = 4 // replications to show that two runs draw different speeds
	l := c.library
	if seed.Replication >= enough || !platform.Draws(v) || v.Has(referenceKey) {
		return
	}
	if summary := l.summarise(v); summary.UsesReference() {
		jobs := new(model.Workload) // a random platform does not depend on the jobs
		if p, err := platform.Build(v, seed, jobs, l.files, l.own); err == nil {
			c.noteReference(v, &summary, seed.Replication, referenceMIPS(v, jobs, p))
			if v.Float("platform.min_mips") < v.Float("platform.max_mips") {
				times, effect := summary.atReference()
				c.notice(times + " hold at the first resource's speed, which is drawn, so a faster draw gets " +
					effect + "; set " + referenceKey + " to give every replication the same work")
			}
		}
	}
}

// checkReferences refuses a sweep in which the same jobs get different default speeds.
func (c *Checker) checkReferences() error {
	for _, jobs := range slices.Sorted(maps.Keys(c.references)) {
		if r := c.references[jobs]; r.least != r.most {
			times, effect := r.jobs.atReference()
			return param.ErrorIn(referenceKey,
				"%s hold at this speed. Without it that is the first resource's, "+
					"which is %v MIPS in one run and %v in another, so a faster platform would get %s. "+
					"Set the speed at which they should hold, as in %s: %v",
				times, r.least, r.most, effect, referenceKey, r.least)
		}
	}
	return nil
}
