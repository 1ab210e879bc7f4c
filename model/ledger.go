package model

import (
	"iter"

	"github.com/gridsweep/gridsweep/model/minheap"
)

// Ledger is the broker's own account of what it has sent, and so of when each
// core should be free. It takes every resource to serve jobs in order of
// dispatch, for their estimated run times. Every dispatch is booked as it is
// made. Two things correct the account: a job that returns earlier or later than
// booked shifts its resource by that difference over its number of cores, and a
// resource's reported local work is spread over its cores.
type Ledger struct {
	grid     *Grid
	open     bool
	accounts []account
	// due is when each sent job should be back, before its account's drift.
	due     []float64
	scratch minheap.Heap
}

type account struct {
	// free holds groups of cores: Key is when they are free, before drift, and ID
	// how many they are.
	free     minheap.Heap
	drift    float64
	cores    int
	sent     int
	occupied int
}

// Ledger returns the broker's ledger. A run that never asks does not pay for one.
func (g *Grid) Ledger() *Ledger {
	if !g.ledger.open {
		g.ledger.start(g)
	}
	return &g.ledger
}

func (l *Ledger) start(g *Grid) {
	l.grid, l.open = g, true
	l.due = Zeroed(l.due, g.Jobs())
	if extra := g.Resources() - len(l.accounts); extra > 0 {
		l.accounts = append(l.accounts, make([]account, extra)...)
	}
	for r := range g.Resources() {
		l.accounts[r].cores = g.Resource(r).Cores
		l.accounts[r].clear()
	}
	for job, state := range g.state {
		if state == Sent {
			l.book(&Order{Jobs: []int{job}, Resource: g.Place(job), InBytes: g.InBytes(job), OutBytes: g.OutBytes(job)})
		}
	}
}

func (a *account) clear() {
	*a = account{free: append(a.free[:0], minheap.Item{ID: int32(a.cores)}), cores: a.cores}
}

// Outstanding returns the cores needed by the jobs sent to a resource and not yet back.
func (l *Ledger) Outstanding(r int) int { return l.accounts[r].occupied }

// Free returns when a resource should next have this many cores free; never before now.
func (l *Ledger) Free(r, cores int) float64 {
	a := &l.accounts[r]
	if cores <= int(a.free[0].ID) {
		return l.corrected(r, a.free[0].Key)
	}
	// Walk the heap in order without changing it.
	l.scratch = append(l.scratch[:0], minheap.Item{Key: a.free[0].Key})
	for {
		at := int(l.scratch.Pop().ID)
		for child := 2*at + 1; child <= 2*at+2 && child < len(a.free); child++ {
			l.scratch.Push(minheap.Item{Key: a.free[child].Key, ID: int32(child)})
		}
		if cores -= int(a.free[at].ID); cores <= 0 || len(l.scratch) == 0 {
			return l.corrected(r, a.free[at].Key)
		}
	}
}

// FreeTimes yields when each group of a resource's cores should be free and how
// many cores it has, in no set order.
func (l *Ledger) FreeTimes(r int) iter.Seq2[float64, int] {
	return func(yield func(float64, int) bool) {
		for _, group := range l.accounts[r].free {
			if !yield(l.corrected(r, group.Key), int(group.ID)) {
				return
			}
		}
	}
}

func (l *Ledger) corrected(r int, booked float64) float64 {
	return max(booked+l.accounts[r].drift, l.grid.now) + l.localDelay(r)
}

func (l *Ledger) localDelay(r int) float64 {
	if !l.grid.view.LocalUsers {
		return 0
	}
	return l.grid.Load(r).LocalWork / float64(max(l.accounts[r].cores, 1))
}

// Staging returns how long a ready job's input and its parents' data would take
// to reach a resource.
func (l *Ledger) Staging(job, r int) float64 {
	return max(l.grid.TransferTime(l.grid.InBytes(job), AtBroker, r), l.parentData(job, r))
}

func (l *Ledger) parentData(job, r int) (seconds float64) {
	g := l.grid
	for _, e := range g.Parents(job) {
		if from := g.Place(int(e.Parent)); from != AtBroker {
			seconds = max(seconds, g.EdgeTime(e, from, r))
		}
	}
	return seconds
}

// Completion returns when a ready job would stop computing if it were sent to a
// resource now.
func (l *Ledger) Completion(job, r int) float64 {
	g := l.grid
	return max(l.Free(r, g.Cores(job)), g.now+l.Staging(job, r)) + g.RunTime(job, r)
}

func (l *Ledger) book(o *Order) {
	g, r := l.grid, o.Resource
	a, cores := &l.accounts[r], g.Cores(o.Jobs[0])
	staging, seconds := g.TransferTime(o.InBytes, AtBroker, r), 0.0
	for _, job := range o.Jobs {
		staging = max(staging, l.parentData(job, r))
		seconds += g.RunTime(job, r)
	}
	end := max(a.take(cores), g.now+staging-a.drift) + seconds
	a.free.Push(minheap.Item{Key: end, ID: int32(cores)})
	for _, job := range o.Jobs {
		l.due[job] = end + g.TransferTime(o.OutBytes, r, AtBroker)
		a.sent++
		a.occupied += g.Cores(job)
	}
}

// take removes the cores that are free first and returns when the last of them is.
func (a *account) take(cores int) (free float64) {
	for cores > 0 {
		first := &a.free[0]
		free = first.Key
		if int(first.ID) > cores {
			first.ID -= int32(cores)
			break
		}
		cores -= int(a.free.Pop().ID)
	}
	return free
}

func (l *Ledger) settle(job int, state State) {
	g := l.grid
	a := &l.accounts[g.Place(job)]
	a.occupied -= g.Cores(job)
	if a.sent--; a.sent == 0 {
		a.clear()
	} else if state.Ran() {
		a.drift += (g.now - (l.due[job] + a.drift)) / float64(a.cores)
	}
}
