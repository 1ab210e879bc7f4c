package mapping

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// entry packs the upper 32 bits of a key, which is not negative, above a task's
// number. Entries then sort as whole numbers, by key and then task, except where
// keys differ only in their lower bits.
type entry uint64

const taskBits = 32

func newEntry(task int, key float64) entry {
	return entry(math.Float64bits(math.Abs(key))>>taskBits<<taskBits | uint64(task))
}

func (e entry) task() int { return int(uint32(e)) }

// floor is the key rounded down.
func (e entry) floor() float64 { return math.Float64frombits(uint64(e) >> taskBits << taskBits) }

// sorter orders entries by key, then task.
type sorter struct{ spare []entry }

// sort takes entries in the order of their tasks. It sorts them by their bits, and
// then each run of equal bits by the exact keys.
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

// TasksByFalling yields all tasks, those with the largest key first. Keys must not be negative.
func (p *Problem) TasksByFalling(key func(task int) float64) iter.Seq[int] {
	keys, entries := make([]float64, p.Tasks()), make([]entry, p.Tasks())
	for task := range keys {
		keys[task] = key(task)
		entries[task] = newEntry(task, keys[task])
	}
	p.sorter.sort(entries, falling, func(task int) float64 { return keys[task] })
	return func(yield func(int) bool) {
		for _, e := range entries {
			if !yield(e.task()) {
				return
			}
		}
	}
}
