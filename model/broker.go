package model

import (
	"context"
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// Broker is the engine's side of a Grid. Schedulers have no use for it.
type Broker struct{ Grid Grid }

// View is all that a scheduler may know of a run.
type View struct {
	// Jobs has estimated lengths in place of the true ones.
	Jobs *Workload
	// Targets gives the resource for each name in Jobs.Target.
	Targets  []int32
	Features Feature
	Platform *Platform
	Network  Network
	Routes   *Routes
	Overhead float64
	// Up is kept current by the information service.
	Up []bool
	// LocalUsers says that resources also run jobs of their own.
	LocalUsers bool
	// Start is the first submit time. ClockOffset turns that, and the engine's other
	// times, into the scheduler's.
	Start, ClockOffset float64
	Clairvoyant        bool

	Seed       random.Seed
	MayDraw    bool
	Outputs    []param.Metric
	RecordJobs bool
}

// Launcher carries out a scheduler's decisions, once they are known to be legal.
type Launcher interface {
	Send(job, resource int)
	// Dispatch must not keep the order.
	Dispatch(o *Order)
	Reject(job int)
	WakeAt(time float64)
	NeedMemory(bytes float64) error
	Load(resource int) Load
	// Observe is called before anything that shows whether a sent job has ended.
	Observe()
}

// Order is a Dispatch with every term settled.
type Order struct {
	Jobs                         []int
	Resource                     int
	MI, InBytes, OutBytes, Price float64
	// UnsentBytes is how far the two sizes fall short of the jobs' own.
	UnsentBytes float64
	// After is a job, or -1.
	After int
}

// Reset starts a run, reusing the memory of the last.
func (b *Broker) Reset(ctx context.Context, view *View, launcher Launcher) {
	g := &b.Grid
	g.ctx = ctx
	g.view = *view
	g.launcher = launcher
	g.now = 0
	g.err = nil
	g.hidesJobs = !view.Clairvoyant
	g.readEarly.Store(0)
	jobs := view.Jobs.Jobs()
	g.state, g.place = buffer.Zeroed(g.state, jobs), buffer.Zeroed(g.place, jobs)
	for job := range g.place {
		g.place[job] = AtBroker
	}
	g.speed = buffer.Zeroed(g.speed, len(view.Platform.Resources))
	for r := range g.speed {
		if resource := g.Resource(r); resource.Cores > 0 {
			g.speed[r] = view.Jobs.Speed(resource)
		}
	}
	clear(g.streams)
	g.ledger.open = false
	g.notes = Notes{Run: buffer.Zeroed(g.notes.Run, len(view.Outputs)), Details: g.notes.Details[:0]}
	for i := range g.notes.Run {
		g.notes.Run[i] = math.NaN()
	}
}

// SetTime moves the scheduler's clock.
func (b *Broker) SetTime(now float64) { b.Grid.now = now }

// Time returns the time that was last set.
func (b *Broker) Time() float64 { return b.Grid.now }

// AllSubmitted says that no job is still to come.
func (b *Broker) AllSubmitted() { b.Grid.hidesJobs = false }

// States returns every job's state. The engine changes those at the broker in
// place, and those of sent jobs through Return.
func (b *Broker) States() []State { return b.Grid.state }

// Places returns the resource of every job that is sent or has run.
func (b *Broker) Places() []int32 { return b.Grid.place }

// Return records that a sent job is back at the broker, in a new state.
func (b *Broker) Return(job int, state State, now float64) {
	g := &b.Grid
	if g.ledger.open {
		g.now = now
		g.ledger.settle(job, state)
	}
	g.state[job] = state
	if !state.Ran() {
		g.place[job] = AtBroker
	}
}

// Notes returns the scheduler's own outputs.
func (b *Broker) Notes() *Notes { return &b.Grid.notes }
