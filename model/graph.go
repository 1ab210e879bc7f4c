package model

import (
	"fmt"
	"slices"
)

// Edge says that Child waits for Parent and needs its data.
type Edge struct {
	Parent, Child int32
	// Data is bytes, or seconds if the graph is InSeconds.
	Data float64
}

// Graph holds the dependencies of a workload. It has no cycle.
type Graph struct {
	// InSeconds says that an edge's Data is the time it takes between any two
	// different resources, without contention.
	InSeconds bool

	byChild, byParent adjacency
	order             []int32
}

// CycleError lists jobs of which each waits for the next, and the last for the first.
type CycleError struct{ Jobs []int }

func (e *CycleError) Error() string { return fmt.Sprintf("jobs %v wait for each other", e.Jobs) }

// NewGraph indexes the edges among a number of jobs. Its only error is a *CycleError.
func NewGraph(jobs int, edges []Edge) (*Graph, error) {
	g := &Graph{
		byChild:  group(jobs, edges, func(e Edge) int32 { return e.Child }),
		byParent: group(jobs, edges, func(e Edge) int32 { return e.Parent }),
		order:    make([]int32, 0, jobs),
	}
	waitsFor := make([]int32, jobs)
	for job := range jobs {
		waitsFor[job] = int32(len(g.Parents(job)))
		if waitsFor[job] == 0 {
			g.order = append(g.order, int32(job))
		}
	}
	for next := 0; next < len(g.order); next++ {
		for _, e := range g.Children(int(g.order[next])) {
			waitsFor[e.Child]--
			if waitsFor[e.Child] == 0 {
				g.order = append(g.order, e.Child)
			}
		}
	}
	if len(g.order) < jobs {
		return nil, g.findCycle(waitsFor)
	}
	return g, nil
}

// Parents returns the edges into a job. A nil graph has none.
func (g *Graph) Parents(job int) []Edge {
	if g == nil {
		return nil
	}
	return g.byChild.of(job)
}

// Children returns the edges out of a job. A nil graph has none.
func (g *Graph) Children(job int) []Edge {
	if g == nil {
		return nil
	}
	return g.byParent.of(job)
}

// Order returns all jobs, each after its parents.
func (g *Graph) Order() []int32 { return g.order }

// findCycle walks from a job that still waits to a parent that does, until it meets its own trail.
func (g *Graph) findCycle(waitsFor []int32) *CycleError {
	var trail []int
	visited := map[int]int{}
	job := slices.IndexFunc(waitsFor, func(n int32) bool { return n > 0 })
	for {
		if at, seen := visited[job]; seen {
			return &CycleError{Jobs: trail[at:]}
		}
		visited[job] = len(trail)
		trail = append(trail, job)
		parents := g.Parents(job)
		waiting := slices.IndexFunc(parents, func(e Edge) bool { return waitsFor[e.Parent] > 0 })
		job = int(parents[waiting].Parent)
	}
}

// adjacency holds each job's edges from first[job] up to first[job+1].
type adjacency struct {
	first []int32
	edges []Edge
}

func (a *adjacency) of(job int) []Edge { return slices.Clip(a.edges[a.first[job]:a.first[job+1]]) }

// group sorts edges by one end, keeping their order otherwise. It counts them one place
// further up, so that placing them leaves each job's start where it belongs.
func group(jobs int, edges []Edge, end func(Edge) int32) adjacency {
	first := make([]int32, jobs+2)
	for _, e := range edges {
		first[end(e)+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	sorted := make([]Edge, len(edges))
	for _, e := range edges {
		sorted[first[end(e)+1]] = e
		first[end(e)+1]++
	}
	return adjacency{first: first[:jobs+1], edges: sorted}
}

// Edges returns the number of edges, which is 0 for a nil graph.
func (g *Graph) Edges() int {
	if g == nil {
		return 0
	}
	return len(g.byChild.edges)
}
