package mapping

import (
	"cmp"
	"math"
	"slices"
)

// entry is a task below the upper half of its key's bits, so that entries sort
// as whole numbers. Keys are not negative.
type entry uint64

const taskBits = 32

func newEntry(task int, key float64) entry {
	return entry(math.Float64bits(math.Abs(key))>>taskBits<<taskBits | uint64(task))
}

func (e entry) task() int { return int(uint32(e)) }

// floor is the key rounded down.
func (e entry) floor() float64 { return math.Float64frombits(uint64(e) >> taskBits << taskBits) }

// direction is the sign by which keys are multiplied so that the least comes first.
type direction float64

const rising, falling direction = 1, -1

// sorter orders entries by key, then task.
type sorter struct{ spare []entry }

// sort takes entries in the order of their tasks.
func (s *sorter) sort(entries []entry, d direction, key func(task int) float64) {
	if d == falling {
		invertKeys(entries)
		defer invertKeys(entries)
	}
	s.sortByBits(entries)
	exactly := func(a, b entry) int { return int(d) * cmp.Compare(key(a.task()), key(b.task())) }
	for from, to := 0, 1; to <= len(entries); to++ {
		if to == len(entries) || entries[to]>>taskBits != entries[from]>>taskBits {
			if to-from > 1 {
				slices.SortStableFunc(entries[from:to], exactly)
			}
			from = to
		}
	}
}

func invertKeys(entries []entry) {
	for i := range entries {
		entries[i] ^= math.MaxUint32 << taskBits
	}
}

// sortByBits is a radix sort, several times faster than slices.Sort on long lists.
func (s *sorter) sortByBits(entries []entry) {
	const digitBits, digits, shortList = 11, 3, 200
	const mask = 1<<digitBits - 1
	if len(entries) < shortList {
		slices.Sort(entries)
		return
	}
	var counts [digits][mask + 1]int32
	for _, e := range entries {
		counts[0][e>>taskBits&mask]++
		counts[1][e>>(taskBits+digitBits)&mask]++
		counts[2][e>>(taskBits+2*digitBits)]++
	}
	s.spare = slices.Grow(s.spare[:0], len(entries))[:len(entries)]
	from, to := entries, s.spare
	for digit := range digits {
		next := &counts[digit]
		sum := int32(0)
		shift := uint(taskBits+digit*digitBits) % 64
		for value, count := range next {
			next[value], sum = sum, sum+count
		}
		for _, e := range from {
			to[next[e>>shift&mask]] = e
			next[e>>shift&mask]++
		}
		from, to = to, from
	}
	copy(entries, from)
}

// tasksByFalling returns all tasks, those with the largest key first.
func (p *Problem) tasksByFalling(key func(task int) float64) []entry {
	keys, entries := make([]float64, p.Tasks()), make([]entry, p.Tasks())
	for task := range keys {
		keys[task] = key(task)
		entries[task] = newEntry(task, keys[task])
	}
	p.sorter.sort(entries, falling, func(task int) float64 { return keys[task] })
	return entries
}
