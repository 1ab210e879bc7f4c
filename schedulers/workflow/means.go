package workflow

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// mean averages a value over the cores that can run a job.
func (p *planner) mean(job int, value func(job, resource int) float64) float64 {
	p.grid.StopIfInterrupted()
	var sum, cores float64
	for r := range p.timelines {
		if p.grid.CanRun(job, r) {
			weight := float64(p.grid.Resource(r).Cores)
			sum += float64(weight * value(job, r))
			cores += weight
		}
	}
	return sum / cores
}

// meanLink is the mean path between two different resources.
type meanLink struct{ latency, perByte float64 }

// meanEdgeTime returns how long an edge's data takes between two different resources.
func (p *planner) meanEdgeTime(e model.Edge) float64 {
	if e.Data == 0 {
		return 0
	}
	if p.links == nil {
		p.links = new(measureLinks(p.grid))
	}
	return p.links.latency + float64(e.Data*p.links.perByte)
}

// measureLinks takes an even sample of a large platform.
func measureLinks(g *model.Grid) (link meanLink) {
	const sample = 256
	var computing []int
	for r := range g.Resources() {
		if g.Resource(r).Cores > 0 {
			computing = append(computing, r)
		}
	}
	if len(computing) < 2 || g.Network().Model == model.NoNetwork {
		return link
	}
	if g.EdgesInSeconds() {
		return meanLink{perByte: 1}
	}
	step, pairs := int(math.Ceil(float64(len(computing))/sample)), 0.0
	for from := 0; from < len(computing); from += step {
		for to := 0; to < len(computing); to += step {
			if from != to {
				path := g.Path(computing[from], computing[to])
				link.latency += path.Latency
				link.perByte += 1 / path.Bandwidth
				pairs++
			}
		}
	}
	link.latency /= pairs
	link.perByte /= pairs
	return link
}
