package workload

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

const (
	maxEdges = 100_000_000
	// bytesPerParent is about what an id takes in the after column.
	bytesPerParent = 8
)

// parentLists holds the after column until every id is known.
type parentLists struct {
	text  []byte
	lists []parentList
	// leftOut has the ids of the rows that are not among the jobs.
	leftOut map[string]bool
}

type parentList struct{ child, end int }

func readParents(r *csvReader, s columnar.Source) columnar.Reader {
	p := &r.after
	add := func(child int, list []byte) {
		p.text = append(p.text, list...)
		p.lists = append(p.lists, parentList{child, len(p.text)})
		if err := r.text.CheckValues(int64(len(p.text) / bytesPerParent)); err != nil {
			s.Fail("%v", err)
		}
	}
	return columnar.Reader{
		Row: func(child int) {
			if s.Given(s.Column) {
				add(child, s.Bytes(s.Column))
			}
		},
		Batch: func(first int, parents []float64) {
			var digits [20]byte
			for i, parent := range parents {
				add(first+i, strconv.AppendInt(digits[:0], int64(parent), 10))
			}
		},
		WholeOnly: true,
	}
}

// link checks that ids are distinct and gives the workload its graph. With an
// error it returns the job at fault.
func link(w *model.Workload, after *parentLists) (job int, err error) {
	index, job, err := indexJobs(w)
	if err != nil {
		return job, err
	}
	index.leftOut = after.leftOut
	var edges []model.Edge
	var parents []int32
	start := 0
	for _, list := range after.lists {
		if parents, err = index.appendAll(parents[:0], after.text[start:list.end]); err != nil {
			return list.child, fmt.Errorf("job %s waits for %w", w.ID(list.child), err)
		}
		start = list.end
		if len(edges)+len(parents) > maxEdges {
			return list.child, fmt.Errorf("there are more dependencies than the limit of %d", maxEdges)
		}
		edges = appendEdges(edges, parents, list.child)
	}
	return setGraph(w, edges)
}

// appendEdges appends one edge from each of a child's parents, which may repeat.
func appendEdges(edges []model.Edge, parents []int32, child int) []model.Edge {
	slices.Sort(parents)
	for _, parent := range slices.Compact(parents) {
		edges = append(edges, model.Edge{Parent: parent, Child: int32(child)})
	}
	return edges
}

// setGraph gives the workload its edges, if it has any. With an error it
// returns a job on the cycle.
func setGraph(w *model.Workload, edges []model.Edge) (job int, err error) {
	if len(edges) == 0 {
		return 0, nil
	}
	var cycle *model.CycleError
	if w.Graph, err = model.NewGraph(w.Jobs(), edges); !errors.As(err, &cycle) {
		return 0, err
	}
	return cycle.Jobs[0], fmt.Errorf("jobs wait for each other in a cycle: %s", input.DescribeCycle(cycle.Jobs, w.ID))
}

// selectEdges keeps the edges among some jobs, which are in order.
func selectEdges(w *model.Workload, jobs []int32) {
	whole := w.Graph
	if whole == nil {
		return
	}
	var edges []model.Edge
	for child, job := range jobs {
		for _, e := range whole.Parents(int(job)) {
			if parent, kept := slices.BinarySearch(jobs, e.Parent); kept {
				edges = append(edges, model.Edge{Parent: int32(parent), Child: int32(child), Data: e.Data})
			}
		}
	}
	w.Graph = nil
	if edges != nil {
		w.Graph, _ = model.NewGraph(len(jobs), edges) // a part of the graph has no cycle either
		w.Graph.InSeconds = whole.InSeconds
	}
}

// jobIndex finds jobs by id. Ids that are positions or rising numbers need no map.
type jobIndex struct {
	w       *model.Workload
	byName  map[string]int32
	leftOut map[string]bool
}

// indexJobs fails at the first job that repeats an id.
func indexJobs(w *model.Workload) (index jobIndex, job int, err error) {
	index.w = w
	if w.Name == nil && isRising(w.Number) {
		return index, 0, nil
	}
	index.byName = make(map[string]int32, w.Jobs())
	for job := range w.Jobs() {
		index.byName[w.ID(job)] = int32(job)
		if len(index.byName) == job {
			return index, job, errRepeatedID(w.ID(job))
		}
	}
	return index, 0, nil
}

func errRepeatedID(id string) error { return fmt.Errorf("two jobs have the id %s", input.Quote(id)) }

func isRising(numbers []int64) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i] <= numbers[i-1] {
			return false
		}
	}
	return true
}

func (x jobIndex) find(id []byte) (int32, bool) {
	if x.byName != nil {
		job, ok := x.byName[string(id)]
		return job, ok
	}
	if len(id) == 0 || len(bytes.TrimLeft(id, "0123456789")) > 0 {
		return 0, false
	}
	number, err := strconv.ParseInt(string(id), 10, 64)
	if x.w.Number == nil {
		return int32(number), err == nil && number < int64(x.w.Jobs())
	}
	job, ok := slices.BinarySearch(x.w.Number, number)
	return int32(job), ok
}

// appendAll appends the jobs that a cell lists.
func (x jobIndex) appendAll(jobs []int32, list []byte) ([]int32, error) {
	if job, ok := x.find(list); ok { // an id may hold spaces
		return append(jobs, job), nil
	} else if x.leftOut[string(list)] {
		return jobs, nil
	}
	for id := range bytes.FieldsFuncSeq(list, isListPunctuation) {
		job, ok := x.find(id)
		if !ok { // pandas writes whole numbers so in a column with gaps
			job, ok = x.find(bytes.TrimSuffix(id, []byte(".0")))
		}
		if !ok && (x.leftOut[string(id)] || x.leftOut[strings.TrimSuffix(string(id), ".0")]) {
			continue
		} else if !ok {
			return nil, fmt.Errorf("%s, but no job has that id", input.Quote(id))
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func isListPunctuation(r rune) bool {
	return r <= ' ' || r == ',' || r == ';' || r == '|' || r == '[' || r == ']' || r == '\''
}
