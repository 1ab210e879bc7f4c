package workload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
)

// linkWorkflow gives the workload its graph, from tasks whose Files are those
// that they write. With an error it returns the task at fault.
func linkWorkflow(w *model.Workload, tasks []wfTask) (task int, err error) {
	parents, task, err := findParents(w, tasks)
	if err != nil {
		return task, err
	}
	writers := map[input.ID][]model.Edge{}
	for task, t := range tasks {
		for _, f := range t.Files {
			name := cmp.Or(f.Name, f.ID)
			if list := writers[name]; len(list) == 0 || list[len(list)-1].Parent != int32(task) {
				writers[name] = append(list, model.Edge{Parent: int32(task), Data: *f.Size})
			}
		}
	}
	var edges []model.Edge
	for child, t := range tasks {
		first := len(edges)
		slices.Sort(parents[child])
		for _, parent := range slices.Compact(parents[child]) {
			edges = append(edges, model.Edge{Parent: parent, Child: int32(child)})
		}
		slices.Sort(t.InputFiles)
		for _, name := range slices.Compact(t.InputFiles) {
			carry(edges[first:], writers[name])
		}
	}
	return setGraph(w, edges)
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
				return nil, task, fmt.Errorf("task %s waits for %s, but no task has that id", t.Name, input.Quote(string(id)))
			}
			parents[task] = append(parents[task], parent)
		}
		for _, id := range t.Children {
			child, ok := index.byName[string(id)]
			if !ok {
				return nil, task, fmt.Errorf("task %s precedes %s, but no task has that id", t.Name, input.Quote(string(id)))
			}
			parents[child] = append(parents[child], int32(task))
		}
	}
	return parents, 0, nil
}

// carry adds a file to the edges from the tasks that write it. Both lists are
// in order of parent, and either may be long, so it walks the shorter.
func carry(edges, writers []model.Edge) {
	byParent := func(a, b model.Edge) int { return cmp.Compare(a.Parent, b.Parent) }
	if len(writers) <= len(edges) {
		for _, writer := range writers {
			if i, ok := slices.BinarySearchFunc(edges, writer, byParent); ok {
				edges[i].Data += writer.Data
			}
		}
		return
	}
	for i, edge := range edges {
		if at, ok := slices.BinarySearchFunc(writers, edge, byParent); ok {
			edges[i].Data += writers[at].Data
		}
	}
}
