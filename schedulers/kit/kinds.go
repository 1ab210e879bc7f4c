package kit

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// Kinds sorts the jobs of one run by the resources that they fit. The zero value is ready.
type Kinds struct {
	byNeeds map[needs]int
	byFit   map[string]int
	// Neighbours are often alike.
	last     needs
	lastKind int
}

type needs struct {
	request  nodes.Request
	arch, os string
}

// Of numbers the kinds from 0, as it meets them. At any time, the same resources CanRun all jobs of a kind.
func (k *Kinds) Of(g *model.Grid, job int) int {
	n := needs{request: g.Request(job)}
	n.arch, n.os = g.Requirements(job)
	if n == k.last {
		return k.lastKind
	}
	kind, known := k.byNeeds[n]
	if !known {
		if k.byNeeds == nil {
			k.byNeeds, k.byFit = map[needs]int{}, map[string]int{}
		}
		kind = k.byResources(g, job)
		k.byNeeds[n] = kind
	}
	k.last, k.lastKind = n, kind
	return kind
}

func (k *Kinds) byResources(g *model.Grid, job int) int {
	fit := make([]byte, g.Resources())
	for r := range fit {
		if g.Forwards(r) { // jobs may fit different resources below it
			return len(k.byNeeds)
		}
		if g.Fits(job, r) {
			fit[r] = 1
		}
	}
	kind, known := k.byFit[string(fit)]
	if !known {
		kind = len(k.byFit)
		k.byFit[string(fit)] = kind
	}
	return kind
}
