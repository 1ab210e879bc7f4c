package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

const (
	rlBackfillKey = "platform.rlscheduler.backfill"
	// TrueWaitKey mends the waiting time in the policy rlscheduler.
	TrueWaitKey = "platform.rlscheduler.true_wait"
	// rlRequestColumn is the attribute that holds a request below 0, which no estimate can.
	rlRequestColumn = "rlscheduler_request"
)

func rlSchedulerType() model.PolicyType {
	return model.PolicyType{
		Name: model.RLScheduler,
		Help: "The simulator in which the RLScheduler paper ran its rival policies, with its quirks: " +
			"the first job of the queue stays first until it starts, and its shadow time is worked out once. " +
			"It is for reproducing that paper.",
		Params: []param.Param{
			orderParam(),
			{
				Key: "rlscheduler.backfill", Type: param.Bool, Default: true,
				Help: "Starts later jobs, in order of arrival, if by their estimates they end before the shadow time.",
			},
			{
				Key: "rlscheduler.true_wait", Type: param.Bool, Default: false,
				Help: "Gives wfp3 and unicep the time that a job has waited. " +
					"That simulator gives them -1 minus its submit time, which reverses both.",
			},
		},
		Traits: func(p param.Values) model.PolicyTraits {
			return model.PolicyTraits{
				NeverPreempts: true, NeverStarves: orderOf(p).rule == byArrival, Isolated: true,
				BytesPerJob: bytesPerBackfilled + waitingBytes(p),
			}
		},
		New: newRLScheduler,
	}
}

func newRLScheduler(p param.Values) model.Policy {
	o := orderOf(p)
	var ordered model.Policy = &inOrder{orderedQueue{order: o}}
	if OrderReadsWait(p) {
		ordered = Ranked(ordered, &rlFormula{formula: newFormula(o.rule), trueWait: p.Bool(TrueWaitKey)})
	} else {
		ordered = withFormula(ordered, o.rule)
	}
	return &rlScheduler{queue: ordered.(*inOrder).queue, backfills: p.Bool(rlBackfillKey), chosen: model.NoAttempt}
}

// rlFormula is wfp3 or unicep as that simulator has them. It takes a job's wait to be its start less its
// submit time, and the start of a job that still waits is -1 on the log's clock. trueWait mends that alone.
type rlFormula struct {
	*formula
	trueWait bool
	// hasRequests says that the jobs have rlRequestColumn, once isReady.
	isReady, hasRequests bool
}

func (f *rlFormula) Changes() bool { return f.trueWait }

func (f *rlFormula) Rank(c model.Cluster, id model.AttemptID) float64 { return f.Floor(c, id, c.Now()) }

func (f *rlFormula) Floor(c model.Cluster, id model.AttemptID, until float64) float64 {
	if !f.isReady {
		isRequest := func(column model.Column) bool { return column.Name == rlRequestColumn }
		f.isReady, f.hasRequests = true, slices.ContainsFunc(c.Columns(), isRequest)
	}
	request := max(c.Attempt(id).Estimate, tiny)
	if f.hasRequests {
		// A job with neither a request nor a run time keeps a request of -1 there. Its score then rises as it waits.
		if logged, _ := c.Number(id, rlRequestColumn); logged < 0 {
			request, until = logged, c.Now()
		}
	}
	if !f.trueWait {
		until = -1 - c.Epoch()
	}
	return f.afterWait(until-f.submitTime(c, id), request, c.Attempt(id).Demand.Cores)
}

// rlScheduler repeats the simulator of Zhang, Dai, He, Bao and Xie (SC20). That takes one event at a
// time, and only while it can start nothing: of one instant, the arrivals and then the ends. So
// this policy holds events back, and decides by those that it has taken.
type rlScheduler struct {
	backfills bool
	// arrivals and ends have not been taken. unseenCores are those that the ends have freed.
	arrivals    []ranked
	ends        []release
	unseenCores int32

	queue        orderedQueue
	waiting      int
	candidates   rlCandidates
	expectedEnds releases
	// chosen starts next, whatever arrives. shadow is as of when it was chosen.
	chosen model.AttemptID
	shadow float64
}

func (p *rlScheduler) Schedule(c model.Cluster) {
	arrivals, ends := p.arrivals, p.ends
	for p.startWhatCan(c); len(p.arrivals)+len(p.ends) > 0; p.startWhatCan(c) {
		p.takeEvent(c)
	}
	p.arrivals, p.ends = arrivals[:0], ends[:0]
}

func (p *rlScheduler) takeEvent(c model.Cluster) {
	if len(p.arrivals) == 0 {
		p.expectedEnds.remove(p.ends[0])
		p.unseenCores -= p.ends[0].Value.Cores
		p.ends = p.ends[1:]
		return
	}
	if item := p.arrivals[0]; isCurrent(c, item) {
		p.queue.add(c, item.Value)
		if p.waiting++; p.backfills {
			p.candidates.add(c, item.Value)
		}
	}
	p.arrivals = p.arrivals[1:]
}

func (p *rlScheduler) freeCores(c model.Cluster) int32 { return c.FreeCores() - p.unseenCores }

func (p *rlScheduler) startWhatCan(c model.Cluster) {
	for p.waiting > 0 {
		isNew := p.chosen == model.NoAttempt
		if isNew {
			p.chosen = p.queue.head(c)
			p.candidates.sortTies(c, p.score)
		}
		lacking := c.Attempt(p.chosen).Demand.Cores - p.freeCores(c)
		if lacking <= 0 && c.Fits(p.chosen) {
			p.start(c, p.chosen)
			continue
		}
		if p.backfills && isNew {
			p.shadow, _ = p.expectedEnds.shadow(c.Now(), lacking)
		}
		if p.backfills && c.Now() < p.shadow {
			p.backfill(c)
		}
		return
	}
}

func (p *rlScheduler) score(c model.Cluster, id model.AttemptID) float64 {
	if p.queue.changing != nil {
		return p.queue.changing.ranking.Rank(c, id)
	}
	return p.queue.order.place(c, id).Key
}

// backfill starts the attempts that fit and should end strictly before the shadow time. No cores are spare.
func (p *rlScheduler) backfill(c model.Cluster) {
	reserved := promise{shadow: math.Nextafter(p.shadow, math.Inf(-1))}
	var misfits []model.AttemptID // enough cores are free for these, but not on the right nodes
	for {
		switch first, found := p.candidates.firstHarmless(c.Now(), p.freeCores(c), reserved); {
		case !found:
			for _, misfit := range misfits {
				p.candidates.insert(c, misfit)
			}
			return
		case c.Fits(first.Value):
			p.start(c, first.Value)
		default:
			p.candidates.remove(c, first.Value)
			misfits = append(misfits, first.Value)
		}
	}
}

func (p *rlScheduler) start(c model.Cluster, id model.AttemptID) {
	p.forget(c, id)
	c.Start(id)
	p.expectedEnds.add(expectedEnd(c.Attempt(id)))
}

// forget is for an attempt whose arrival has been taken, and that waits no more.
func (p *rlScheduler) forget(c model.Cluster, id model.AttemptID) {
	if p.waiting--; p.backfills {
		p.candidates.remove(c, id)
	}
	if id == p.chosen {
		p.chosen = model.NoAttempt
	}
}

func (p *rlScheduler) Queued(c model.Cluster, id model.AttemptID) {
	p.arrivals = append(p.arrivals, ranked{Tie: c.Attempt(id).Sequence, Value: id})
}

func (p *rlScheduler) Left(c model.Cluster, id model.AttemptID) {
	switch a := c.Attempt(id); {
	case !math.IsNaN(a.Start):
		p.ends = append(p.ends, expectedEnd(a))
		p.unseenCores += a.Demand.Cores
	case len(p.arrivals) == 0 || a.Sequence < p.arrivals[0].Tie:
		p.forget(c, id)
	}
	p.queue.left(id)
}

func (p *rlScheduler) Down(c model.Cluster) []model.AttemptID {
	waiting := p.queue.empty(c)
	*p = rlScheduler{backfills: p.backfills, queue: p.queue, chosen: model.NoAttempt}
	return waiting
}
