package slurm

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

// requeueDelay is how long Slurm keeps a requeued job back, so that its old credential expires.
const requeueDelay = 121

type state uint8

const (
	arrived state = iota
	waiting
	running
	// preempted jobs come back as delayed ones, and wait again after the requeueDelay.
	preempted
	delayed
	gone
)

// job is an attempt as the controller knows it.
type job struct {
	// id is model.NoAttempt for a withdrawn job.
	id       model.AttemptID
	sequence uint32
	state    state
	// number breaks ties, as Slurm's job id does.
	number     int
	user       string
	shape      *nodes.Shape
	submission model.Submission
	// submitted orders it in the queue, and its age counts from eligible.
	submitted, eligible float64
	reservation         *namedReservation
	// array is nil unless it is a task of one.
	array *array
	// options has an entry for each partition that it may run in.
	options []option

	class *class
	// waitedBefore is its class's total when it joined.
	waitedBefore model.ByCause

	// These hold once it has started. The end is the expected one.
	chosen     *option
	placement  nodes.Placement
	releases   []nodes.Release
	start, end float64
	charge     accounts.Charge
}

// at returns the job's entry in a heap of times.
func (j *job) at(time float64) minheap.Item[model.AttemptID] {
	return minheap.Item[model.AttemptID]{Key: time, Tie: j.sequence, Value: j.id}
}

// array is what the tasks of a job array share.
type array struct {
	// throttle is how many may run at once, or 0.
	throttle, running int
	// tested counts the tasks that backfill has looked at and left waiting.
	tested count
}

// option is a job in one partition. The queue holds these.
type option struct {
	job *job
	*shapeFacts
	terms *accounts.Terms
	// capped is nil, or is the shape on as many nodes as it may have, for when the usual choice has more.
	capped *shapeFacts
	// limit is the time that it requests. If isDefaultLimit, the controller must enforce that.
	limit          float64
	isDefaultLimit bool
	// isQueued turns false for good, since a job that is queued again has new options.
	isQueued, mayPreempt bool
	// counts is for backfill.
	counts *[4]*count
	// precedence comes before all else in the queue's order.
	precedence                    int
	tier, priority, fixedPriority float64
}

// shapeFacts are worked out once for all the jobs of a shape.
type shapeFacts struct {
	shape *nodes.Shape
	// size is what it holds on the idle machine, and asked what counts for its priority at first.
	size  accounts.Size
	asked site.TRES
	// These ask for less, to tell what is lacking.
	withoutMemory, onlyCores *nodes.Shape
	hopeless                 hopeless
}

func (p *controller) factsOf(shape *nodes.Shape) *shapeFacts {
	for shape.ID >= len(p.shapes) {
		p.shapes = append(p.shapes, nil)
	}
	if p.shapes[shape.ID] != nil {
		return p.shapes[shape.ID]
	}
	shapes := p.cluster.Resource().Shapes
	facts := &shapeFacts{shape: shape, withoutMemory: shapes.Relaxed(shape, true)}
	facts.onlyCores = shapes.Relaxed(shape, false)
	p.placement, _ = p.idle.Place(shape, nil, p.placement[:0])
	facts.size = accounts.SizeOf(p.machine, p.placement)
	facts.asked = facts.size.All
	facts.asked.Cores, facts.asked.Nodes = 0, 0
	for part := shape; part != nil; part = part.With {
		facts.asked.Cores += float64(part.Request.Cores)
		facts.asked.Nodes += float64(max(part.Request.Nodes, 1))
	}
	p.shapes[shape.ID] = facts
	return facts
}
