package workload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// linkWorkflow gives the workload its graph, from tasks whose Files are those that they
// write. It counts the inputs that no task writes. With an error it returns the task at fault.
func linkWorkflow(w *model.Workload, tasks []wfTask) (unwritten, task int, err error) {
	parents, task, err := findParents(w, tasks)
	if err != nil {
		return 0, task, err
	}
	var listed []model.Edge
	for child := range tasks {
		slices.Sort(parents[child])
		for _, parent := range slices.Compact(parents[child]) {
			listed = append(listed, model.Edge{Parent: parent, Child: int32(child)})
		}
	}
	if task, err := setGraph(w, listed); err != nil {
		return 0, task, err
	}
	writers, ancestors := findWriters(tasks), newAncestry(w)
	var edges []model.Edge
	for child, t := range tasks {
		own, added := slices.Clone(w.Graph.Parents(child)), []model.Edge(nil)
		slices.Sort(t.InputFiles)
		for _, file := range slices.Compact(t.InputFiles) {
			if addFileToEdges(own, writers[file]) {
				continue
			}
			writer, found, err := ancestors.findWriter(int32(child), writers[file])
			if err != nil {
				return 0, child, fmt.Errorf("task %s reads %s, %w", t.Name, input.Quote(string(file)), err)
			} else if !found {
				unwritten++
				continue
			}
			added = append(added, model.Edge{Parent: writer.Parent, Child: int32(child), Data: writer.Data})
		}
		edges = append(edges, mergeEdges(append(own, added...))...)
	}
	task, err = setGraph(w, edges)
	return unwritten, task, err
}

// findWriters gives each file's writers in order, as edges that carry it and have no child yet.
func findWriters(tasks []wfTask) map[input.ID][]model.Edge {
	writers := map[input.ID][]model.Edge{}
	for task, t := range tasks {
		for _, f := range t.Files {
			key := f.key()
			if list := writers[key]; len(list) == 0 || list[len(list)-1].Parent != int32(task) {
				writers[key] = append(list, model.Edge{Parent: int32(task), Data: *f.Size})
			}
		}
	}
	return writers
}

func byParent(a, b model.Edge) int { return cmp.Compare(a.Parent, b.Parent) }

// mergeEdges leaves one edge from each parent to a child, with the data of them all.
func mergeEdges(edges []model.Edge) (merged []model.Edge) {
	slices.SortStableFunc(edges, byParent)
	merged = edges[:0]
	for _, e := range edges {
		if last := len(merged) - 1; last >= 0 && merged[last].Parent == e.Parent {
			merged[last].Data += e.Data
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// findParents believes an edge that either of its ends lists.
func findParents(w *model.Workload, tasks []wfTask) (parents [][]int32, task int, err error) {
	index, task, err := indexJobs(w)
	if err != nil {
		return nil, task, err
	}
	for task, t := range tasks { // schema 1.4 may refer to a task by its name or its id
		if _, taken := index.byName[string(t.ID)]; !taken {
			index.byName[string(t.ID)] = int32(task)
		}
	}
	parents = make([][]int32, len(tasks))
	for task, t := range tasks {
		for _, id := range t.Parents {
			parent, ok := index.byName[string(id)]
			if !ok {
				return nil, task, errNoSuchTask(t.Name, "waits for", id)
			}
			parents[task] = append(parents[task], parent)
		}
		for _, id := range t.Children {
			child, ok := index.byName[string(id)]
			if !ok {
				return nil, task, errNoSuchTask(t.Name, "precedes", id)
			}
			parents[child] = append(parents[child], int32(task))
		}
	}
	return parents, 0, nil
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
