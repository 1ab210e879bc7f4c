package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// poolPlan is the plan of equal cores, which need only be counted.
type poolPlan struct {
	cores int32
	free  profile
	// known spares most of the search for a start while the plan only fills up.
	known lowerBounds
	gaps  shortGaps
}

func (p *poolPlan) reset(now float64) {
	p.free.reset(now, p.cores)
	clear(p.known)
	p.gaps = p.gaps[:0]
}

func (p *poolPlan) forget(now float64) { p.free.forget(now) }

func (p *poolPlan) reserveEarliest(_ model.Cluster, r *reservation) {
	if !p.free.isLong() {
		p.reserve(r, p.free.earliest(r.cores, r.seconds, 0, math.Inf(1)))
		return
	}
	notBefore := p.known.of(r.cores, r.seconds)
	p.reserve(r, p.free.earliest(r.cores, r.seconds, notBefore, math.Inf(1)))
	p.known.add(r.cores, r.seconds, r.start)
}

func (p *poolPlan) reserve(r *reservation, start float64) {
	r.start = start
	r.end = p.free.endOf(start, r.seconds)
	p.free.change(start, r.end, -r.cores)
}

func (p *poolPlan) compress(reservations []reservation) {
	clear(p.known)
	for i := range reservations {
		r := &reservations[i]
		if start := p.gaps.earliest(p.free, r); start < r.start {
			left, most := r.start, p.free.change(r.start, r.end, r.cores)
			p.reserve(r, start)
			p.gaps.gain(max(left, r.end), most)
		}
	}
}

func (p *poolPlan) start(c model.Cluster, r *reservation) { c.StartAsPlanned(r.place.Value, r.end) }

func (p *poolPlan) hold(_ model.AttemptID, cores int32, from, to float64) {
	p.free.change(from, to, -cores)
}

func (p *poolPlan) giveBack(_ model.AttemptID, cores int32, from, to float64) {
	p.gaps.gain(from, p.free.change(from, to, cores))
}
