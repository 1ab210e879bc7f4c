package workload

import (
	"bytes"
	"slices"
	"strconv"
)

// jobID is sacct's 12, 12_3, 12+1 or 12_[3-9,20%4], with any step after a point.
type jobID struct {
	// number is the 12, task the 3, and component the 1 of a heterogeneous job.
	number, task, component int64
	kind                    idKind
	isStep                  bool
	// array is 12_ for a row that stands for the tasks in ranges.
	array  []byte
	ranges []taskRange
}

type idKind uint8

const (
	plainID idKind = iota
	taskID
	partID
)

type taskRange struct{ first, last, stride int64 }

func parseJobID(text []byte) (id jobID, ok bool) {
	number, rest, ok := cutNumber(text)
	id.number = number
	if list, isArray := bytes.CutPrefix(rest, []byte("_[")); ok && isArray {
		id.array = text[:len(text)-len(list)-1]
		id.ranges, ok = parseTaskRanges(list)
		return id, ok
	}
	if ok && len(rest) > 0 && rest[0] == '_' {
		id.kind = taskID
		id.task, rest, ok = cutNumber(rest[1:])
	} else if ok && len(rest) > 0 && rest[0] == '+' {
		id.kind = partID
		id.component, rest, ok = cutNumber(rest[1:])
	}
	id.isStep = len(rest) > 1 && rest[0] == '.'
	return id, ok && (len(rest) == 0 || id.isStep)
}

// parseTaskRanges accepts a list that sacct has shortened.
func parseTaskRanges(list []byte) (ranges []taskRange, ok bool) {
	const mostTasks = 4_000_001 // Slurm's own limit
	for {
		r := taskRange{stride: 1}
		r.first, list, ok = cutNumber(list)
		if !ok {
			return ranges, len(ranges) > 0
		}
		r.last = r.first
		if len(list) > 1 && list[0] == '-' && isNumber(list[1:2]) {
			r.last, list, _ = cutNumber(list[1:])
		}
		if len(list) > 1 && list[0] == ':' {
			r.stride, list, _ = cutNumber(list[1:])
		}
		if r.stride == 0 || r.last > mostTasks {
			return nil, false
		}
		r.last = max(r.last, r.first)
		ranges = append(ranges, r)
		if len(list) == 0 || list[0] != ',' {
			return ranges, true
		}
		list = list[1:]
	}
}

// jobs returns how many jobs the id stands for.
func (id jobID) jobs() int {
	count := int64(0)
	for _, r := range id.ranges {
		count += (r.last-r.first)/r.stride + 1
	}
	return int(max(count, 1))
}

// tasks yields the name of each task in the ranges. A name is valid until the next.
func (id jobID) tasks(yield func(name []byte) bool) {
	name := slices.Clone(id.array)
	for _, r := range id.ranges {
		for task := r.first; task <= r.last; task += r.stride {
			name = strconv.AppendInt(name[:len(id.array)], task, 10)
			if !yield(name) {
				return
			}
		}
	}
}
