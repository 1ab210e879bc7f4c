package policy

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func fcfsType() model.PolicyType {
	return model.PolicyType{
		Name:   model.FCFS,
		Help:   "Jobs start from the head of the queue until one does not fit.",
		Params: []param.Param{orderParam(), scoreParam()},
		Traits: func(p param.Values) model.PolicyTraits {
			traits := traitsOfOrder(orderOf(p).rule)
			if p.Has(ScoreKey) {
				traits = traitsOfOrder(byRanking)
				traits.IgnoresEstimates = !ScoreNames(p, "estimate")
			}
			traits.BytesPerJob += waitingBytes(p)
			return traits
		},
		New: func(p param.Values) model.Policy {
			if o := orderOf(p); o.rule != byArrival {
				return withFormula(&inOrder{orderedQueue{order: o}}, o.rule)
			}
			return firstCome{}
		},
	}
}

func sjfType() model.PolicyType {
	return model.PolicyType{
		Name:   model.SJF,
		Help:   "Like fcfs, with the shortest estimate first.",
		Traits: func(param.Values) model.PolicyTraits { return traitsOfOrder(shortestFirst) },
		New:    func(param.Values) model.Policy { return &inOrder{orderedQueue{order: order{rule: shortestFirst}}} },
	}
}

func traitsOfOrder(r rule) model.PolicyTraits {
	if r == byArrival {
		return model.PolicyTraits{
			IgnoresEstimates: true, NeverPreempts: true, NeverStarves: true, Isolated: true,
			StartsOnArrival: true, StartsInOrder: true,
		}
	}
	return model.PolicyTraits{
		IgnoresEstimates: !r.readsEstimates(), NeverPreempts: true, Isolated: true, BytesPerJob: 80,
	}
}

// firstCome starts attempts in order of arrival, until one does not fit.
type firstCome struct{}

func (firstCome) Schedule(c model.Cluster) { c.StartInOrder() }

// inOrder does the same in another order.
type inOrder struct{ queue orderedQueue }

func (p *inOrder) Schedule(c model.Cluster) {
	if c.AwaitsEnd() || p.queue.skipsPass(c) {
		return
	}
	for head := p.queue.head(c); c.Fits(head); head = p.queue.head(c) {
		c.Start(head)
	}
}

func (p *inOrder) Queued(c model.Cluster, id model.AttemptID) { p.queue.add(c, id) }

func (p *inOrder) Left(_ model.Cluster, id model.AttemptID) { p.queue.left(id) }

func (p *inOrder) Down(c model.Cluster) []model.AttemptID { return p.queue.empty(c) }
