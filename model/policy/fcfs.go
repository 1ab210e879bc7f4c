package policy

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func fcfsType() model.PolicyType {
	return model.PolicyType{
		Name:   model.FCFS,
		Help:   "Jobs start from the head of the queue until one does not fit.",
		Params: []param.Param{orderParam()},
		Traits: func(p param.Values) model.PolicyTraits { return traitsOfOrder(orderOf(p)) },
		New: func(p param.Values) model.Policy {
			if o := orderOf(p); o != byArrival {
				return &inOrder{orderedQueue{order: o}}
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
		New:    func(param.Values) model.Policy { return &inOrder{orderedQueue{order: shortestFirst}} },
	}
}

func traitsOfOrder(o order) model.PolicyTraits {
	if o == byArrival {
		return model.PolicyTraits{
			IgnoresEstimates: true, NeverPreempts: true, NeverStarves: true, StartsOnArrival: true,
		}
	}
	return model.PolicyTraits{IgnoresEstimates: !o.readsEstimates(), NeverPreempts: true, BytesPerJob: 80}
}

// firstCome starts attempts in order of arrival, until one does not fit.
type firstCome struct{}

func (firstCome) Schedule(c model.Cluster) { c.StartInOrder() }

// inOrder does the same in another order.
type inOrder struct{ queue orderedQueue }

func (p *inOrder) Schedule(c model.Cluster) {
	if c.AwaitsEnd() {
		return
	}
	for head := p.queue.head(c); c.Fits(head); head = p.queue.head(c) {
		c.Start(head)
	}
}

func (p *inOrder) Queued(c model.Cluster, id model.AttemptID) {
	p.queue.add(p.queue.order.place(id, c.Attempt(id)))
}

func (p *inOrder) Left(model.Cluster, model.AttemptID) {}

func (p *inOrder) Down(c model.Cluster) []model.AttemptID { return drain(c, &p.queue.heap, nil) }
