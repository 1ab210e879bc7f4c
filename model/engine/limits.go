package engine

import (
	"fmt"
	"strings"
)

const (
	// DefaultMaxEvents takes from ten seconds to a minute to reach.
	DefaultMaxEvents = 100_000_000
	// EventsPerJob are allowed on top of Setup.MaxEvents. A job needs fewer than ten.
	EventsPerJob = 100
	// growthPerInspection is how many submissions or losses may pass between two checks of memory.
	growthPerInspection = 4096
)

// EventLimit returns the most events that a run may have.
func (s *Setup) EventLimit() int { return s.MaxEvents + EventsPerJob*s.Truth.Jobs() }

func (e *Engine) checkEvents() {
	const fault = "it reached the limit of %d events at %v s, with %d jobs left; simulator.max_events raises that"
	if limit := e.setup.EventLimit(); e.rounds+e.idleWakeUps > limit {
		e.fail(fmt.Errorf(fault, limit, e.simulatorTime(), e.unended))
	}
}

// MemoryGate is asked now and then whether a run may go on.
type MemoryGate interface {
	Allow(held Held) error
}

// Held counts what takes more memory as a run goes on.
type Held struct {
	// Jobs, their further Copies and LocalJobs are in the system now, and Timers are set.
	Jobs, Copies, LocalJobs, Timers int
	// These have been recorded.
	LostAttempts, Outages, Bundles, CoreRanges, Notes int
	// SchedulerBytes is what the scheduler has said that it needs.
	SchedulerBytes float64
}

func (h Held) String() string {
	var parts []string
	add := func(count int, what string) {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", what))
		}
	}
	add(h.Jobs, "jobs in the system")
	add(h.Copies, "copies")
	add(h.LocalJobs, "local jobs")
	add(h.Timers, "timers")
	add(h.LostAttempts, "recorded lost attempts")
	add(h.Outages, "recorded outages")
	add(h.Bundles, "recorded bundles")
	add(h.CoreRanges, "recorded ranges of cores beyond one for each job")
	add(h.Notes, "notes")
	add(int(h.SchedulerBytes/1e6), "MB of the scheduler's own")
	return strings.Join(parts, " and ")
}

func (e *Engine) held() Held {
	return Held{
		Jobs:           e.submissions.taken - (len(e.state) - e.unended),
		Copies:         e.copies,
		LocalJobs:      e.changes.localJobs,
		Timers:         len(e.broker.timers),
		LostAttempts:   len(e.result.Schedule.Lost),
		Outages:        len(e.result.Outages),
		Bundles:        int(e.listeners.recorder.bundles + e.listeners.recorder.loneJobs),
		CoreRanges:     max(e.result.Schedule.Allocations.Ranges()-len(e.state), 0),
		Notes:          len(e.broker.notes.Details),
		SchedulerBytes: e.broker.schedulerBytes,
	}
}

// checkMemory fails the run if it holds too much, and returns the run's error.
func (e *Engine) checkMemory() error {
	err := e.setup.Memory.Allow(e.held())
	if err != nil && e.deferring {
		e.catchUp() // some jobs may have ended unobserved
		err = e.setup.Memory.Allow(e.held())
	}
	if err != nil {
		e.fail(fmt.Errorf("at %v s, %w", e.simulatorTime(), err))
	}
	return e.err
}
