package policy

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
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
				return &inOrder{order: o}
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
		New:    func(param.Values) model.Policy { return &inOrder{order: shortestFirst} },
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

func (firstCome) Schedule(c model.Cluster) {
	for head := c.Head(); head != model.NoAttempt && c.Fits(head); head = c.Head() {
		c.Start(head)
	}
}

// inOrder does the same in another order.
type inOrder struct {
	order order
	// queue keeps the entries of cancelled attempts until they reach its head.
	queue minheap.Heap[model.AttemptID]
}

func (p *inOrder) Schedule(c model.Cluster) {
	if len(p.queue) == 0 || c.AwaitsEnd() {
		return
	}
	for len(p.queue) > 0 {
		if head := p.queue[0]; isCurrent(c, head) {
			if !c.Fits(head.Value) {
				return
			}
			c.Start(head.Value)
		}
		p.queue.Pop()
	}
}

func (p *inOrder) Queued(c model.Cluster, id model.AttemptID) {
	p.queue.Push(p.order.place(id, c.Attempt(id)))
}

func (p *inOrder) Left(model.Cluster, model.AttemptID) {}

func (p *inOrder) Down(c model.Cluster) []model.AttemptID { return drain(c, &p.queue, nil) }
