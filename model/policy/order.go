package policy

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// order says which waiting attempt comes first. Ties go by arrival.
type order uint8

// The orders, named by orderNames.
const (
	byArrival order = iota
	shortestFirst
	longestFirst
	narrowestFirst
	widestFirst
	smallestAreaFirst
)

func orderNames() []string {
	return []string{"arrival", "shortest", "longest", "narrowest", "widest", "smallest-area"}
}

func orderParam() param.Param {
	return param.Param{
		Key: "queue_order", Type: param.String, Default: orderNames()[byArrival], Choices: orderNames(),
		Help: "Order of the queue under fcfs, easy and conservative: " +
			"by arrival, estimate, cores, or estimate times cores.",
	}
}

// orderOf is by arrival in a run that has none.
func orderOf(p param.Values) order {
	return order(max(slices.Index(orderNames(), p.String("platform.queue_order")), 0))
}

func (o order) readsEstimates() bool {
	return o == shortestFirst || o == longestFirst || o == smallestAreaFirst
}

// ranked is a waiting attempt's place in an order: its rank, then its Sequence.
type ranked = minheap.Item[model.AttemptID]

func compareRanked(a, b ranked) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Tie, b.Tie))
}

func (o order) place(id model.AttemptID, a model.Attempt) ranked {
	return ranked{Key: o.rank(a), Tie: a.Sequence, Value: id}
}

func (o order) rank(a model.Attempt) float64 {
	switch o {
	case shortestFirst:
		return a.Estimate
	case longestFirst:
		return -a.Estimate
	case narrowestFirst:
		return float64(a.Demand.Cores)
	case widestFirst:
		return -float64(a.Demand.Cores)
	case smallestAreaFirst:
		return a.Estimate * float64(a.Demand.Cores)
	}
	return 0
}

// isCurrent reports whether an attempt has neither started nor left since the item was made.
func isCurrent(c model.Cluster, item ranked) bool { return c.Attempt(item.Value).Sequence == item.Tie }

// orderedQueue is a cluster's waiting attempts in an order.
type orderedQueue struct {
	order order
	// heap keeps the entries of attempts that have started or left until they are first.
	// It stays empty in the order of arrival, which the cluster keeps.
	heap minheap.Heap[model.AttemptID]
}

func (q *orderedQueue) add(item ranked) {
	if q.order != byArrival {
		q.heap.Push(item)
	}
}

// head returns the first waiting attempt, or model.NoAttempt.
func (q *orderedQueue) head(c model.Cluster) model.AttemptID {
	if q.order == byArrival {
		return c.Head()
	}
	for ; len(q.heap) > 0; q.heap.Pop() {
		if isCurrent(c, q.heap[0]) {
			return q.heap[0].Value
		}
	}
	return model.NoAttempt
}

// drain empties a heap onto the end of a list, leaving out what is not current.
func drain(c model.Cluster, heap *minheap.Heap[model.AttemptID], list []model.AttemptID) []model.AttemptID {
	for len(*heap) > 0 {
		if item := heap.Pop(); isCurrent(c, item) {
			list = append(list, item.Value)
		}
	}
	return list
}
