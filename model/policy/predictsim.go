package policy

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/policy/prediction"
)

func predictsimType() model.PolicyType {
	return model.PolicyType{
		Name: model.Predictsim,
		Help: "EASY as in the simulator of Gaussier et al. (SC15), with its quirks, to regenerate their results. " +
			"For anything else, use easy.",
		Params: append([]param.Param{backfillOrderParam()}, predictionParams()...),
		Traits: func(p param.Values) model.PolicyTraits {
			return model.PolicyTraits{
				NeverPreempts: true, NeverStarves: true, Isolated: true,
				BytesPerJob: bytesPerBackfilled + predictionBytes(p),
			}
		},
		New: func(p param.Values) model.Policy {
			s := &predictsim{predicting: predictingAsPredictsim(p, nil)}
			s.skipsPasses = ruleNamed(p.String(BackfillOrderKey)) == byArrival
			s.starts.Predictor, s.view.predictor = s.view.predictor, &s.starts
			return s
		},
		// That simulator has no nodes, and so no order of events for them.
		NewOnNodes: func(p param.Values) model.Policy { return predictingAsPredictsim(p, &headRoom{}) },
	}
}

// predictingAsPredictsim has the quirks of that simulator's predictions.
func predictingAsPredictsim(p param.Values, room *headRoom) *predicting {
	quirky := newPredicting(&easy{room: room, backfillOrder: backfillOrderOf(p)}, p)
	if p.String(CorrectionKey) == prediction.Doubling { // even past the request
		quirky.correction = func(j *prediction.Job) float64 { return 2 * j.Predicted }
	}
	if learner, learns := quirky.view.predictor.(*prediction.Learner); learns {
		// A reversed test gives it the ages of the user's latest jobs, where their run times were meant.
		learner.Recall = func(earlier prediction.Finished, now float64) float64 { return now - earlier.Submit }
		learner.Third, learner.Count = 0.33, 2
	}
	return quirky
}

// predictsim is EASY in the order of events of github.com/jad-darrous/predictsim. Within an instant:
//
//  1. Corrections come first, then arrivals, then departures in order of start.
//  2. A pass follows each arrival and each departure.
//  3. An attempt that ends just when it was predicted to has freed its cores from the first.
//  4. When backfilling by arrival, no pass follows an arrival that is wider than the free cores.
//  5. The predictor hears of starts last.
//
// The cluster has told of all the instant's events by the time of Schedule, which replays them.
type predictsim struct {
	*predicting
	lagging     laggingCluster
	starts      lateStarts
	skipsPasses bool

	arrivals   []ranked
	departures []departure
	// owesPass says that a waiting attempt has been cancelled.
	owesPass bool
}

// departure is a running attempt that has left. Its ID may be another's already.
type departure struct {
	job *prediction.Job
	// end is its entry among easy's expected ends.
	end                     release
	hasFinished, holdsCores bool
}

// laggingCluster is a cluster as it stands part of the way through an instant.
type laggingCluster struct {
	model.Cluster
	// held counts the cores of departures that are yet to be replayed.
	held int32
	// firstUnseen is the Sequence of the first arrival that is.
	firstUnseen uint32
}

func (l *laggingCluster) FreeCores() int32 { return l.Cluster.FreeCores() - l.held }

func (l *laggingCluster) Fits(id model.AttemptID) bool {
	if id == model.NoAttempt {
		return false
	}
	a := l.Attempt(id)
	return a.Sequence < l.firstUnseen && a.Demand.Cores <= l.FreeCores()
}

// lateStarts keeps starts from a predictor until it is flushed.
type lateStarts struct {
	prediction.Predictor
	jobs []*prediction.Job
}

func (l *lateStarts) Started(j *prediction.Job) { l.jobs = append(l.jobs, j) }

func (l *lateStarts) flush() {
	for _, j := range l.jobs {
		l.Predictor.Started(j)
	}
	l.jobs = l.jobs[:0]
}

func (p *predictsim) Queued(c model.Cluster, id model.AttemptID) {
	p.arrivals = append(p.arrivals, ranked{Tie: c.Attempt(id).Sequence, Value: id})
}

func (p *predictsim) Left(c model.Cluster, id model.AttemptID) {
	switch j := p.view.jobs[id]; {
	case j == nil: // it came in this instant
	case math.IsNaN(j.Start):
		p.predicting.Left(c, id)
		p.owesPass = true
	default:
		end := expectedEnd(p.viewOf(c).Attempt(id))
		p.departures = append(p.departures, departure{job: j, end: end, hasFinished: c.HasFinished(id)})
		delete(p.view.jobs, id)
	}
}

func (p *predictsim) Down(c model.Cluster) []model.AttemptID {
	for _, d := range p.departures {
		p.view.predictor.Left(d.job, c.Now(), d.hasFinished)
	}
	p.admitAll(c)
	p.departures, p.owesPass = p.departures[:0], false
	return p.predicting.Down(c)
}

// admitAll queues the instant's arrivals with no pass.
func (p *predictsim) admitAll(c model.Cluster) {
	for _, item := range p.arrivals {
		if isCurrent(c, item) {
			p.predicting.Queued(c, item.Value)
		}
	}
	p.arrivals = p.arrivals[:0]
}

func (p *predictsim) Schedule(c model.Cluster) {
	if c.AwaitsEnd() {
		return
	}
	p.lagging = laggingCluster{Cluster: c}
	v := p.viewOf(&p.lagging)
	p.correct(v)
	for i := range p.departures {
		p.holdCores(&p.departures[i], c.Now())
	}
	for _, item := range p.arrivals {
		if !isCurrent(c, item) {
			continue
		}
		p.lagging.firstUnseen = item.Tie + 1
		p.predicting.Queued(&p.lagging, item.Value)
		if !p.skipsPasses || p.lagging.Fits(item.Value) {
			p.easy.Schedule(v)
		}
	}
	p.lagging.firstUnseen = math.MaxUint32
	slices.SortFunc(p.departures, func(a, b departure) int { return cmp.Compare(a.end.Tie, b.end.Tie) })
	for _, d := range p.departures {
		if d.holdsCores {
			p.easy.expectedEnds.remove(d.end)
			p.lagging.held -= d.job.Cores
		}
		v.predictor.Left(d.job, c.Now(), d.hasFinished)
		p.easy.Schedule(v)
	}
	if p.owesPass {
		p.easy.Schedule(v)
	}
	p.starts.flush()
	p.arrivals, p.departures, p.owesPass = p.arrivals[:0], p.departures[:0], false
}

// holdCores makes the corrections that fell due before a departure, which then keeps its cores
// until its turn if it was predicted to end later.
func (p *predictsim) holdCores(d *departure, now float64) {
	if d.end.Key <= model.Padded(now) {
		p.easy.expectedEnds.remove(d.end)
		d.job.Correct(p.correction, math.Nextafter(now/model.Padded(1), -1))
		if d.end.Key = d.job.Start + d.job.Predicted; d.end.Key <= model.Padded(now) {
			return
		}
		p.easy.expectedEnds.add(d.end)
	}
	d.holdsCores = true
	p.lagging.held += d.job.Cores
}
