package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
)

// forest holds search trees of tasks. Each node has a value, 0 or more, and knows the least
// value below it, so that backfilling can skip whole
// stretches of a long queue. A tree is named by its root; 0 is the empty tree.
type forest struct {
	nodes  []treeNode
	unused int32
}

type treeNode struct {
	item         minheap.Item[int32]
	value, least float64
	left, right  int32
}

func (f *forest) reset() {
	f.nodes = append(f.nodes[:0], treeNode{least: math.Inf(1)})
	f.unused = 0
}

// priority scrambles a node's ticket, which balances the tree as chance would.
func (n *treeNode) priority() uint32 {
	x := n.item.Tie * 0x9E3779B1
	return (x ^ x>>15) * 0x85EBCA6B
}

func (f *forest) update(at int32) int32 {
	n := &f.nodes[at]
	n.least = minheap.Earlier(n.value, minheap.Earlier(f.nodes[n.left].least, f.nodes[n.right].least))
	return at
}

func (f *forest) insert(root int32, item minheap.Item[int32], value float64) int32 {
	at := f.unused
	if at == 0 {
		at = int32(len(f.nodes))
		f.nodes = append(f.nodes, treeNode{})
	}
	f.unused = f.nodes[at].left
	f.nodes[at] = treeNode{item: item, value: value}
	return f.link(root, at)
}

func (f *forest) link(root, at int32) int32 {
	n, added := &f.nodes[root], &f.nodes[at]
	switch {
	case root == 0 || added.priority() > n.priority():
		added.left, added.right = f.split(root, added.item)
		return f.update(at)
	case added.item.Before(n.item):
		n.left = f.link(n.left, at)
	default:
		n.right = f.link(n.right, at)
	}
	return f.update(root)
}

func (f *forest) split(root int32, item minheap.Item[int32]) (before, after int32) {
	if root == 0 {
		return 0, 0
	}
	n := &f.nodes[root]
	if n.item.Before(item) {
		n.right, after = f.split(n.right, item)
		return f.update(root), after
	}
	before, n.left = f.split(n.left, item)
	return before, f.update(root)
}

func (f *forest) remove(root int32, item minheap.Item[int32]) int32 {
	n := &f.nodes[root]
	switch {
	case n.item.Tie == item.Tie:
		joined := f.join(n.left, n.right)
		n.left, f.unused = f.unused, root
		return joined
	case item.Before(n.item):
		n.left = f.remove(n.left, item)
	default:
		n.right = f.remove(n.right, item)
	}
	return f.update(root)
}

func (f *forest) join(before, after int32) int32 {
	switch {
	case before == 0 || after == 0:
		return before + after
	case f.nodes[before].priority() > f.nodes[after].priority():
		f.nodes[before].right = f.join(f.nodes[before].right, after)
		return f.update(before)
	}
	f.nodes[after].left = f.join(before, f.nodes[after].left)
	return f.update(after)
}

// firstWithin returns the first item for which base + value is at most limit.
func (f *forest) firstWithin(root int32, base, limit float64) (item minheap.Item[int32], found bool) {
	if root == 0 || base+f.nodes[root].least > limit {
		return item, false
	}
	for {
		switch n := &f.nodes[root]; {
		case n.left != 0 && base+f.nodes[n.left].least <= limit:
			root = n.left
		case base+n.value <= limit:
			return n.item, true
		default:
			root = n.right
		}
	}
}
