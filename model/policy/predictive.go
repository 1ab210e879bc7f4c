package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func predictiveType() model.PolicyType {
	return model.PolicyType{
		Name: model.Predictive,
		Help: "Backfilling by run times predicted from each user's 16 latest finished jobs. Short and narrow jobs " +
			"go first, and others gain as they wait. After 1 to 72 hours, by the site's backlog, the oldest job " +
			"gets a reservation. Its constants are fitted, on the KTH-SP2 log and generated traces.",
		Traits: func(param.Values) model.PolicyTraits {
			return model.PolicyTraits{NeverPreempts: true, NeverStarves: true, Isolated: true, BytesPerJob: 500}
		},
		New:        func(param.Values) model.Policy { return &predictive{queue: newKindQueue()} },
		NewOnNodes: func(param.Values) model.Policy { return newPredictiveOnNodes() },
	}
}

// predictive backfills around two reservations, which take no account of each other and last for one pass.
//
// The guard's is for the oldest overdue attempt. Others are judged against it by their requests, so
// that no wrong prediction can delay it. The leader's is for the first attempt in the order that does
// not fit. Those after it are judged against it by cautious predictions.
type predictive struct {
	queue        kindQueue
	expectedEnds releases
}

func (p *predictive) Schedule(c model.Cluster) {
	if c.AwaitsEnd() {
		return
	}
	p.queue.renew(c)
	for oldest := c.Head(); oldest != model.NoAttempt; oldest = c.Head() {
		k := p.queue.kindOf(c, oldest)
		if !p.queue.pace.isOverdue(k.members[0].arrival, c.Now()) {
			p.walk(c, model.NoAttempt)
			return
		}
		if !c.Fits(oldest) {
			p.walk(c, oldest)
			return
		}
		p.start(c, k)
	}
}

// walk goes through the order once, leaving out the guarded attempt, if there is one.
func (p *predictive) walk(c model.Cluster, guarded model.AttemptID) {
	if !p.queue.anyFits(c.FreeCores()) {
		return
	}
	now, guard, leader := c.Now(), p.expectedEnds.promiseTo(c, guarded), noPromise()
	if guarded != model.NoAttempt && isDue(guard.shadow, now) {
		return
	}
	for passed, hasLeader := beforeAll(), false; ; {
		next, found := p.queue.firstHarmless(c, &guard, &leader)
		if !found {
			return
		}
		if !hasLeader {
			if wide := p.queue.firstTooWide(c, passed, next, guarded); wide != model.NoAttempt {
				leader, hasLeader = p.expectedEnds.promiseTo(c, wide), true
				continue
			}
		}
		k := p.queue.kindOf(c, next.Value)
		guard.admit(k.cores, now+k.request)
		leader.admit(k.cores, now+k.cautious)
		p.start(c, k)
		passed = next
	}
}

// isDue reports whether a reservation waits only for attempts that have outrun their requests. Nothing
// may then pass an overdue attempt: each pass would count their cores as spare, and hand those out again.
func isDue(shadow, now float64) bool { return shadow <= model.Padded(now) }

// start starts the oldest attempt of a kind.
func (p *predictive) start(c model.Cluster, k *kind) {
	first := k.members[0]
	p.queue.remove(k, first.sequence)
	c.Start(first.id)
	p.expectedEnds.add(expectedEnd(c.Attempt(first.id)))
}

func (p *predictive) Queued(c model.Cluster, id model.AttemptID) { p.queue.add(c, id) }

func (p *predictive) Left(c model.Cluster, id model.AttemptID) {
	a := c.Attempt(id)
	if math.IsNaN(a.Start) {
		p.queue.remove(p.queue.kindOf(c, id), a.Sequence)
		return
	}
	p.expectedEnds.remove(expectedEnd(a))
	p.queue.learn(c, id)
}

// Down keeps what was learnt of the users.
func (p *predictive) Down(model.Cluster) []model.AttemptID {
	p.queue.clear()
	p.expectedEnds = nil
	return nil
}
