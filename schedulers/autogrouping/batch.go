package autogrouping

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// size is the work and the bytes of a job or bundle.
type size struct{ mi, in, out float64 }

func jobSize(g *model.Grid, job int) size { return size{g.MI(job), g.InBytes(job), g.OutBytes(job)} }

func (a size) plus(b size) size  { return size{a.mi + b.mi, a.in + b.in, a.out + b.out} }
func (a size) minus(b size) size { return size{a.mi - b.mi, a.in - b.in, a.out - b.out} }
func (a size) times(f float64) size {
	return size{float64(a.mi * f), float64(a.in * f), float64(a.out * f)}
}

// onWire gives a bundle its fixed size, if bundles have one.
func (a size) onWire(bytes *float64) size {
	if bytes != nil {
		a.in, a.out = *bytes, *bytes
	}
	return a
}

// batch is jobs in one order. A bundle takes some from the front and some from
// the back, so that running sums give its size at once, however many it has.
type batch struct {
	jobs []int
	// before holds the size of the jobs before each position.
	before            []size
	bundleBytes       *float64
	shortest, longest float64
}

// span is the jobs of a batch at positions from and above, and below to.
type span struct{ from, to int }

func (s span) length() int { return s.to - s.from }

// selection is the jobs of one bundle.
type selection struct{ front, back span }

func newBatch(g *model.Grid, jobs []int, bundleBytes *float64) *batch {
	b := &batch{jobs: jobs, before: make([]size, len(jobs)+1), bundleBytes: bundleBytes, shortest: never}
	for i, job := range jobs {
		s := jobSize(g, job)
		b.before[i+1] = b.before[i].plus(s)
		b.shortest = min(b.shortest, s.mi)
		b.longest = max(b.longest, s.mi)
	}
	return b
}

// longestFirst sorts jobs by their length to single precision, which packs with
// the job's number into one quick key.
func longestFirst(g *model.Grid, jobs []int) []int {
	keys := make([]uint64, len(jobs))
	for i, job := range jobs {
		keys[i] = uint64(^math.Float32bits(float32(g.MI(job))))<<32 | uint64(job)
	}
	slices.Sort(keys)
	sorted := make([]int, len(jobs))
	for i, key := range keys {
		sorted[i] = int(uint32(key))
	}
	return sorted
}

func (b *batch) total() size { return b.before[len(b.jobs)] }

func (b *batch) sizeOf(c selection) size {
	front := b.before[c.front.to].minus(b.before[c.front.from])
	back := b.before[c.back.to].minus(b.before[c.back.from])
	return front.plus(back).onWire(b.bundleBytes)
}

func (b *batch) jobsOf(c selection) []int {
	return slices.Concat(b.jobs[c.front.from:c.front.to], b.jobs[c.back.from:c.back.to])
}

// take returns the largest selection of the remaining jobs that fits: first as many as
// it can from the front, and then from the back.
func (b *batch) take(rest span, fits func(selection) bool) selection {
	c := selection{span{rest.from, rest.from}, span{rest.to, rest.to}}
	fitsFront := func(n int) bool { return fits(selection{span{rest.from, rest.from + n}, c.back}) }
	fitsBack := func(n int) bool { return fits(selection{c.front, span{rest.to - n, rest.to}}) }
	c.front.to += most(rest.length(), fitsFront)
	c.back.from -= most(rest.to-c.front.to, fitsBack)
	return c
}

// most returns the largest count up to limit that fits. Its steps grow and then
// halve, so a small count is found in few.
func most(limit int, fits func(count int) bool) int {
	count, step := 0, 1
	for ; count+step <= limit && fits(count+step); step *= 4 {
		count += step
	}
	for step /= 2; step > 0; step /= 2 {
		if count+step <= limit && fits(count+step) {
			count += step
		}
	}
	return count
}
