package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/cluster"
	"github.com/gridsweep/gridsweep/model/network"
)

// Engine simulates one run after another, reusing its memory. The zero value is ready.
type Engine struct {
	ctx    context.Context
	setup  *Setup
	result Result
	now    float64
	rounds int
	err    error

	// jobs is the true workload. state and place are as in model.View.
	jobs  *model.Workload
	state []model.State
	place []int32
	// oldestAttempt gives 1 + the oldest attempt at each sent job, and 0 for any other job.
	oldestAttempt []attempt.ID
	// unended counts the jobs without a final state, and sent those of them that are away from the broker.
	unended, sent int
	// copies counts the attempts beyond each sent job's first.
	copies       int
	submissions  submissions
	dependencies dependencies

	// common holds the attempts.
	common cluster.Common
	// deliveries are attempts that have all they need and reach their queue in this instant.
	deliveries []attempt.ID
	// released are attempts that ended early. Their numbers are freed only after the
	// round, since deliveries may still hold them.
	released []attempt.ID

	routes     model.Routes
	network    network.Network
	hasNetwork bool
	// arrived holds the owners of the transfers of this round.
	arrived []attempt.ID

	resources []resourceState
	// speed is as in model.View.
	speed []float64
	// wakeUps holds when each resource's cluster must next be woken, and woken those of this round.
	wakeUps minheap.Indexed
	woken   []int32
	// dirty lists the resources whose clusters need a pass in this round.
	dirty []int32
	// deferring says that the grid runs behind the clock.
	deferring   bool
	deferral    deferral
	idleWakeUps int
	// widest is the most cores of any resource.
	widest int
	// needsEstimates says that some policy reads them.
	needsEstimates bool
	// These say that some resource has nodes, that some policy may preempt, and that all are Isolated.
	hasNodes, mayPreempt, arePoliciesIsolated bool

	changes     changes
	information information
	// nextControlEvent is at most the time of the next timer, change, noticed loss or refresh.
	nextControlEvent float64

	broker broker
	// relay is nil unless the run has several brokers.
	relay     *Relay
	listeners listeners
	stalls    stallWatch
	// finishTimes is the memory for Schedule.Finish, when that differs from End.
	finishTimes []float64
	sums        []resourceSums
}

// resourceState is a resource at run time.
type resourceState struct {
	cluster cluster.Cluster
	sharing model.Sharing
	onNodes bool
	price   float64
	// receiveTime is its part of the result's. Only one resource's outputs are always sent in order of time.
	receiveTime float64
	// wakeUp is what the cluster's last pass returned.
	wakeUp    float64
	up, dirty bool
	// isOut says that it has an outage of its own. It is also down while a master above it is out.
	isOut bool
	// announced says that the resource is down and has said so.
	announced bool
	mayStarve bool
	// staging lists the attempts that hold data for it, on a grid that changes.
	staging  attempt.List
	downtime downtime
	// localCores and localWork are what its local jobs need, and localEnds counts those
	// that have ended since the last search for a starved job.
	localCores int
	localWork  float64
	localEnds  int
}

// Run simulates a run that has been started to its end, and checks the schedule.
func (e *Engine) Run(scheduler model.Scheduler) (*Result, error) {
	for events := e.Next(); events != nil; events = e.Next() {
		e.CheckScheduler(scheduler.Decide(e.Grid(), events))
	}
	if finisher, ok := scheduler.(model.Finisher); ok && e.err == nil {
		e.CheckScheduler(finisher.Finish(e.Grid()))
	}
	return e.Finish()
}

// Grid returns the scheduler's view of the run.
func (e *Engine) Grid() *model.Grid { return e.broker.Grid }

// Next goes on until the scheduler has something to decide, and returns what has
// happened. That is valid until the next call. It returns nil once the run has
// ended or failed.
func (e *Engine) Next() []model.Event {
	if e.broker.told > 0 {
		e.broker.dropToldEvents()
		e.endRound()
	}
	for e.err == nil && (e.unended > 0 || len(e.broker.events) > 0) {
		e.rounds++
		switch {
		case e.rounds%roundsPerInspection == 0:
			e.inspect()
		case !e.beginRound():
		case len(e.broker.events) > 0:
			return e.tellEvents()
		default:
			e.endRound()
		}
	}
	e.setup.Now = e.now
	return nil
}

// Finish checks the schedule of a run for which Next has returned nil.
func (e *Engine) Finish() (*Result, error) {
	if err := e.checkMemory(); err != nil {
		return nil, err
	}
	e.closeResult()
	e.sums = buffer.Zeroed(e.sums, len(e.resources))
	if err := check(e.jobs, e.setup.Platform, &e.result, e.sums); err != nil {
		return nil, fmt.Errorf("self-check: %w", err)
	}
	return &e.result, nil
}

// inspect fails a run that is interrupted, stalled or past a limit.
func (e *Engine) inspect() {
	if err := e.ctx.Err(); err != nil {
		e.fail(err)
		return
	}
	e.stalls.inspect(e)
	e.checkEvents()
	if !e.deferring { // or else only submissions take more, and they check
		_ = e.checkMemory() // the loop tests e.err
	}
}

// beginRound moves the clock, and handles all that comes before the scheduler.
// It reports false if nothing is due, ever.
func (e *Engine) beginRound() bool {
	if e.deferring { // so a submission is to come, and nothing else
		e.now = e.submissions.next
		e.submitDue()
		return true
	}
	next := e.now
	if len(e.broker.events) == 0 && len(e.deliveries) == 0 && len(e.dirty) == 0 {
		next = minheap.Earlier(e.wakeUps.Least(), minheap.Earlier(e.submissions.next, e.nextControlEvent))
	}
	if !e.advance(next) {
		e.giveUp("nothing more will happen")
		return false
	}
	if e.nextControlEvent <= e.now {
		e.handleControlEvents()
	}
	if e.submissions.next <= e.now {
		e.submitDue()
	}
	return true
}

// advance moves the clock to a time, or to an arrival before it, and handles the attempts that stop
// and the transfers that arrive then. It reports false if that is never.
func (e *Engine) advance(next float64) bool {
	e.arrived = e.arrived[:0]
	if e.network.Busy(next) {
		next, e.arrived = e.network.Advance(next, e.arrived)
	}
	if next > math.MaxFloat64 {
		return false
	}
	e.now = next
	if e.wakeUps.Least() <= e.now {
		e.wakeClusters()
	}
	for _, owner := range e.arrived {
		if owner < 0 {
			e.emit(Arrived, int(messageOwnedBy(owner)), -1)
		} else {
			e.receive(owner)
		}
	}
	return true
}

// endRound handles all that comes after the scheduler.
func (e *Engine) endRound() {
	if e.deferring {
		e.listLaunched()
		return
	}
	if len(e.deliveries) > 0 {
		e.deliverAll()
	}
	if len(e.released) > 0 {
		e.freeReleased()
	}
	for _, r := range e.dirty {
		s := &e.resources[r]
		s.dirty = false
		s.wakeUp = s.cluster.Pass(e.now)
		e.wakeUps.Set(r, s.wakeUp)
	}
	if e.setup.Refresh > 0 {
		e.outdate(e.dirty...)
	}
	e.dirty = e.dirty[:0]
	if e.hasTransitions() {
		e.collectStopped()
	}
}

func (e *Engine) wakeClusters() {
	e.woken = e.wakeUps.AppendFirst(e.woken[:0])
	for _, r := range e.woken {
		e.resources[r].cluster.Wake(e.now)
		e.markDirty(r)
	}
	e.collectStopped()
}

func (e *Engine) markDirty(r int32) {
	if s := &e.resources[r]; !s.dirty {
		s.dirty = true
		e.dirty = append(e.dirty, r)
	}
}

func (e *Engine) handleControlEvents() {
	e.applyChanges()
	e.noticeLosses()
	e.refresh()
	timers := &e.broker.timers
	if timers.Least() <= e.now {
		e.emit(model.Timer, -1, -1)
	}
	for timers.Least() <= e.now {
		timers.Pop()
	}
	e.nextControlEvent = min(e.changes.next.Time, e.changes.unnoticed.Least(), e.information.next, timers.Least())
}

// emit adds an event for the scheduler, if it wants that kind.
func (e *Engine) emit(kind model.EventKind, job, resource int) {
	if b := &e.broker; b.wants&kind != 0 {
		b.events = append(b.events, model.Event{Kind: kind, Job: job, Resource: resource})
	}
}

// manyEvents is the number from which memory is best set aside at once.
const manyEvents = 1024

// tellEvents returns the events so far. Those that decisions cause belong to the next round.
func (e *Engine) tellEvents() []model.Event {
	b := &e.broker
	b.told = len(b.events)
	if b.told > manyEvents {
		e.common.Attempts.Reserve(b.told)
		e.deliveries = slices.Grow(e.deliveries, b.told)
	}
	e.setup.Now = e.now
	e.stalls.lastDecision = e.now
	if e.relay != nil { // or a report that is due now would show the other brokers what is about to be sent
		e.information.last = e.now
	}
	return slices.Clip(b.events)
}

// CheckScheduler fails the run if the scheduler has returned an error or done something illegal.
func (e *Engine) CheckScheduler(err error) {
	if err != nil || e.broker.Grid.Err() != nil {
		e.failScheduler(err)
	}
}

func (e *Engine) failScheduler(err error) {
	if illegal := e.broker.Grid.Err(); illegal != nil && !errors.Is(err, illegal) {
		err = illegal // the likely cause of any other
	}
	e.fail(fmt.Errorf("scheduler at %v s: %w", e.simulatorTime(), err))
}

// simulatorTime returns the present on the clock that users know.
func (e *Engine) simulatorTime() float64 { return e.setup.Epoch + e.now }

func (e *Engine) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Engine) attempt(id attempt.ID) *attempt.Attempt { return e.common.Attempts.At(id) }

// extras returns an attempt's extras, to be read only.
func (e *Engine) extras(a *attempt.Attempt) *attempt.Extras { return e.common.Attempts.Extras(a) }

// jobsOf returns an attempt's job, or its bundle's.
func (e *Engine) jobsOf(a *attempt.Attempt) []int32 { return e.common.Attempts.Jobs(a) }

func (e *Engine) resourceName(r int) string { return e.setup.Platform.Resources[r].Name }
