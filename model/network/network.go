// Package network moves messages between the broker and resources, under the
// fair, serial and delay models.
package network

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// Network carries the messages of one run. Time never goes back between calls.
type Network struct {
	platform     *model.Platform
	routes       *model.Routes
	serial, fair bool
	peers        bool

	// timed holds the messages whose time of arrival is known.
	timed minheap.Heap[int32]
	sent  uint32
	// The serial model's two channels are free from these times.
	outgoingFree, incomingFree float64

	// Under the fair model a message is latent, then flows. latent points into flows.
	latent minheap.Heap[int32]
	flows  []flow
	unused []int32
	// sharing is nil until the first flow, which many runs never have.
	sharing   sharer
	nextShare float64
	links     links
	star      star
	mesh      mesh

	// next is at most the time of the next arrival or end of a latency.
	next float64
}

type flow struct {
	bytes        float64
	from, to, id int32
}

// sharer divides bandwidth among flows by max-min fairness.
type sharer interface {
	// add starts a flow, whose Key is its bytes.
	add(now float64, from, to int32, flow minheap.Item[int32])
	// next returns when the next flow ends, or infinity.
	next(now float64) float64
	// finish appends the flows that end at the time that next returned.
	finish(now float64, arrived []int32) []int32
}

// Reset starts a run. peers says that resources also send to each other.
func (n *Network) Reset(name string, p *model.Platform, routes *model.Routes, peers bool) {
	n.platform = p
	n.routes = routes
	n.serial = name == model.Serial
	n.fair = name == model.Fair
	n.peers = peers
	n.timed = n.timed[:0]
	n.latent = n.latent[:0]
	n.flows = n.flows[:0]
	n.unused = n.unused[:0]
	n.sent = 0
	n.outgoingFree = 0
	n.incomingFree = 0
	n.sharing = nil
	n.nextShare = math.Inf(1)
	n.next = math.Inf(1)
}

// simplestSharer returns the fastest sharer that can handle the platform.
func (n *Network) simplestSharer() sharer {
	switch {
	case n.peers || n.platform.Tree:
		return n.mesh.reset(n.routes)
	case math.IsInf(n.routes.BrokerLink().Bandwidth, 1):
		return n.links.reset(n.routes, len(n.platform.Resources))
	}
	return n.star.reset(n.routes, len(n.platform.Resources))
}

// Send starts a message and returns how long it would take by itself. If that is
// 0 nothing is sent, and the caller has it at once.
func (n *Network) Send(now float64, from, to int, bytes float64, id int32) (alone float64) {
	path := n.routes.Path(from, to)
	alone = path.Time(bytes)
	switch {
	case alone == 0:
	case n.fair && path.Bandwidth <= math.MaxFloat64:
		n.delay(now+path.Latency, flow{bytes: bytes, from: int32(from), to: int32(to), id: id})
	case n.serial:
		free := &n.incomingFree
		if from == model.AtBroker {
			free = &n.outgoingFree
		}
		*free = max(*free, now) + bytes/path.Bandwidth
		n.DeliverAt(*free+path.Latency, id)
	default:
		n.DeliverAt(now+alone, id)
	}
	return alone
}

// DeliverAt has a message arrive at a fixed time, using no link.
func (n *Network) DeliverAt(time float64, id int32) {
	n.sent++
	n.timed.Push(minheap.Item[int32]{Key: time, Tie: n.sent, Value: id})
	n.next = minheap.Earlier(n.next, time)
}

func (n *Network) delay(until float64, f flow) {
	slot := int32(len(n.flows))
	if last := len(n.unused) - 1; last >= 0 {
		slot, n.unused = n.unused[last], n.unused[:last]
		n.flows[slot] = f
	} else {
		n.flows = append(n.flows, f)
	}
	n.sent++
	n.latent.Push(minheap.Item[int32]{Key: until, Tie: n.sent, Value: slot})
	n.next = minheap.Earlier(n.next, until)
}

// Busy reports whether the network has anything to do by a time.
func (n *Network) Busy(until float64) bool { return n.next <= until }

// Advance moves to the first time at which messages arrive, and appends them. If
// none does by the time given, it stops there.
func (n *Network) Advance(until float64, arrived []int32) (now float64, _ []int32) {
	for ; n.next <= until && n.next <= math.MaxFloat64 && len(arrived) == 0; n.findNext() {
		now = n.next
		if n.timed.Least() <= now {
			arrived = n.appendTimed(now, arrived)
		}
		changed := n.nextShare <= now
		if changed {
			arrived = n.sharing.finish(now, arrived)
		}
		for ; n.latent.Least() <= now; changed = true {
			n.startFlow(now)
		}
		if changed {
			n.nextShare = n.sharing.next(now)
		}
	}
	if len(arrived) == 0 {
		now = until
	}
	return now, arrived
}

func (n *Network) findNext() {
	n.next = minheap.Earlier(n.nextShare, minheap.Earlier(n.timed.Least(), n.latent.Least()))
}

func (n *Network) appendTimed(now float64, arrived []int32) []int32 {
	for n.timed.Least() <= now {
		arrived = append(arrived, n.timed.Pop().Value)
	}
	return arrived
}

func (n *Network) startFlow(now float64) {
	if n.sharing == nil {
		n.sharing = n.simplestSharer()
	}
	item := n.latent.Pop()
	f := &n.flows[item.Value]
	n.unused = append(n.unused, item.Value)
	n.sharing.add(now, f.from, f.to, minheap.Item[int32]{Key: f.bytes, Tie: item.Tie, Value: f.id})
}
