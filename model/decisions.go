package model

import (
	"fmt"
	"math"
)

// Dispatch is one message to a resource. Only Jobs and Resource are required.
type Dispatch struct {
	// Jobs is one job, or a bundle of ready one-core jobs, which run one after
	// another on one core and return together. The grid copies the list.
	Jobs     []int
	Resource int
	// MI is a bundle's length as the scheduler added it up. It only settles the
	// rounding: where it is not the jobs' true sum, the true sum is used.
	MI float64
	// InBytes and OutBytes replace the sums of the jobs' sizes.
	InBytes, OutBytes *float64
	// Price per core-second replaces the resource's.
	Price *float64
	// After is a job, sent earlier to the same resource, that must stop
	// computing before this one is queued. A chain of these keeps a plan's order
	// on a core. A job can be followed by only one other.
	After *int
}

// Send sends one job to a resource. A job sent before it is ready waits there
// for its parents' data, without holding a core.
func (g *Grid) Send(job, resource int) {
	if !g.claim(job, resource) {
		return
	}
	if g.ledger.open {
		g.ledger.bookJob(job, resource)
	}
	g.launcher.Send(job, resource)
}

// Dispatch sends a bundle, or one job on terms of its own.
func (g *Grid) Dispatch(d Dispatch) {
	if len(d.Jobs) == 0 {
		g.fail("it dispatched no jobs")
		return
	}
	o := &g.order
	*o = Order{Jobs: append(o.Jobs[:0], d.Jobs...), Resource: d.Resource, MI: d.MI, After: -1}
	for _, job := range d.Jobs {
		if len(d.Jobs) > 1 && g.isJob(job) && (g.state[job] == Blocked || g.state[job] == Waiting && g.Cores(job) > 1) {
			g.fail("it bundled job %s, which is not a ready one-core job", g.view.Jobs.ID(job))
		}
		if !g.claim(job, d.Resource) {
			return
		}
		o.InBytes += g.InBytes(job)
		o.OutBytes += g.OutBytes(job)
	}
	inBytes := g.term("input size", d.InBytes, o.InBytes)
	outBytes := g.term("output size", d.OutBytes, o.OutBytes)
	o.UnsentBytes = shortfall(inBytes, o.InBytes) + shortfall(outBytes, o.OutBytes)
	o.InBytes, o.OutBytes = inBytes, outBytes
	o.Price = g.term("price", d.Price, g.Resource(d.Resource).Price)
	if d.After != nil && g.isJob(*d.After) && !g.State(*d.After).Ended() {
		o.After = *d.After
		if g.Place(o.After) != d.Resource || o.After == d.Jobs[0] {
			g.fail("it put job %s after job %s, which was not sent to %s before",
				g.view.Jobs.ID(d.Jobs[0]), g.view.Jobs.ID(o.After), g.Resource(d.Resource).Name)
		}
	}
	if g.err != nil {
		return
	}
	if g.ledger.open {
		g.ledger.book(o.Jobs, o.Resource, o.InBytes, o.OutBytes)
	}
	g.launcher.Dispatch(o)
}

// Reject refuses a job that is at the broker. Jobs that depend on it fail.
func (g *Grid) Reject(job int) {
	if g.holds(job, "rejected") {
		g.launcher.Reject(job)
	}
}

// WakeAt asks for a Timer event at a time that is not past.
func (g *Grid) WakeAt(time float64) {
	if !(time >= g.Now()) || math.IsInf(time, 1) {
		g.fail("it asked to be woken at %v", time)
		return
	}
	offset := g.view.ClockOffset
	at := max(time-offset, g.now) // which also turns -0 into 0
	for at+offset < time {        // by rounding; the scheduler would find itself woken early
		at = math.Nextafter(at, math.Inf(1))
	}
	g.launcher.WakeAt(at)
}

// claim marks a job as sent if that is legal.
func (g *Grid) claim(job, resource int) bool {
	g.claims++
	if g.claims%64 == 0 {
		g.StopIfInterrupted()
	}
	if uint(job) >= uint(len(g.state)) || g.state[job] != Waiting && g.state[job] != Blocked ||
		uint(resource) >= uint(g.Resources()) || !g.Fits(job, resource) {
		g.refuse(job, resource)
		return false
	}
	g.state[job], g.place[job] = Sent, int32(resource)
	return true
}

func (g *Grid) refuse(job, resource int) {
	switch {
	case !g.holds(job, "sent"):
	case resource < 0 || resource >= g.Resources():
		g.fail("it sent job %s to resource %d, but resources are numbered 0 to %d", g.view.Jobs.ID(job), resource, g.Resources()-1)
	default:
		g.fail("it sent job %s to %s, which lacks the cores, architecture or OS for it", g.view.Jobs.ID(job), g.Resource(resource).Name)
	}
}

func (g *Grid) holds(job int, verb string) bool {
	if !g.isJob(job) {
		return false
	}
	if state := g.state[job]; state != Waiting && state != Blocked {
		g.fail("it %s job %s, which is %s and so not at the broker", verb, g.view.Jobs.ID(job), state)
		return false
	}
	return true
}

func (g *Grid) isJob(job int) bool {
	if job < 0 || job >= len(g.state) {
		g.fail("it named job %d, but jobs are numbered 0 to %d", job, len(g.state)-1)
		return false
	}
	return true
}

// term returns a value that a dispatch may replace.
func (g *Grid) term(name string, given *float64, usual float64) float64 {
	if given == nil {
		return usual
	}
	if !(*given >= 0) || math.IsInf(*given, 1) {
		g.fail("it gave a dispatch the %s %v", name, *given)
	}
	return *given
}

// shortfall ignores the rounding of a scheduler that adds up the same sizes in another order.
func shortfall(given, usual float64) float64 {
	if given >= usual*(1-1e-12) {
		return 0
	}
	return usual - given
}

// Err returns the first illegal decision or question, or nil.
func (g *Grid) Err() error {
	if job := g.readEarly.Load(); job > 0 && g.err == nil {
		g.err = fmt.Errorf("it read job number %d before it was submitted, but its type does not set Clairvoyant", job-1)
	}
	return g.err
}

func (g *Grid) fail(format string, args ...any) {
	if g.err == nil {
		g.err = fmt.Errorf("illegal decision: "+format, args...)
	}
}
