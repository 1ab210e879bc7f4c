package slurm

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

// causes keeps account of why each job waits, moment by moment. Jobs that would always get
// the same answer form a class, so a long queue costs no more than its classes.
type causes struct {
	*controller
	classes map[classKey]*class
	// waiting lists the classes that have jobs.
	waiting []*class
	// fresh lists those that have yet to be assessed. turn is the memory for a sample, and turns counts those.
	fresh, turn []*class
	turns       int
	// isStale says that something has changed since they were assessed.
	isStale bool
	// easing counts the classes with a limit that the passing of time alone can lift.
	easing int
	barred nodes.Set
	idleCores
}

type classKey struct {
	// asked is the job's shape, and first that of its first option.
	asked, first *nodes.Shape
	reservation  *namedReservation
	// These are zero where they cannot matter.
	array *array
	terms *accounts.Terms
	limit float64
}

type class struct {
	key classKey
	// options are those of one of its jobs.
	options        []option
	jobs, position int
	// The cause has held since a time, and total is the seconds of each cause until then.
	cause model.Cause
	since float64
	total model.ByCause
}

func newCauses(p *controller) causes {
	return causes{
		controller: p, classes: map[classKey]*class{}, barred: p.machine.NewSet(), isStale: true,
		idleCores: newIdleCores(p),
	}
}

func (c *causes) join(j *job) {
	first := &j.options[0]
	key := classKey{asked: j.shape, first: first.shape, reservation: j.reservation}
	if first.terms.HasLimits() || len(j.options) > 1 {
		key.terms = first.terms
	}
	if first.terms.HasRunMinutes() || len(j.options) > 1 || len(c.calendar.reservations) > 0 {
		key.limit = first.limit
	}
	if j.array != nil && j.array.throttle > 0 {
		key.array = j.array
	}
	own := c.classes[key]
	if own == nil {
		sample := &job{reservation: j.reservation, array: key.array}
		own = &class{key: key, position: len(c.waiting), cause: model.NextPass, since: c.now}
		for _, o := range j.options {
			o.job = sample
			own.options = append(own.options, o)
		}
		c.classes[key] = own
		c.waiting, c.fresh = append(c.waiting, own), append(c.fresh, own)
		if own.mayEase() {
			c.easing++
		}
		c.isStale = true
	}
	own.jobs++
	own.settle(c.now)
	j.class, j.waitedBefore = own, own.total
}

func (own *class) mayEase() bool {
	return slices.ContainsFunc(own.options, func(o option) bool { return o.terms.HasRunMinutes() })
}

func (own *class) settle(now float64) {
	own.total[own.cause] += now - own.since
	own.since = now
}

func (c *causes) leave(j *job) {
	own := j.class
	own.settle(c.now)
	for cause, before := range j.waitedBefore {
		j.waitedBefore[cause] = own.total[cause] - before
	}
	if j.id != model.NoAttempt {
		c.cluster.NoteWait(j.id, &j.waitedBefore)
	}
	if own.jobs--; own.jobs == 0 {
		last := c.waiting[len(c.waiting)-1]
		c.waiting[own.position], last.position = last, own.position
		c.waiting = c.waiting[:len(c.waiting)-1]
		delete(c.classes, own.key)
		if own.mayEase() {
			c.easing--
		}
		c.isStale = true
	}
}

// noteRequeue accounts for a job's lost run, and the delay after it.
func (c *causes) noteRequeue(j *job) {
	c.cluster.NoteWait(j.id, &model.ByCause{model.Requeuing: c.now - j.start})
}

// mostClasses is how many are assessed after every change. More take turns, so that the time
// for a queue of unlike jobs does not grow with its square, and their causes are then a sample.
const mostClasses = 500

// assess finds the causes that hold from now on. After a pass, a job that has room has been passed over.
func (c *causes) assess(isAfterPass bool) {
	if !c.isStale && (!isAfterPass || !c.awaitsPass) {
		return
	}
	due := c.waiting
	c.isStale, c.awaitsPass = false, false
	switch {
	case len(due) <= mostClasses:
	case isAfterPass:
		due = c.nextTurn()
	default: // a cause will stand for long, so it must not be that of the moment before a pass
		c.awaitsPass = true
		c.assessIdle(c.sample())
		return
	}
	for _, own := range due {
		cause := c.causeOf(&own.options[0])
		for i := 1; i < len(own.options); i++ {
			if other := c.causeOf(&own.options[i]); nearness[other] > nearness[cause] {
				cause = other
			}
		}
		if cause == model.Priority && own.cause != model.Priority && !isAfterPass {
			cause, c.awaitsPass = model.NextPass, true
		}
		if cause != own.cause {
			own.settle(c.now)
			own.cause = cause
		}
	}
	c.fresh = c.fresh[:0]
	c.assessIdle(due)
}

// nextTurn returns the classes that have never been assessed, and the next sample.
func (c *causes) nextTurn() []*class {
	c.turns++
	c.turn = append(c.sample(), slices.DeleteFunc(c.fresh, func(own *class) bool { return own.jobs == 0 })...)
	return c.turn
}

// sample returns every so many classes. It is valid until the next call.
func (c *causes) sample() []*class {
	const size = mostClasses / 5
	stride := len(c.waiting) / size
	c.turn = c.turn[:0]
	for i := c.turns % stride; i < len(c.waiting); i += stride {
		c.turn = append(c.turn, c.waiting[i])
	}
	return c.turn
}

// nearness ranks the causes by how near a job is to starting. It decides among a job's partitions.
var nearness = [model.Causes]int{
	model.LackOfCores: 1, model.LackOfGPUs: 2, model.LackOfMemory: 3, model.NodeOutage: 4, model.Reservation: 5,
	model.Priority: 6,
}

// barredFor returns the nodes that the calendar keeps from a job now, or nil.
func (c *causes) barredFor(o *option) nodes.Set {
	if c.calendar.isEmpty() {
		return nil
	}
	clear(c.barred)
	c.calendar.addBarred(c.barred, o, c.now)
	return c.barred
}

func (c *causes) causeOf(o *option) model.Cause {
	if c.isOverLimit(o) {
		return model.UsageLimit
	}
	barred, closed := c.barredFor(o), c.calendar.closed
	switch {
	case c.free.Fits(o.shape, barred):
		return model.Priority
	case barred == nil:
	case c.free.Fits(o.shape, closed) || !c.idle.Fits(o.shape, barred) && c.idle.Fits(o.shape, closed):
		return model.Reservation
	case c.free.Fits(o.shape, nil) || !c.idle.Fits(o.shape, closed):
		return model.NodeOutage
	}
	switch {
	case !c.free.Fits(o.onlyCores, barred):
		return model.LackOfCores
	case c.free.Fits(o.withoutMemory, barred):
		return model.LackOfMemory
	}
	return model.LackOfGPUs
}
