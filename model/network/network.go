// Package network moves messages between the broker and resources, under the
// fair, serial and delay models.
package network

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/minheap"
)

// Network carries the messages of one run. Time never goes back between calls.
type Network struct {
	serial bool
	routes *model.Routes
	// timed holds the messages whose next step has a fixed time: the end of their
	// latency under the fair model, and otherwise their arrival.
	timed    minheap.Heap
	messages []message
	unused   []int32
	sent     uint32

	// The serial model's two channels are free from these times.
	outgoingFree, incomingFree float64

	// sharing is nil unless the model is fair.
	sharing   sharer
	star      star
	mesh      mesh
	nextShare float64
}

type message struct {
	// bytes is what must still cross shared links after the fixed time.
	bytes        float64
	from, to, id int32
}

// sharer divides bandwidth among flows by max-min fairness.
type sharer interface {
	// add starts a flow; item.Key is its bytes.
	add(now float64, from, to int, item minheap.Item)
	// next returns when the next flow ends, or infinity.
	next(now float64) float64
	// finish appends the flows that end at the time that next returned.
	finish(now float64, arrived []int32) []int32
}

// Reset starts a run. peers says that resources also send to each other.
func (n *Network) Reset(name string, p *model.Platform, routes *model.Routes, peers bool) {
	n.serial, n.routes, n.sharing = name == model.Serial, routes, nil
	n.timed, n.messages, n.unused, n.sent = n.timed[:0], n.messages[:0], n.unused[:0], 0
	n.outgoingFree, n.incomingFree, n.nextShare = 0, 0, math.Inf(1)
	switch {
	case name != model.Fair:
	case peers || p.Tree:
		n.sharing = n.mesh.reset(routes)
	default:
		n.sharing = n.star.reset(routes, len(p.Resources))
	}
}

// Send starts a message and returns how long it would take by itself. If that is
// 0 nothing is sent, and the caller has it at once.
func (n *Network) Send(now float64, from, to int, bytes float64, id int32) (alone float64) {
	path := n.routes.Path(from, to)
	switch alone = path.Time(bytes); {
	case alone == 0:
	case n.serial:
		free := &n.incomingFree
		if from == model.AtBroker {
			free = &n.outgoingFree
		}
		*free = max(*free, now) + bytes/path.Bandwidth
		n.DeliverAt(*free+path.Latency, id)
	case n.sharing == nil || path.Bandwidth > math.MaxFloat64:
		n.DeliverAt(now+alone, id)
	default:
		n.hold(now+path.Latency, message{bytes: bytes, from: int32(from), to: int32(to), id: id})
	}
	return alone
}

// DeliverAt has a message arrive at a fixed time, using no link.
func (n *Network) DeliverAt(time float64, id int32) { n.hold(time, message{id: id}) }

func (n *Network) hold(until float64, m message) {
	slot := int32(len(n.messages))
	if last := len(n.unused) - 1; last >= 0 {
		slot, n.unused = n.unused[last], n.unused[:last]
		n.messages[slot] = m
	} else {
		n.messages = append(n.messages, m)
	}
	n.sent++
	n.timed.Push(minheap.Item{Key: until, Tie: n.sent, ID: slot})
}

// Next returns when to Advance next, or infinity.
func (n *Network) Next() float64 {
	if len(n.timed) > 0 && n.timed[0].Key < n.nextShare {
		return n.timed[0].Key
	}
	return n.nextShare
}

// Advance moves to the time that Next returned, and appends the messages that arrive.
func (n *Network) Advance(now float64, arrived []int32) []int32 {
	changed := n.nextShare <= now
	if changed {
		arrived = n.sharing.finish(now, arrived)
	}
	for len(n.timed) > 0 && n.timed[0].Key <= now {
		item := n.timed.Pop()
		m := n.messages[item.ID]
		n.unused = append(n.unused, item.ID)
		if m.bytes == 0 {
			arrived = append(arrived, m.id)
			continue
		}
		n.sharing.add(now, int(m.from), int(m.to), minheap.Item{Key: m.bytes, Tie: item.Tie, ID: m.id})
		changed = true
	}
	if changed {
		n.nextShare = n.sharing.next(now)
	}
	return arrived
}
