package engine

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/cluster"
)

// listener follows attempts inside the engine, where it needs no AttemptEvent. It
// may write to the result, and changes nothing else.
type listener interface {
	listen(kind model.Transition, id attempt.ID)
}

// onCutShort comes just before the OnEnd of an attempt that gives no result, while that
// still has its Phase. It spares a listener the other ends.
const onCutShort = model.OnReturn + 1

// listeners holds those of each transition, so that a run pays only for what is listened to.
type listeners struct {
	of       [onCutShort + 1][]listener
	any      [onCutShort + 1]bool
	billing  billing
	recorder recorder
	nodes    nodeChecker
	power    powerMeter
	// event is the memory for what a model.Listener is told.
	event model.AttemptEvent
}

func (e *Engine) resetListeners() {
	l := &e.listeners
	for kind := range l.of {
		l.of[kind] = l.of[kind][:0]
		l.any[kind] = false
	}
	e.common.ReportsStarts = false
	e.common.Started = e.common.Started[:0]
	l.billing.engine = e
	e.subscribe(&l.billing, onCutShort)
	if e.result.Schedule.Cost != nil {
		e.subscribe(&l.billing, model.OnEnd)
	}
	l.recorder.reset(e)
	if e.setup.RecordJobs {
		e.subscribe(&l.recorder, model.OnDispatch, model.OnQueue, model.OnEnd)
	}
	if e.hasNodes {
		l.nodes.reset(e)
		e.subscribe(&l.nodes, model.OnStart, model.OnStop, onCutShort)
	}
	if e.setup.Platform.HasWatts {
		e.subscribe(&l.power, model.OnStart, model.OnStop, onCutShort)
	}
	if e.hasNodes || e.mayPreempt {
		e.subscribe(resultMarker{e}, model.OnEnd)
	}
	if e.broker.wants&model.Started != 0 {
		e.subscribe(startTeller{e}, model.OnStart)
	}
	for _, own := range e.setup.Listeners {
		e.listen(own, model.OnDispatch, model.OnQueue, model.OnStart, model.OnStop, model.OnEnd, model.OnReturn)
	}
}

func (e *Engine) subscribe(l listener, kinds ...model.Transition) {
	for _, kind := range kinds {
		e.listeners.of[kind] = append(e.listeners.of[kind], l)
		e.listeners.any[kind] = true
		e.common.ReportsStarts = e.listeners.any[model.OnStart]
	}
}

// listen subscribes a model.Listener, which must hear of everything in order of time.
func (e *Engine) listen(l model.Listener, kinds ...model.Transition) {
	e.stopDeferring()
	e.subscribe(&eventListener{e, l}, kinds...)
}

// notify is small enough to be inlined, so that a transition without listeners costs one test.
func (e *Engine) notify(kind model.Transition, id attempt.ID) {
	if e.listeners.any[kind] {
		e.notifyAll(kind, id)
	}
}

//go:noinline
func (e *Engine) notifyAll(kind model.Transition, id attempt.ID) {
	for _, l := range e.listeners.of[kind] {
		l.listen(kind, id)
	}
}

// eventListener adapts a model.Listener.
type eventListener struct {
	engine *Engine
	model.Listener
}

func (l *eventListener) listen(kind model.Transition, id attempt.ID) {
	l.engine.setup.Now = l.engine.now // which the ledger reads
	l.Listen(l.engine.describe(kind, id))
}

func (e *Engine) describe(kind model.Transition, id attempt.ID) *model.AttemptEvent {
	a, event := e.attempt(id), &e.listeners.event
	event.Kind = kind
	event.Time = e.simulatorTime()
	event.ID = id
	event.Resource = int(a.Resource)
	event.Demand = a.Demand
	event.IsCopy = e.extras(a).IsCopy
	if a.IsLocal() {
		event.Jobs = nil
		event.InBytes, event.OutBytes = 0, 0
	} else {
		event.Jobs = e.jobsOf(a)
		event.InBytes, event.OutBytes = e.sizes(a)
		if e.hasNodes { // what it asked for, so that a ledger takes off what it booked
			event.Demand = e.jobs.Demand(a.Job())
		}
	}
	event.Reason, event.CoreSeconds = 0, 0 // the true ones would tell the future
	if kind >= model.OnStop {
		event.Reason, event.CoreSeconds = a.Reason, a.CoreSeconds()
	}
	return event
}

// reportStarts tells the listeners of the attempts that clusters have started. One that
// has been cut short since is as if it had never started.
func (e *Engine) reportStarts() {
	for _, start := range e.common.Started {
		if e.attempt(start.ID).Sequence == start.Sequence {
			e.notify(model.OnStart, start.ID)
		}
	}
	e.common.Started = e.common.Started[:0]
}

// ranAtOnce reports whether an attempt has run to its end before its start was reported,
// as one of no length does in GridSim's time sharing.
func (e *Engine) ranAtOnce(id attempt.ID) bool {
	a := e.attempt(id)
	isItsStart := func(start cluster.Start) bool { return start.ID == id }
	return a.Phase == attempt.Stopped && a.Reason.EndsJob() && a.Start == e.now &&
		slices.ContainsFunc(e.common.Started, isItsStart)
}

// startTeller is the listener that gives a scheduler its Started events.
type startTeller struct{ engine *Engine }

func (t startTeller) listen(_ model.Transition, id attempt.ID) {
	e := t.engine
	if a := e.attempt(id); !a.IsLocal() {
		for _, job := range e.jobsOf(a) {
			e.emit(model.Started, int(job), int(a.Resource))
		}
	}
}

// resultMarker is the listener that notes preemptions, and what jobs held of nodes.
type resultMarker struct{ engine *Engine }

func (m resultMarker) listen(_ model.Transition, id attempt.ID) {
	e := m.engine
	a, s := e.attempt(id), &e.result.Schedule
	if a.Reason == model.Preempted && !a.IsLocal() {
		e.result.Preemptions += len(e.jobsOf(a))
	}
	if a.IsLocal() || !a.Reason.EndsJob() {
		return
	}
	if r := &e.resources[a.Resource]; r.onNodes && !r.sharing.ImitatesGridSim() {
		for _, share := range e.common.Placement(id) {
			e.result.GPUSeconds += float64(float64(share.GPUs) * (a.End - a.Start))
			e.result.ByteSeconds += float64(float64(share.Memory) * (a.End - a.Start))
		}
	}
	if a.Reason == model.Terminated {
		if s.Terminated == nil {
			s.Terminated = make([]bool, len(s.State))
		}
		s.Terminated[a.Job()] = true
	}
	if s.HeldCores != nil {
		for _, job := range e.jobsOf(a) {
			s.HeldCores[job] = a.Demand.Cores
		}
	}
}
