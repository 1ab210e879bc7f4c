package network

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// Deferred carries transfers between the broker and resources while nothing waits for them.
// It only lists them as they are sent, and later moves many at once, lane by lane. They arrive
// when they would have in step with the clock. Most meet no other, and then need no event at all.
type Deferred struct {
	network *Network
	// inbound and outbound have one lane, or one for each resource.
	inbound, outbound []lane
	// laneMask turns a resource into its lane.
	laneMask int32
	sorter   sorter
}

// lane holds the transfers that can slow each other.
type lane struct {
	listed  []listed
	sharing oneWay
	flows   int
	nextEnd float64
	// round counts the engine's earlier rounds at the time of the last step, and hasArrivals is of that step.
	round       int32
	hasArrivals bool
}

// oneWay is a sharer for the transfers of one lane.
type oneWay interface {
	add(now float64, resource int32, f flow) (key float64)
	next(now float64) float64
	finish(now float64, arrived []int32) []int32
}

// listed is a transfer that has not begun to flow.
type listed struct {
	// start is the end of its latency, and seconds how long it then flows by itself.
	sent, start, seconds, bytes float64
	resource                    int32
	owner                       model.AttemptID
}

// MayDefer reports whether the network's transfers can be deferred.
func (n *Network) MayDefer() bool { return !n.serial && !n.anyRoute && (!n.fair || !n.platform.Tree) }

// LeastDeferrable returns the fewest bytes that an input needs to move the clock, until a time. The round
// in which a smaller one arrives depends on all else that happens in its instant.
func (n *Network) LeastDeferrable(until float64) (bytes float64) {
	lastBit := until * 0x1p-52
	for r := range n.platform.Resources {
		switch path := n.routes.Path(model.AtBroker, r); {
		case path.Bandwidth <= math.MaxFloat64 && (n.fair || path.Latency < lastBit):
			bytes = max(bytes, lastBit*path.Bandwidth)
		case path.Latency > 0 && path.Latency < lastBit:
			return math.Inf(1)
		}
	}
	return bytes
}

// Reset takes over a network that has just been reset.
func (d *Deferred) Reset(n *Network) {
	d.network = n
	lanes := len(n.platform.Resources)
	d.laneMask = -1
	if n.fair {
		n.sharing = n.simplestSharer()
	}
	if n.sharing == &n.star {
		lanes, d.laneMask = 1, 0
	}
	d.inbound = slices.Grow(d.inbound[:0], lanes)[:lanes]
	d.outbound = slices.Grow(d.outbound[:0], lanes)[:lanes]
	for i := range lanes {
		var in, out oneWay
		switch n.sharing {
		case &n.star:
			in, out = &n.star.inbound, &n.star.outbound
		case &n.links:
			in, out = &n.links.routes[i], &n.links.routes[lanes+i]
		}
		d.inbound[i] = lane{listed: d.inbound[i].listed[:0], sharing: in, nextEnd: math.Inf(1)}
		d.outbound[i] = lane{listed: d.outbound[i].listed[:0], sharing: out, nextEnd: math.Inf(1)}
	}
}

// SendOut lists a transfer to a resource, and returns how long it would take by itself. Even one
// that takes no time is listed, so that it keeps its place among the others.
func (d *Deferred) SendOut(now float64, to int32, bytes float64, owner model.AttemptID) (alone float64) {
	path := d.network.routes.Path(model.AtBroker, int(to))
	d.list(&d.inbound[to&d.laneMask], now, path, to, bytes, owner)
	return path.Time(bytes)
}

// SendBack is SendOut from a resource, but lists nothing that takes no time.
func (d *Deferred) SendBack(now float64, from int32, bytes float64, owner model.AttemptID) (alone float64) {
	path := d.network.routes.Path(int(from), model.AtBroker)
	if alone = path.Time(bytes); alone > 0 {
		d.list(&d.outbound[from&d.laneMask], now, path, from, bytes, owner)
	}
	return alone
}

func (d *Deferred) list(l *lane, now float64, path model.Path, resource int32, bytes float64, owner model.AttemptID) {
	t := listed{sent: now, bytes: bytes, resource: resource, owner: owner}
	if d.network.fair && bytes > 0 {
		t.start, t.seconds = now+path.Latency, bytes/path.Bandwidth
	} else {
		t.start = now + path.Time(bytes)
	}
	l.listed = append(l.listed, t)
}

// MoveInputs appends to each resource's list its inputs that arrive before a time, in order.
func (d *Deferred) MoveInputs(before float64, arrivals [][]attempt.Arrival) {
	for i := range d.inbound {
		d.move(&d.inbound[i], false, before, arrivals)
	}
}

// MoveOutputs is MoveInputs for outputs. All that set off before that time must have been sent.
func (d *Deferred) MoveOutputs(before float64, arrivals [][]attempt.Arrival) {
	for i := range d.outbound {
		d.move(&d.outbound[i], true, before, arrivals)
	}
}

func (d *Deferred) move(l *lane, isOutbound bool, before float64, arrivals [][]attempt.Arrival) {
	l.listed = d.sorter.byStart(l.listed)
	waiting := l.listed
	for previous := -1.0; ; {
		now := l.nextEnd
		if len(waiting) > 0 {
			now = minheap.Earlier(now, waiting[0].start)
		}
		if now >= before {
			break
		}
		if now > previous {
			previous, l.round = now, 0
			if l.flows == 0 {
				t := &waiting[0]
				if end := now + t.seconds; end < before && (len(waiting) == 1 || end < waiting[1].start) {
					t.arrive(end, arrivals)
					waiting = waiting[1:]
					continue
				}
			}
		} else if l.hasArrivals || l.nextEnd > now { // a round lasts until something arrives
			l.endRound(now, waiting, arrivals)
		}
		waiting = d.step(l, isOutbound, now, waiting, arrivals)
	}
	l.listed = append(l.listed[:0], waiting...)
}

// endRound delivers the inputs of no size, which are there in the first round, as soon as they are sent.
func (l *lane) endRound(now float64, waiting []listed, arrivals [][]attempt.Arrival) {
	for i := 0; l.round == 0 && i < len(waiting) && waiting[i].start <= now; i++ {
		if waiting[i].seconds == 0 {
			waiting[i].arrive(now, arrivals)
		}
	}
	l.round++
}

// step does what one pass of Network.Advance does, and returns the transfers that still wait.
func (d *Deferred) step(
	l *lane, isOutbound bool, now float64, waiting []listed, arrivals [][]attempt.Arrival,
) []listed {
	n := d.network
	if l.hasArrivals = l.nextEnd <= now; l.hasArrivals {
		n.finished = l.sharing.finish(now, n.finished[:0])
		for _, number := range n.finished {
			t := &n.transfers[number]
			resource := max(t.from, t.to)
			arrivals[resource] = append(arrivals[resource], attempt.Arrival{Time: now, ID: t.owner, Round: l.round})
			n.free(number)
		}
		l.flows -= len(n.finished)
	}
	// What is sent at this instant sets off a round after what was sent before.
	for len(waiting) > 0 && waiting[0].start <= now && (waiting[0].sent < now || l.round > 0) {
		w := &waiting[0]
		waiting = waiting[1:]
		if w.seconds > 0 {
			number, t := d.register(w, isOutbound)
			t.bytes = l.sharing.add(now, w.resource, flow{Key: w.bytes, Tie: t.sequence, Value: number})
			t.flowing = true
			l.flows++
		} else if l.round == 0 {
			w.arrive(now, arrivals)
			l.hasArrivals = true
		}
	}
	if l.sharing != nil {
		l.nextEnd = l.sharing.next(now)
	}
	return waiting
}

func (t *listed) arrive(time float64, arrivals [][]attempt.Arrival) {
	arrivals[t.resource] = append(arrivals[t.resource], attempt.Arrival{Time: time, ID: t.owner})
}

// register gives a listed transfer its number.
func (d *Deferred) register(w *listed, isOutbound bool) (number int32, t *transfer) {
	number = d.network.newTransfer(w.owner)
	t = &d.network.transfers[number]
	t.bytes = w.bytes
	t.from, t.to = model.AtBroker, w.resource
	if isOutbound {
		t.from, t.to = t.to, t.from
	}
	return number, t
}

// Resume gives the network the transfers that are left after moving all up to now, and yields their numbers.
func (d *Deferred) Resume(now float64, yield func(owner model.AttemptID, number int32)) {
	n := d.network
	for i := range d.inbound {
		d.resume(d.inbound[i].listed, false)
		d.resume(d.outbound[i].listed, true)
	}
	if n.sharing == &n.links {
		for at := range n.links.routes {
			n.links.ends.Set(int32(at), n.links.routes[at].next(now))
		}
	}
	if n.sharing != nil {
		n.nextShare = n.sharing.next(now)
	}
	n.findNext()
	for number := range n.transfers {
		if owner := n.transfers[number].owner; owner != noOwner {
			yield(owner, int32(number))
		}
	}
}

func (d *Deferred) resume(transfers []listed, isOutbound bool) {
	for i := range transfers {
		w := &transfers[i]
		if number, t := d.register(w, isOutbound); w.seconds == 0 {
			d.network.arriveAt(w.start, number)
		} else {
			d.network.latent.Push(minheap.Item[int32]{Key: w.start, Tie: t.sequence, Value: number})
		}
	}
}
