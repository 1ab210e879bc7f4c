package workload

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

const maxETCTimes = 200_000_000

// etcNumbers is every number in an ETC file, with what their layout shows.
type etcNumbers struct {
	values []float64
	// first is the length of the first line, and even says that all are alike.
	first int
	even  bool
	// wholes counts the whole numbers, and leading those before any other.
	wholes, leading int
}

// readETC reads a matrix task by task. A line "tasks machines [0]" may come
// first, and then one whole number per task, a priority, which is skipped.
func readETC(text *input.Text, s source) (*model.Workload, error) {
	f := input.NewFields(text)
	n := etcNumbers{values: make([]float64, 0, text.LikelyLines()), even: true}
	for f.Next() {
		n.addLine(f)
		if err := text.CheckValues(int64(len(n.values))); err != nil {
			f.Fail("%v", err)
		}
	}
	if f.Err() != nil {
		return nil, f.Err()
	}
	if len(n.values) == 0 {
		return &model.Workload{}, nil
	}
	tasks, machines, err := n.size(s.tasks, s.machines)
	switch {
	case err != nil:
	case tasks > model.MaxJobs:
		err = errTooManyJobs
	case machines > model.MaxResources:
		err = fmt.Errorf("there are more machines than the limit of %d", model.MaxResources)
	case s.machines == 0 && n.startsWithRowNumbers(tasks, machines):
		err = fmt.Errorf("the first column seems to number the tasks; remove it, or set workload.machines: %d if "+
			"it holds run times", machines)
	default:
		skipped := len(n.values) - tasks*machines
		w := fromETC(&model.ETC{Machines: machines, Seconds: n.values[skipped:]})
		if _, _, hasHeader := n.header(); skipped >= tasks && (!hasHeader || skipped != n.first) {
			w.Notices = input.Notice(text.Name, "the tasks' priorities are not used")
		}
		return w, nil
	}
	return nil, param.ErrorAt(text.Path, f.Line(), "%v", err)
}

func (n *etcNumbers) addLine(f *input.Fields) {
	n.first = cmp.Or(n.first, f.Len())
	n.even = n.even && f.Len() == n.first
	for i := range f.Len() {
		value := f.Number(i)
		if value < 0 || value > model.MaxAmount {
			f.Fail("%s is not a run time from 0 to %v", input.Quote(f.Field(i)), model.MaxAmount)
		}
		if value == math.Floor(value) && f.IsWhole(i) {
			n.wholes++
			if n.leading == len(n.values) {
				n.leading++
			}
		}
		n.values = append(n.values, value)
	}
	if len(n.values) > maxETCTimes {
		f.Fail("there are more run times than the limit of %d", maxETCTimes)
	}
}

// startsWithRowNumbers reports whether the file is a matrix alone, whose first column counts from 0 or 1.
func (n *etcNumbers) startsWithRowNumbers(tasks, machines int) bool {
	const fewestRows = 4 // fewer may do so by chance
	if tasks < fewestRows || machines < 2 || len(n.values) != tasks*machines || n.values[0] > 1 {
		return false
	}
	for task := range tasks {
		if n.values[task*machines] != math.Floor(n.values[0])+float64(task) {
			return false
		}
	}
	return true
}

// header returns the size that the first line states, if it looks like one.
func (n *etcNumbers) header() (tasks, machines int, ok bool) {
	if n.first < 2 || n.first > 3 || n.leading < n.first || n.first == 3 && n.even && n.values[2] != 0 {
		return 0, 0, false
	}
	tasks, machines = int(min(n.values[0], maxETCTimes)), int(min(n.values[1], maxETCTimes))
	return tasks, machines, tasks > 0 && machines > 0
}

// holds reports whether the numbers after the first few make a matrix of a size.
func (n *etcNumbers) holds(skip, tasks, machines int) bool {
	count := len(n.values) - skip
	return count == tasks*machines || count == tasks*(machines+1) && n.leading >= skip+tasks
}

// size finds the matrix's size from the file and from what the sweep gives, if not 0.
func (n *etcNumbers) size(givenTasks, givenMachines int) (tasks, machines int, err error) {
	tasks, machines, ok := n.header()
	agrees := cmp.Or(givenTasks, tasks) == tasks && cmp.Or(givenMachines, machines) == machines
	fits, mayBeRow := n.holds(n.first, tasks, machines), n.even && givenMachines == n.first
	switch {
	case !ok, mayBeRow && (!agrees || !fits):
		return n.sizeWithoutHeader(givenTasks, givenMachines)
	case !agrees:
		const fault = "the header states %d tasks and %d machines, unlike workload.tasks or workload.machines"
		err = fmt.Errorf(fault, tasks, machines)
	case !fits:
		err = fmt.Errorf("the header states %d tasks on %d machines, so %d run times, but %d numbers follow; "+
			"is the file truncated? If its first line is no header, set workload.machines",
			tasks, machines, tasks*machines, len(n.values)-n.first)
	}
	return tasks, machines, err
}

func (n *etcNumbers) sizeWithoutHeader(givenTasks, givenMachines int) (tasks, machines int, err error) {
	count := len(n.values)
	machines = cmp.Or(givenMachines, n.first)
	switch {
	case n.first == 1 && givenMachines == 0:
		const fault = "the file has %d numbers and no header that states its size; set workload.machines"
		return 0, 0, fmt.Errorf(fault, count)
	case n.first > 1 && (!n.even || machines != n.first && count > n.first):
		const fault = "not every line has %d run times, one for each machine; is the file truncated?"
		return 0, 0, fmt.Errorf(fault, machines)
	}
	tasks = cmp.Or(givenTasks, count/machines)
	// With priorities the count may fit too: 512 x 17 is 544 x 16.
	other := count / (machines + 1)
	mayHavePriorities := givenTasks == 0 && n.first == 1 && n.wholes < count
	if mayHavePriorities && other > 1 && n.holds(0, other, machines) {
		if n.wholes != other {
			return 0, 0, fmt.Errorf("the first %d numbers may be priorities or run times; set workload.tasks", other)
		}
		return other, machines, nil
	}
	if count != tasks*machines && (givenTasks == 0 || !n.holds(0, tasks, machines)) {
		const fault = "%d numbers do not make %d tasks on %d machines; is the file truncated?"
		return 0, 0, fmt.Errorf(fault, count, max(tasks, 1), machines)
	}
	return tasks, machines, nil
}
