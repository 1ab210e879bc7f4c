package autogrouping

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// byKind has a scheduler for each kind of job, by the resources that it fits. Each
// plans around the bundles that the others have sent.
type byKind struct {
	run
	kinds kit.Kinds
	// ofKind is by number. inTurn has those with the fewest resources first, as they have the least choice.
	ofKind, inTurn []*scheduler
	busy           hopTimes
}

// run is what the schedulers of all kinds know.
type run struct {
	bundleBytes *float64
	grid        *model.Grid

	// What the run has shown since its start: the jobs submitted, and the resources lost.
	start                          float64
	seenSize                       size
	seen, firstUnsubmitted, losses int
}

func (b *byKind) Decide(g *model.Grid, events []model.Event) error {
	if b.grid == nil {
		b.grid, b.start, b.busy = g, g.Now(), make(hopTimes, g.Routes().Hops())
		if !g.Has(model.Requirements) {
			b.add(anyJob)
		}
	}
	for _, e := range events {
		switch e.Kind {
		case model.Ready:
			b.schedulerOf(e.Job).hold(e.Job)
		case model.Submitted:
			b.seen++
			b.seenSize = b.seenSize.plus(jobSize(g, e.Job))
		case model.Down:
			b.losses++
			fallthrough
		case model.Up:
			for _, s := range b.inTurn {
				s.platform.refresh()
				s.stale = true
				s.gatherUntil = 0
			}
		}
	}
	for _, s := range b.inTurn {
		s.decide()
	}
	return nil
}

func (b *byKind) schedulerOf(job int) *scheduler {
	if !b.grid.Has(model.Requirements) {
		return b.ofKind[0]
	}
	kind := b.kinds.Of(b.grid, job)
	if kind == len(b.ofKind) {
		b.add(job)
	}
	return b.ofKind[kind]
}

func (b *byKind) add(example int) {
	s := &scheduler{run: &b.run, platform: newPlatform(b.grid, example, b.busy)}
	b.ofKind, b.inTurn = append(b.ofKind, s), append(b.inTurn, s)
	slices.SortStableFunc(b.inTurn, func(x, y *scheduler) int { return len(x.platform.all) - len(y.platform.all) })
}
