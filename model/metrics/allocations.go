package metrics

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
)

// Allocations says which cores each job had, numbered across the platform as
// evalys expects. The simulator only counts cores, so they are handed out
// afterwards, lowest first. A job on a time-shared resource gets all of them.
type Allocations struct {
	ofJob []part
	spans []span
}

// part bounds a job's share of the spans.
type part struct{ first, end uint32 }

// span runs from first up to, but not including, end.
type span struct{ first, end int }

// Allocate hands out the cores of a schedule that recorded its jobs.
func Allocate(w *model.Workload, p *model.Platform, s *model.Schedule) *Allocations {
	a := &Allocations{ofJob: make([]part, w.Jobs()), spans: make([]span, 0, w.Jobs())}
	bundles := bundlesOf(w, s)
	var stays []stay
	all := span{}
	for r, jobs := range jobsByResource(p, s) {
		stays = slices.Grow(stays[:0], len(jobs))
		for _, job := range jobs {
			if number := s.Bundle[job]; number < 0 {
				stays = append(stays, stay{s.Start[job], s.End[job], int(job)})
			} else if b := bundles[number]; b.firstJob == int(job) {
				stays = append(stays, stay{b.start, b.end, int(job)})
			}
		}
		all = span{all.end, all.end + p.Resources[r].Cores}
		if policy.SharesCores(p.Resources[r].Policy) {
			a.share(stays, all)
		} else {
			a.divide(w, stays, all)
		}
	}
	for job, number := range s.Bundle {
		if number >= 0 && s.State[job].Ran() {
			a.ofJob[job] = a.ofJob[bundles[number].firstJob]
		}
	}
	return a
}

// jobsByResource lists the jobs that ran on each resource.
func jobsByResource(p *model.Platform, s *model.Schedule) [][]int32 {
	counts := make([]int, len(p.Resources))
	for job, state := range s.State {
		if state.Ran() {
			counts[s.Resource[job]]++
		}
	}
	lists := make([][]int32, len(counts))
	for r, count := range counts {
		lists[r] = make([]int32, 0, count)
	}
	for job, state := range s.State {
		if state.Ran() {
			lists[s.Resource[job]] = append(lists[s.Resource[job]], int32(job))
		}
	}
	return lists
}

// stay is a job's or bundle's time on its cores.
type stay struct {
	start, end float64
	job        int
}

func (a *Allocations) share(stays []stay, all span) {
	a.spans = append(a.spans, all)
	for _, s := range stays {
		a.ofJob[s.job] = part{uint32(len(a.spans) - 1), uint32(len(a.spans))}
	}
}

func (a *Allocations) divide(w *model.Workload, stays []stay, all span) {
	slices.SortFunc(stays, func(x, y stay) int {
		if x.start != y.start {
			return cmp.Compare(x.start, y.start)
		}
		return cmp.Or(cmp.Compare(x.end, y.end), cmp.Compare(x.job, y.job))
	})
	free := []span{all}
	var running minheap.Heap[int32]
	for _, s := range stays {
		for running.Least() <= s.start {
			for _, cores := range a.of(int(running.Pop().Value)) {
				free = release(free, cores)
			}
		}
		first := len(a.spans)
		for needed := w.Width(s.job); needed > 0 && len(free) > 0; {
			taken := span{free[0].first, min(free[0].end, free[0].first+needed)}
			a.spans = append(a.spans, taken)
			needed = needed - (taken.end - taken.first)
			free[0].first = taken.end
			if taken.end == free[0].end {
				free = slices.Delete(free, 0, 1)
			}
		}
		a.ofJob[s.job] = part{uint32(first), uint32(len(a.spans))}
		running.Push(minheap.Item[int32]{Key: s.end, Value: int32(s.job)})
	}
}

// release puts cores back into a sorted list, joining neighbours.
func release(free []span, cores span) []span {
	from, _ := slices.BinarySearchFunc(free, cores.first, func(s span, first int) int { return cmp.Compare(s.end, first) })
	to := from
	for ; to < len(free) && free[to].first <= cores.end; to++ {
		cores = span{min(cores.first, free[to].first), max(cores.end, free[to].end)}
	}
	return slices.Replace(free, from, to, cores)
}

func (a *Allocations) of(job int) []span { return a.spans[a.ofJob[job].first:a.ofJob[job].end] }

// Append appends a job's cores to text, as in "0-3 7".
func (a *Allocations) Append(text []byte, job int) []byte {
	for i, cores := range a.of(job) {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, int64(cores.first), 10)
		if cores.end-cores.first > 1 {
			text = strconv.AppendInt(append(text, '-'), int64(cores.end-1), 10)
		}
	}
	return text
}
