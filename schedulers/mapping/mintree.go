package mapping

import "math/bits"

// minTree is a list of numbers, in the second half, below the minima of its spans.
type minTree []float64

const root = 1

func newMinTree(length int, value func(at int) float64) minTree {
	leaves := 1 << bits.Len(uint(length))
	t := make(minTree, 2*leaves)
	for at := range leaves {
		t[leaves+at] = never
		if at < length {
			t[leaves+at] = value(at)
		}
	}
	for node := leaves - 1; node > 0; node-- {
		t[node] = min(t[2*node], t[2*node+1])
	}
	return t
}

func (t minTree) at(place int) float64 { return t[len(t)/2+place] }

func (t minTree) set(place int, value float64) {
	node := len(t)/2 + place
	for t[node] = value; node > root && t[node/2] != min(t[node], t[node^1]); node /= 2 {
		t[node/2] = min(t[node], t[node^1])
	}
}

// firstBelow returns the first place from this one whose number is below the
// limit, or one past the list's end.
func (t minTree) firstBelow(from int, limit float64) int {
	leaves := len(t) / 2
	node := leaves + from
	for node < len(t) && t[node] >= limit {
		node++
		node >>= bits.TrailingZeros(uint(node))
		if node == root {
			return leaves
		}
	}
	return t.descend(node, limit) - leaves
}

func (t minTree) descend(node int, limit float64) int {
	for node < len(t)/2 {
		node *= 2
		if t[node] >= limit {
			node++
		}
	}
	return node
}

// firstUnder returns the first leaf under a node that is not never.
func (t minTree) firstUnder(node int) int { return t.descend(node, never) }

// lastUnder returns the last such leaf.
func (t minTree) lastUnder(node int) int {
	for node < len(t)/2 {
		node = 2*node + 1
		if t[node] == never {
			node--
		}
	}
	return node
}
