package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

func easyType() model.PolicyType {
	return model.PolicyType{
		Name: model.EASY,
		Help: "EASY backfilling: the first job that does not fit gets a reservation, " +
			"and later jobs start if by their estimates they do not delay it.",
		Params: append([]param.Param{orderParam(), scoreParam(), backfillOrderParam()}, predictionParams()...),
		Traits: func(p param.Values) model.PolicyTraits {
			traits := backfillingTraits(p)
			if predicts(p) {
				traits.BytesPerJob += predictionBytes(p)
			}
			return traits
		},
		New:        func(p param.Values) model.Policy { return newEASY(p, nil) },
		NewOnNodes: func(p param.Values) model.Policy { return newEASY(p, &headRoom{}) },
	}
}

const bytesPerBackfilled = 230

func backfillingTraits(p param.Values) model.PolicyTraits {
	return model.PolicyTraits{
		NeverPreempts: true, NeverStarves: keepsArrivalOrder(p), Isolated: true,
		BytesPerJob: bytesPerBackfilled + waitingBytes(p),
	}
}

// BackfillOrderKey selects the order in which jobs may pass the head of the queue.
const BackfillOrderKey = "platform.backfill_order"

func backfillOrderParam() param.Param {
	return param.Param{
		Key: "backfill_order", Type: param.String, Choices: orderNames()[:shortestFirst+1],
		Help: "Order in which EASY tries the jobs behind the head of the queue: by arrival, " +
			"or the shortest prediction first. Without it, the order of the queue.",
	}
}

// backfillOrderOf is nil in a run that has none.
func backfillOrderOf(p param.Values) *rule {
	if !p.Has(BackfillOrderKey) {
		return nil
	}
	return new(ruleNamed(p.String(BackfillOrderKey)))
}

func newEASY(p param.Values, room *headRoom) model.Policy {
	o := orderOf(p)
	plain := &easy{queue: orderedQueue{order: o}, backfillOrder: backfillOrderOf(p), room: room}
	withFormula(plain, o.rule)
	if predicts(p) {
		return newPredicting(plain, p)
	}
	return plain
}

// easy is EASY backfilling (Lifka, 1995). Attempts start from the head of the queue
// until one does not fit. That one gets a reservation, worked out afresh on each
// pass, and later attempts start if by their estimates they do not delay it.
type easy struct {
	queue orderedQueue
	// backfillOrder is nil if it is the order of the queue.
	backfillOrder *rule
	waiting       int
	// arrivals have come since the last pass, and are not in widths yet.
	arrivals []ranked
	widthIndex
	expectedEnds releases
	// room takes the place of expectedEnds on nodes, and is nil on a pool.
	room *headRoom
	// isOverdue is set by predictive on nodes, and tells which heads no attempt may pass once they are due.
	isOverdue func(id model.AttemptID, now float64) bool
}

func (p *easy) Schedule(c model.Cluster) {
	if p.waiting == 0 || c.AwaitsEnd() || p.queue.skipsPass(c) {
		return
	}
	if p.room != nil {
		p.scheduleOnNodes(c)
		return
	}
	if p.queue.changing != nil && p.waiting > len(p.arrivals) { // ranking costs more than seeing if any fits
		if p.indexArrivals(c); p.widths[0].cores > c.FreeCores() {
			return
		}
	}
	head := p.queue.head(c)
	for c.Fits(head) {
		p.start(c, head)
		head = p.queue.head(c)
	}
	p.indexArrivals(c)
	if p.waiting > 1 && p.widths[0].cores <= c.FreeCores() {
		p.backfill(c, head)
	}
}

// backfill starts what does not delay the head of the queue.
func (p *easy) backfill(c model.Cluster, head model.AttemptID) {
	now, reserved := c.Now(), p.expectedEnds.promiseTo(c, head)
	for {
		item, found := p.firstHarmless(now, c.FreeCores(), reserved)
		if !found {
			return
		}
		if p.confirms(c, item.Value) {
			a := p.start(c, item.Value)
			reserved.admit(a.Demand.Cores, now+a.Estimate)
		}
	}
}

func (p *easy) start(c model.Cluster, id model.AttemptID) model.Attempt {
	p.forget(c, id, c.Attempt(id))
	c.Start(id)
	started := c.Attempt(id)
	p.expectedEnds.add(expectedEnd(started))
	return started
}

func expectedEnd(a model.Attempt) release {
	return release{Key: a.Start + a.Estimate, Tie: a.Sequence, Value: a.Demand}
}

func (p *easy) Queued(c model.Cluster, id model.AttemptID) {
	p.arrivals = append(p.arrivals, p.queue.add(c, id))
	p.waiting++
}

func (p *easy) Left(c model.Cluster, id model.AttemptID) {
	if a := c.Attempt(id); math.IsNaN(a.Start) {
		p.forget(c, id, a)
	} else {
		p.removeEnd(c, id, a)
	}
	p.queue.left(id)
}

// addEnd and removeEnd follow when a running attempt is expected to end.
func (p *easy) addEnd(c model.Cluster, id model.AttemptID, a model.Attempt) {
	if p.room != nil {
		p.room.add(c, id)
	} else {
		p.expectedEnds.add(expectedEnd(a))
	}
}

func (p *easy) removeEnd(c model.Cluster, id model.AttemptID, a model.Attempt) {
	if p.room != nil {
		p.room.remove(c, id)
	} else {
		p.expectedEnds.remove(expectedEnd(a))
	}
}

func (p *easy) Down(c model.Cluster) []model.AttemptID {
	waiting := p.queue.empty(c)
	*p = easy{queue: p.queue, backfillOrder: p.backfillOrder, room: p.room, isOverdue: p.isOverdue}
	if p.room != nil {
		*p.room = headRoom{}
	}
	return waiting
}

// shapeOf is nil on a pool.
func (p *easy) shapeOf(c model.Cluster, id model.AttemptID) *nodes.Shape {
	if p.room == nil {
		return nil
	}
	return c.Shape(id)
}

func (p *easy) indexArrivals(c model.Cluster) {
	for _, item := range p.arrivals {
		a := c.Attempt(item.Value)
		if a.Sequence != item.Tie {
			continue
		}
		if p.queue.changing != nil || p.backfillOrder != nil { // its place is not the one that it arrived in
			item = p.place(c, item.Value, &a)
		}
		p.index(a.Demand.Cores, p.shapeOf(c, item.Value), item, a.Estimate)
	}
	p.arrivals = p.arrivals[:0]
}

// place returns where a waiting attempt stands in the backfill order.
func (p *easy) place(c model.Cluster, id model.AttemptID, a *model.Attempt) ranked {
	if p.backfillOrder != nil {
		return ranked{Key: p.backfillOrder.rank(a), Tie: a.Sequence, Value: id}
	}
	return p.queue.place(c, id, a)
}

// confirms is the queue's method of that name, for the backfill order.
func (p *easy) confirms(c model.Cluster, id model.AttemptID) bool {
	return p.backfillOrder != nil || p.queue.confirms(c, id)
}

func (p *easy) isIndexed(sequence uint32) bool {
	return len(p.arrivals) == 0 || sequence < p.arrivals[0].Tie
}

// reindex follows an attempt whose place has changed with time.
func (p *easy) reindex(c model.Cluster, from, to ranked) {
	if a := c.Attempt(to.Value); p.isIndexed(a.Sequence) {
		at, _ := p.findWidth(a.Demand.Cores, p.shapeOf(c, to.Value))
		p.widths[at].root = p.treaps.insert(p.treaps.remove(p.widths[at].root, from), to, a.Estimate)
	}
}

// forget takes an attempt that waits no more out of the count and the index.
func (p *easy) forget(c model.Cluster, id model.AttemptID, a model.Attempt) {
	p.waiting--
	if !p.isIndexed(a.Sequence) {
		if p.waiting == 0 {
			p.arrivals = p.arrivals[:0]
		}
		return
	}
	p.unindex(a.Demand.Cores, p.shapeOf(c, id), p.place(c, id, &a))
}
