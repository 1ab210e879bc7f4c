package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// dagTask has its run time on each processor.
type dagTask struct {
	ID     input.ID     `json:"id"`
	Cost   []float64    `json:"cost"`
	Others input.Others `json:",embed"`
}

func (t dagTask) Check() error {
	if len(t.Cost) == 0 {
		return errMissing("cost")
	}
	for i := range t.Cost {
		if err := checkAmount("cost", &t.Cost[i]); err != nil {
			return err
		}
	}
	return checkID("id", t.ID)
}

// dagEdge has the seconds that its data takes between different processors.
type dagEdge struct {
	From   input.ID     `json:"from"`
	To     input.ID     `json:"to"`
	Comm   *float64     `json:"comm"`
	Others input.Others `json:",embed"`
}

func (e dagEdge) Check() error {
	return cmp.Or(checkID("from", e.From), checkID("to", e.To), checkAmount("comm", e.Comm))
}

// readTaskGraph reads a graph in the terms of the HEFT paper.
func readTaskGraph(text *input.Text, d *document) (*model.Workload, error) {
	if len(d.Tasks) == 0 {
		return &model.Workload{}, nil
	}
	etc, names := &model.ETC{Machines: len(d.Tasks[0].Cost)}, make([]string, len(d.Tasks))
	if etc.Machines > model.MaxResources {
		return nil, text.ErrorAt("/tasks/0", "there are more processors than the limit of %d", model.MaxResources)
	}
	for i, task := range d.Tasks {
		if processors := cmp.Or(d.Processors, float64(etc.Machines)); float64(len(task.Cost)) != processors {
			return nil, itemError(text, "/tasks", i,
				fmt.Errorf("task %s has %d costs for %v processors", task.ID, len(task.Cost), processors))
		}
		etc.Seconds = append(etc.Seconds, task.Cost...)
		names[i] = string(task.ID)
		maps.Copy(d.Others, task.Others)
	}
	const edgeKeys = "after parents children deps dependencies dependson predecessors preds successors succs links arcs"
	for _, key := range slices.Sorted(maps.Keys(d.Others)) {
		if len(d.Edges) == 0 && slices.Contains(strings.Fields(edgeKeys), input.Fold(key)) {
			return nil, param.ErrorAt(text.Path, 0, "unknown key %s; dependencies are read only from edges, "+
				`as in [{"from": 1, "to": 2, "comm": 0}]`, input.Quote(key))
		}
	}
	w := fromETC(etc)
	w.Name = names
	index, job, err := indexJobs(w)
	if err != nil {
		return nil, itemError(text, "/tasks", job, err)
	}
	edges, listed := make([]model.Edge, len(d.Edges)), make(map[model.Edge]bool, len(d.Edges))
	for i, e := range d.Edges {
		parent, knownParent := index.byName[string(e.From)]
		child, knownChild := index.byName[string(e.To)]
		ends := model.Edge{Parent: parent, Child: child}
		switch {
		case !knownParent:
			return nil, itemError(text, "/edges", i, errNoSuchTask(e.To, "waits for", e.From))
		case !knownChild:
			return nil, itemError(text, "/edges", i, errNoSuchTask(e.From, "precedes", e.To))
		case listed[ends]:
			return nil, itemError(text, "/edges", i,
				fmt.Errorf("the edge from %s to %s is listed twice", e.From, e.To))
		}
		listed[ends], edges[i] = true, model.Edge{Parent: parent, Child: child, Data: *e.Comm}
		maps.Copy(d.Others, e.Others)
	}
	if job, err := setGraph(w, edges); err != nil {
		return nil, itemError(text, "/tasks", job, err)
	}
	if w.Graph != nil {
		w.Graph.InSeconds = true
	}
	w.Notices = input.Notice(text.Name, d.Others.Remark(descriptiveKeys))
	return w, nil
}
