package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// workflow gathers the tasks of any format, and joins them into jobs and a graph. It numbers each name
// as it comes, and so keeps a few numbers for each task.
type workflow struct {
	taskNames, fileNames numbering
	tasks                []task
	// These are in order of task.
	dependencies []dependency
	reads        []fileUse
	writes       []fileUse
}

type task struct {
	// Others may refer to it by its name, or by its alias where that is no task's name.
	name, alias int32
	needs       taskNeeds
}

type taskNeeds struct{ runTime, cores float64 }

// dependency names a parent or a child of a task.
type dependency struct {
	task, other int32
	isChild     bool
}

type fileUse struct {
	task, file int32
	// size is for a file that is written.
	size float64
}

// numbering gives names the numbers from 0.
type numbering struct {
	names   []input.ID
	numbers map[input.ID]int32
	next    int32
}

func (n *numbering) number(name input.ID) int32 {
	// A file's lists mostly follow one order, and a look-up in a large map is slow.
	if int(n.next) >= len(n.names) || n.names[n.next] != name {
		known, ok := n.numbers[name]
		if !ok {
			if n.numbers == nil {
				n.numbers = map[input.ID]int32{}
			}
			known = int32(len(n.names))
			n.numbers[name], n.names = known, append(n.names, name)
		}
		n.next = known
	}
	n.next++
	return n.next - 1
}

// addTask starts a task, to which the next dependencies and files belong. Its alias may be empty.
func (f *workflow) addTask(name, alias input.ID, needs taskNeeds) {
	t := task{name: f.taskNames.number(name), needs: needs}
	if t.alias = t.name; alias != "" {
		t.alias = f.taskNames.number(alias)
	}
	f.tasks = append(f.tasks, t)
}

func (f *workflow) lastTask() int32 { return int32(len(f.tasks) - 1) }

func (f *workflow) addDependencies(others []input.ID, areChildren bool) {
	for _, other := range others {
		f.dependencies = append(f.dependencies, dependency{f.lastTask(), f.taskNames.number(other), areChildren})
	}
}

// addReads takes all of a task's inputs at once, and reorders them.
func (f *workflow) addReads(files []input.ID) {
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		f.reads = append(f.reads, fileUse{task: f.lastTask(), file: f.fileNames.number(file)})
	}
}

func (f *workflow) addWrite(file input.ID, size float64) {
	f.writes = append(f.writes, fileUse{f.lastTask(), f.fileNames.number(file), size})
}

func (f *workflow) nameOf(task int32) input.ID { return f.taskNames.names[f.tasks[task].name] }

// workload returns the jobs and their graph, and a remark for the user or "". With an error it returns
// the task at fault.
func (f *workflow) workload() (w *model.Workload, remark string, task int, err error) {
	f.taskNames.numbers, f.fileNames.numbers = nil, nil // they are large, and no name is to come
	w = &model.Workload{InSeconds: true, Name: make([]string, len(f.tasks)), Length: make([]float64, len(f.tasks))}
	cores := columnar.NewBuilder(&w.Cores, 1, len(f.tasks))
	for job, t := range f.tasks {
		w.Name[job], w.Length[job] = string(f.nameOf(int32(job))), t.needs.runTime
		cores.Add(job, int32(math.Ceil(max(t.needs.cores, 1))))
	}
	edges, task, err := f.listedEdges()
	if err != nil {
		return nil, "", task, err
	}
	if task, err = setGraph(w, edges); err != nil || len(f.reads) == 0 {
		return w, "", task, err
	}
	unwritten, task, err := f.addFiles(w)
	if unwritten > 0 {
		remark = "input files that no task writes are not transferred"
	}
	return w, remark, task, err
}

// listedEdges believes an edge that either of its ends lists. They are in order of child and parent.
func (f *workflow) listedEdges() (edges []model.Edge, task int, err error) {
	const none = -1
	byName := slices.Repeat([]int32{none}, len(f.taskNames.names))
	for i, t := range f.tasks {
		if byName[t.name] != none {
			return nil, i, errRepeatedID(string(f.nameOf(int32(i))))
		}
		byName[t.name] = int32(i)
	}
	for i, t := range f.tasks {
		if byName[t.alias] == none {
			byName[t.alias] = int32(i)
		}
	}
	edges = make([]model.Edge, len(f.dependencies))
	for i, d := range f.dependencies {
		relation := "waits for"
		edges[i] = model.Edge{Parent: byName[d.other], Child: d.task}
		if d.isChild {
			relation = "precedes"
			edges[i] = model.Edge{Parent: d.task, Child: byName[d.other]}
		}
		if byName[d.other] == none {
			return nil, int(d.task), errNoSuchTask(f.nameOf(d.task), relation, f.taskNames.names[d.other])
		}
	}
	slices.SortFunc(edges, func(a, b model.Edge) int { return cmp.Or(cmp.Compare(a.Child, b.Child), byParent(a, b)) })
	return slices.Compact(edges), 0, nil
}

// addFiles puts each file on the edge from its writer to its reader, and adds that edge if the workflow
// lists none. It counts the inputs that no task writes.
func (f *workflow) addFiles(w *model.Workload) (unwritten, task int, err error) {
	writers, ancestors, reads := f.findWriters(), newAncestry(w), f.reads
	edges := make([]model.Edge, 0, w.Graph.Edges())
	for child := range int32(len(f.tasks)) {
		first := len(edges)
		edges = append(edges, w.Graph.Parents(int(child))...)
		listed := len(edges)
		for ; len(reads) > 0 && reads[0].task == child; reads = reads[1:] {
			file := reads[0].file
			if addFileToEdges(edges[first:listed], writers.of(file)) {
				continue
			}
			switch writer, found, err := ancestors.findWriter(child, writers.of(file)); {
			case err != nil:
				name := input.Quote(f.fileNames.names[file])
				return 0, int(child), fmt.Errorf("task %s reads %s, %w", f.nameOf(child), name, err)
			case found:
				edges = append(edges, model.Edge{Parent: writer.Parent, Child: child, Data: writer.Data})
			default:
				unwritten++
			}
		}
		edges = edges[:first+len(mergeEdges(edges[first:]))]
	}
	task, err = setGraph(w, edges)
	return unwritten, task, err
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
