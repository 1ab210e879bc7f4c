package model

import (
	"iter"

	"github.com/gridsweep/gridsweep/internal/availability"
	"github.com/gridsweep/gridsweep/internal/buffer"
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
	due []float64
}

type account struct {
	// free is before drift.
	free     availability.Cores
	drift    float64
	cores    int
	sent     int
	occupied int
}

// Ledger returns the broker's ledger. A run that never asks does not pay for
// one; jobs sent before the first call are booked as if each had gone alone, just now.
func (g *Grid) Ledger() *Ledger {
	if !g.ledger.open {
		g.launcher.Observe()
		g.ledger.start(g)
	}
	return &g.ledger
}

func (l *Ledger) start(g *Grid) {
	l.grid, l.open = g, true
	l.due = buffer.Zeroed(l.due, g.Jobs())
	if extra := g.Resources() - len(l.accounts); extra > 0 {
		l.accounts = append(l.accounts, make([]account, extra)...)
	}
	for r := range g.Resources() {
		l.accounts[r].cores = g.Resource(r).Cores
		l.accounts[r].clear()
	}
	for job, state := range g.state {
		if state == Sent {
			l.bookJob(job, g.Place(job))
		}
	}
}

func (a *account) clear() {
	*a = account{free: a.free, cores: a.cores}
	a.free.Clear()
	a.free.Add(a.cores, 0)
}

// Outstanding returns the cores needed by the jobs sent to a resource and not yet back.
func (l *Ledger) Outstanding(r int) int { return l.accounts[r].occupied }

// Free returns when a resource should next have this many cores free; never before now.
func (l *Ledger) Free(r, cores int) float64 {
	return l.free(r, cores) + l.grid.view.ClockOffset
}

func (l *Ledger) free(r, cores int) float64 { return l.corrected(r, l.accounts[r].free.Free(cores)) }

// FreeTimes yields when each group of a resource's cores should be free and how
// many cores it has, earliest first, until they add up to the cores wanted. The
// loop must not use the ledger.
func (l *Ledger) FreeTimes(r, wanted int) iter.Seq2[float64, int] {
	return func(yield func(float64, int) bool) {
		missing := wanted
		for booked, cores := range l.accounts[r].free.Groups() {
			missing -= cores
			if !yield(l.corrected(r, booked)+l.grid.view.ClockOffset, cores) || missing <= 0 {
				return
			}
		}
	}
}

// IsCorrected reports whether either correction is shifting any resource.
func (l *Ledger) IsCorrected() bool {
	for r := range l.grid.Resources() {
		if l.accounts[r].drift != 0 || l.localDelay(r) != 0 {
			return true
		}
	}
	return false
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
	return max(l.free(r, g.Cores(job)), g.now+l.Staging(job, r)) + g.RunTime(job, r) + g.view.ClockOffset
}

func (l *Ledger) bookJob(job, r int) {
	l.book([]int{job}, r, l.grid.InBytes(job), l.grid.OutBytes(job))
}

func (l *Ledger) book(jobs []int, r int, inBytes, outBytes float64) {
	g := l.grid
	a, cores := &l.accounts[r], g.Cores(jobs[0])
	staging, seconds := g.TransferTime(inBytes, AtBroker, r), 0.0
	for _, job := range jobs {
		staging = max(staging, l.parentData(job, r))
		seconds += g.RunTime(job, r)
	}
	end := max(a.free.Take(cores), g.now+staging-a.drift) + seconds
	a.free.Add(cores, end)
	for _, job := range jobs {
		l.due[job] = end + g.TransferTime(outBytes, r, AtBroker)
		a.sent++
		a.occupied += g.Cores(job)
	}
}

func (l *Ledger) settle(job int, state State) {
	g := l.grid
	a := &l.accounts[g.Place(job)]
	a.occupied -= g.Cores(job)
	a.sent--
	if a.sent == 0 {
		a.clear()
	} else if state.Ran() {
		a.drift += (g.now - (l.due[job] + a.drift)) / float64(a.cores)
	}
}
