package workload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// fileWriters has each file's writers in order, as edges that carry it and have no child yet.
type fileWriters struct {
	edges      []model.Edge
	first, end []int32
}

func (w *fileWriters) of(file int32) []model.Edge { return w.edges[w.first[file]:w.end[file]] }

func (f *workflow) findWriters() *fileWriters {
	w := &fileWriters{edges: make([]model.Edge, len(f.writes)), first: make([]int32, len(f.fileNames.names)+1)}
	for _, write := range f.writes {
		w.first[write.file+1]++
	}
	for file := range f.fileNames.names {
		w.first[file+1] += w.first[file]
	}
	w.end = slices.Clone(w.first)
	for _, write := range f.writes {
		if earlier := w.of(write.file); len(earlier) == 0 || earlier[len(earlier)-1].Parent != write.task {
			w.edges[w.end[write.file]] = model.Edge{Parent: write.task, Data: write.size}
			w.end[write.file]++
		}
	}
	return w
}

// addFileToEdges adds a file to the edges from the tasks that write it, and reports whether there are any.
// Both lists are in order of parent, and either may be long, so it walks the shorter.
func addFileToEdges(edges, writers []model.Edge) (found bool) {
	if len(writers) <= len(edges) {
		for _, writer := range writers {
			if i, ok := slices.BinarySearchFunc(edges, writer, byParent); ok {
				edges[i].Data += writer.Data
				found = true
			}
		}
		return found
	}
	for i, edge := range edges {
		if at, ok := slices.BinarySearchFunc(writers, edge, byParent); ok {
			edges[i].Data += writers[at].Data
			found = true
		}
	}
	return found
}

// maxAncestrySteps bounds the search for the writers of files, which could be quadratic.
const maxAncestrySteps = 200_000_000

// ancestry tells, from the edges that a workflow lists, whose copy of a file a task reads.
type ancestry struct {
	graph *model.Graph
	// place is a task's position in an order that puts parents first.
	place []int32
	// reachedBy holds the number of the last search that came to each task.
	reachedBy       []int
	searches, steps int
}

func newAncestry(w *model.Workload) *ancestry {
	a := &ancestry{graph: w.Graph, place: make([]int32, w.Jobs()), reachedBy: make([]int, w.Jobs())}
	for place := 0; w.Graph != nil && place < w.Jobs(); place++ {
		a.place[w.Graph.Order()[place]] = int32(place)
	}
	return a
}

// findWriter picks among the writers of a file, of which none is the reader's parent: the
// latest of its ancestors, or else the only one that does not come after it. With
// none, the reader gets the file as it was before the workflow.
func (a *ancestry) findWriter(reader int32, writers []model.Edge) (writer model.Edge, found bool, err error) {
	switch {
	case len(writers) == 0:
		return writer, false, nil
	case len(writers) == 1 && a.place[writers[0].Parent] < a.place[reader]:
		return writers[0], true, nil
	case a.steps > maxAncestrySteps:
		return writer, false, fmt.Errorf("and the search for writers takes more than the limit of %d steps; "+
			"list each file's writer among its readers' parents", maxAncestrySteps)
	}
	a.steps += len(writers)
	a.search(reader, a.graph.Parents)
	for _, w := range writers {
		if a.reached(w.Parent) && (!found || a.place[w.Parent] > a.place[writer.Parent]) {
			writer, found = w, true
		}
	}
	updatesInPlace := slices.ContainsFunc(writers, func(w model.Edge) bool { return w.Parent == reader })
	if found || updatesInPlace {
		return writer, found, nil
	}
	a.search(reader, a.graph.Children)
	switch others := slices.DeleteFunc(slices.Clone(writers), func(w model.Edge) bool { return a.reached(w.Parent) }); {
	case len(others) > 1:
		return writer, false, errors.New("which several tasks write; list the one that it needs among its parents")
	case len(others) == 1:
		return others[0], true, nil
	}
	return writer, false, nil
}

// search marks all of a task's ancestors or descendants, given the graph's Parents or Children.
func (a *ancestry) search(from int32, edges func(task int) []model.Edge) {
	a.searches++
	for pending := []int32{from}; len(pending) > 0; {
		task := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, e := range edges(int(task)) {
			other := e.Parent
			if other == task {
				other = e.Child
			}
			a.steps++
			if !a.reached(other) {
				a.reachedBy[other] = a.searches
				pending = append(pending, other)
			}
		}
	}
}

func (a *ancestry) reached(task int32) bool { return a.reachedBy[task] == a.searches }
