// Package engine is the event loop that every run goes through.
package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/network"
	"github.com/gridsweep/gridsweep/model/policy"
)

// Engine simulates one run after another, reusing its memory. The zero value is ready.
type Engine struct {
	setup  *Setup
	jobs   *model.Workload
	result Result
	now    float64
	err    error

	scheduler model.Scheduler
	broker    model.Broker
	state     []model.State
	events    []model.Event
	wants     model.EventKind
	timers    minheap.Heap[int32]

	submissions  submissions
	dependencies dependencies
	tasks        tasks
	// deliveries are tasks that have all they need and reach their resource in this instant.
	deliveries []int32

	routes     model.Routes
	network    network.Network
	hasNetwork bool
	// arrived holds the messages of this round.
	arrived []int32

	sites []site
	// wakeUps holds when each site's policy must next be woken.
	wakeUps minheap.Indexed
	// touched lists the sites whose policies need a pass in this instant.
	touched []int32
	woken   []int32
	// deferring says that sites are off the timetable; see deferral.go.
	deferring bool
	widest    int
	// plansAhead says that some policy reads estimates.
	plansAhead bool

	changes     changes
	information information

	// nextRare is at most the next timer, change, noticed loss or refresh.
	nextRare float64
	// unended counts the jobs without a final state, and away those of them that are sent.
	unended, away int
	// finishTimes is the memory for Schedule.Finish, when that differs from End.
	finishTimes []float64
	sums        []resourceSums
	// schedulerBytes is the most that the scheduler has said it needs.
	schedulerBytes float64
}

// site is a resource at run time.
type site struct {
	policy       policy.Policy
	policyName   string
	speed, price float64
	// billsResidence marks the GridSim policies.
	billsResidence bool
	mayStarve      bool
	// localEnds counts the local jobs that have ended since the last look for a starved job.
	localEnds   int
	up, touched bool
	// announced says that the site is down and has said so.
	announced bool
	downtime  downtime
	localWork float64
	// wakeUp is what the policy's last pass returned.
	wakeUp float64
}

// Run simulates a run to its end and checks the schedule.
func (e *Engine) Run(ctx context.Context, s *Setup) (*Result, error) {
	e.reset(ctx, s)
	var watch stallWatch
	for round := 1; e.err == nil && (e.unended > 0 || len(e.events) > 0); round++ {
		if round%roundsPerLook == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			watch.look(e)
			e.checkEvents(round)
			_ = e.checkMemory() // the loop tests e.err
		} else {
			e.step()
		}
	}
	if finisher, ok := s.Scheduler.(model.Finisher); ok && e.err == nil {
		e.broker.SetTime(e.now)
		e.heed(finisher.Finish(&e.broker.Grid))
	}
	if err := e.checkMemory(); err != nil {
		return nil, err
	}
	e.closeResult()
	e.sums = buffer.Zeroed(e.sums, len(e.sites))
	if err := check(e.jobs, s.Platform, &e.result, e.sums); err != nil {
		return nil, fmt.Errorf("self-check: %w", err)
	}
	return &e.result, nil
}

// step handles one round of an instant, in the order that the model fixes.
// Rounds repeat at the same time until nothing more is due.
func (e *Engine) step() {
	next := e.now
	if len(e.events) == 0 && len(e.deliveries) == 0 && len(e.touched) == 0 {
		next = minheap.Earlier(e.wakeUps.Least(), minheap.Earlier(e.submissions.next, e.nextRare))
	}
	e.arrived = e.arrived[:0]
	if e.network.Busy(next) {
		next, e.arrived = e.network.Advance(next, e.arrived)
	}
	if next > math.MaxFloat64 {
		if e.deferring {
			e.keepStep()
		} else {
			e.giveUp("nothing more will happen")
		}
		return
	}
	e.now = next
	if e.wakeUps.Least() <= next {
		e.wakePolicies()
	}
	for _, message := range e.arrived {
		e.receive(message)
	}
	if e.nextRare <= e.now {
		e.handleRare()
	}
	if e.submissions.next <= e.now {
		e.submitDue()
	}
	if len(e.events) > 0 {
		e.decide()
	}
	if len(e.deliveries) > 0 {
		e.deliverAll()
	}
	for _, r := range e.touched {
		s := &e.sites[r]
		s.touched = false
		s.wakeUp = s.policy.Pass(e.now)
		if !e.deferring {
			e.wakeUps.Set(r, s.wakeUp)
		}
	}
	if e.setup.Refresh > 0 {
		e.outdate(e.touched...)
	}
	e.touched = e.touched[:0]
}

func (e *Engine) handleRare() {
	e.applyChanges()
	e.noticeLosses()
	e.refresh()
	if e.timers.Least() <= e.now {
		e.emit(model.Timer, -1, -1)
	}
	for e.timers.Least() <= e.now {
		e.timers.Pop()
	}
	e.nextRare = min(e.changes.next.Time, e.changes.unnoticed.Least(), e.information.next, e.timers.Least())
}

func (e *Engine) emit(kind model.EventKind, job, resource int) {
	if e.wants&kind != 0 {
		e.events = append(e.events, model.Event{Kind: kind, Job: job, Resource: resource})
	}
}

func (e *Engine) decide() {
	// Decisions may cause events, which belong to the next call.
	events := e.events[:len(e.events):len(e.events)]
	if len(events) > burst {
		e.tasks.reserve(len(events))
		e.deliveries = slices.Grow(e.deliveries, len(events))
	}
	e.broker.SetTime(e.now)
	e.heed(e.scheduler.Decide(&e.broker.Grid, events))
	if later := e.events[len(events):]; len(later) > 0 {
		e.events = append(e.events[:0], later...)
	} else {
		e.events = e.events[:0]
	}
}

// burst is the number of events from which memory is best set aside at once.
const burst = 1024

// timedScheduler adds up the time that a scheduler takes to decide.
type timedScheduler struct {
	model.Scheduler
	clock func() time.Duration
	total *time.Duration
}

func (s timedScheduler) Decide(g *model.Grid, events []model.Event) error {
	start := s.clock()
	err := s.Scheduler.Decide(g, events)
	*s.total += s.clock() - start
	return err
}

// heed fails the run if the scheduler has erred.
func (e *Engine) heed(err error) {
	if err == nil {
		err = e.broker.Grid.Err()
	} else if illegal := e.broker.Grid.Err(); illegal != nil && !errors.Is(err, illegal) {
		err = illegal // the likely cause
	}
	if err != nil {
		e.fail(fmt.Errorf("scheduler at %v s: %w", e.simulatorTime(), err))
	}
}

// simulatorTime returns the present on the clock that users know, for messages.
func (e *Engine) simulatorTime() float64 { return e.setup.Epoch + e.now }

func (e *Engine) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Engine) touch(r int32) {
	if s := &e.sites[r]; !s.touched {
		s.touched = true
		e.touched = append(e.touched, r)
	}
}
