package workflow

import (
	"math/bits"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// gap is a span in which some cores are idle. A core's last gap never ends.
// Any other's end is padded, so that a job which fits exactly is not kept out by rounding.
type gap struct {
	start, end float64
	cores      int32
}

// room is no less than any run time that fits, however its end is rounded.
func (g gap) room() float64 { return g.end - g.start + float64(g.end*0x1p-50) }

// timeline holds the gaps of a resource's cores in a treap ordered by start. A
// node knows the latest end and the most room below it, so that a search skips
// gaps that are over or too short. Node 0 stands for none.
type timeline struct {
	nodes []node
	root  int32
	// open has the gaps that a parallel job could use at the start being tried, by their ends.
	open minheap.Heap[int32]
}

type node struct {
	gap
	latestEnd, mostRoom float64
	left, right         int32
}

// mayHold reports whether a job might fit in a gap at or below a node.
func (n *node) mayHold(ready, seconds float64) bool {
	return n.mostRoom >= seconds && n.latestEnd >= ready+seconds
}

func (t *timeline) reset() {
	t.nodes = append(t.nodes[:0], node{latestEnd: -never, mostRoom: -never})
	t.root = 0
}

// earliest returns the first time, not before ready, from which enough cores are
// idle for long enough.
func (t *timeline) earliest(ready, seconds float64, cores int32) (start float64) {
	if cores == 1 {
		t.fitting(t.root, ready, seconds, func(g *gap) bool {
			start = max(g.start, ready)
			return false
		})
		return start
	}
	t.open = t.open[:0]
	missing := cores
	t.fitting(t.root, ready, seconds, func(g *gap) bool {
		start = max(g.start, ready)
		missing -= g.cores
		t.open.Push(minheap.Item[int32]{Key: g.end, Value: g.cores})
		for t.open[0].Key < start+seconds {
			missing += t.open.Pop().Value
		}
		return missing > 0
	})
	return start
}

// fitting visits, by rising start, the gaps that can hold a job, until visit returns false.
func (t *timeline) fitting(at int32, ready, seconds float64, visit func(*gap) bool) bool {
	for n := &t.nodes[at]; n.mayHold(ready, seconds); n = &t.nodes[n.right] {
		if t.nodes[n.left].mayHold(ready, seconds) && !t.fitting(n.left, ready, seconds, visit) {
			return false
		}
		if n.end >= ready+seconds && n.end >= n.start+seconds && !visit(&n.gap) {
			return false
		}
	}
	return true
}

// book takes cores for a span in which they are idle. It prefers those that fell
// idle last, which leaves the longest gaps whole.
func (t *timeline) book(start, end float64, cores int32) {
	for cores > 0 {
		used := t.cut(t.root, start, end, cores)
		t.add(gap{end, used.end, used.cores})
		if used.start < never {
			t.add(gap{used.start, model.Padded(start), used.cores})
		}
		cores -= used.cores
	}
}

// cut takes up to so many cores from the last gap that covers a span, and returns
// that part of it, or no cores if there is none. If it takes all the gap's cores,
// it ends the gap at the span's start, and the part's start is never.
func (t *timeline) cut(at int32, start, end float64, cores int32) (used gap) {
	n := &t.nodes[at]
	if n.latestEnd < end {
		return gap{}
	}
	if n.start <= start {
		used = t.cut(n.right, start, end, cores)
	}
	switch {
	case used.cores > 0:
	case n.start > start || n.end < end:
		used = t.cut(n.left, start, end, cores)
	case n.cores > cores:
		used = gap{n.start, n.end, cores}
		n.cores -= cores
	default:
		used = gap{never, n.end, n.cores}
		n.end = model.Padded(start)
	}
	t.updateMaxima(at)
	return used
}

func (t *timeline) add(g gap) {
	t.nodes = append(t.nodes, node{gap: g})
	t.root = t.insert(t.root, int32(len(t.nodes)-1))
}

// insert returns the new root of a subtree.
func (t *timeline) insert(at, added int32) int32 {
	n := &t.nodes[at]
	switch {
	case at == 0:
		at = added
	case t.nodes[added].start < n.start:
		n.left = t.insert(n.left, added)
		if n.left == added && treapPriority(added) > treapPriority(at) {
			n.left, t.nodes[added].right = t.nodes[added].right, at
			t.updateMaxima(at)
			at = added
		}
	default:
		n.right = t.insert(n.right, added)
		if n.right == added && treapPriority(added) > treapPriority(at) {
			n.right, t.nodes[added].left = t.nodes[added].left, at
			t.updateMaxima(at)
			at = added
		}
	}
	t.updateMaxima(at)
	return at
}

// treapPriority reverses the bits of a node's number. Gaps come nearly in order of
// start, and then that makes a nearly perfect tree.
func treapPriority(at int32) uint32 { return ^bits.Reverse32(uint32(at)) }

func (t *timeline) updateMaxima(at int32) {
	n := &t.nodes[at]
	left, right := &t.nodes[n.left], &t.nodes[n.right]
	n.latestEnd = max(n.end, left.latestEnd, right.latestEnd)
	n.mostRoom = max(n.room(), left.mostRoom, right.mostRoom)
}
