package nodes

import (
	"math/bits"
	"slices"
)

// State holds what is free on each node of a machine. Its questions update caches,
// so none of its methods is safe for concurrent use.
type State struct {
	machine *Machine
	free    []Amount
	// idle nodes run nothing, and partial ones run something and have cores free.
	idle, partial Set
	partialCount  int
	// freeInWord adds up the free cores of the nodes of each word of a Set.
	freeInWord []int32

	// changes lists the latest ones, and changeCount counts all. They bring a supply up to date.
	changes     []change
	changeCount int64
	supplies    []supply
	// supplyOf has 1 + the position in supplies, by need.
	supplyOf []int32

	chooser chooser
}

type change struct {
	node          int32
	before, after Amount
}

// supply is the nodes that meet a need, as of a number of changes.
type supply struct {
	need   *need
	asOf   int64
	usable Set
	// nodes counts them, and cores adds up their offers.
	nodes, cores int32
}

// mostSupplies bounds the memory for a workload in which few jobs are alike.
const mostSupplies = 8192

// NewState returns the state of the machine while it is idle.
func (m *Machine) NewState() *State {
	s := &State{machine: m, free: make([]Amount, len(m.Nodes)), idle: m.NewSet(), partial: m.NewSet()}
	s.freeInWord = make([]int32, len(s.idle))
	for node := range int32(len(m.Nodes)) {
		s.free[node] = m.Nodes[node].Amount
		s.idle.Add(node)
		s.freeInWord[node/wordSize] += s.free[node].Cores
	}
	return s
}

// CopyFrom makes the state, which may be the zero one, like another.
func (s *State) CopyFrom(other *State) {
	s.machine = other.machine
	s.free = append(s.free[:0], other.free...)
	s.idle = append(s.idle[:0], other.idle...)
	s.partial = append(s.partial[:0], other.partial...)
	s.partialCount = other.partialCount
	s.freeInWord = append(s.freeInWord[:0], other.freeInWord...)
	s.forgetSupplies()
}

func (s *State) forgetSupplies() {
	for i := range s.supplies {
		s.supplyOf[s.supplies[i].need.id] = 0
	}
	s.supplies = s.supplies[:0]
	s.changes = s.changes[:0]
}

// Machine returns the machine. The caller must not change it.
func (s *State) Machine() *Machine { return s.machine }

// Free returns what is free on a node.
func (s *State) Free(node int32) Amount {
	if s.idle.Has(node) { // a Preview does not keep the amounts of those
		return s.machine.Nodes[node].Amount
	}
	return s.free[node]
}

// Changes counts the times that a node has been taken from or released.
func (s *State) Changes() int64 { return s.changeCount }

// FreeCores adds up the free cores of some nodes.
func (s *State) FreeCores(set Set) (cores int32) {
	for i, word := range set {
		open := s.idle[i] | s.partial[i]
		if word &= open; word == open {
			cores += s.freeInWord[i]
			continue
		}
		for ; word != 0; word &= word - 1 {
			cores += s.free[lowest(i, word)].Cores
		}
	}
	return cores
}

// Take marks a placement as in use, even where that leaves a node less than nothing.
func (s *State) Take(p Placement) {
	for i := range p {
		s.set(p[i].Node, s.free[p[i].Node].minus(p[i].Amount))
	}
}

// Release undoes a Take.
func (s *State) Release(p Placement) {
	for i := range p {
		s.set(p[i].Node, s.free[p[i].Node].plus(p[i].Amount))
	}
}

// Holds reports whether all of a placement is free.
func (s *State) Holds(p Placement) bool {
	for _, share := range p { // a node may have several
		s.free[share.Node] = s.free[share.Node].minus(share.Amount)
	}
	isOverdrawn := slices.ContainsFunc(p, func(share Share) bool { return !s.free[share.Node].Holds(Amount{}) })
	for _, share := range p {
		s.free[share.Node] = s.free[share.Node].plus(share.Amount)
	}
	return !isOverdrawn
}

func (s *State) set(node int32, after Amount) {
	before := s.free[node]
	s.free[node] = after
	s.changeCount++
	if len(s.supplies) > 0 {
		if len(s.changes) > len(s.free)+len(s.idle) { // working a supply out afresh is quicker by now
			s.changes = s.changes[:0]
		}
		s.changes = append(s.changes, change{node, before, after})
	}
	word, mask := uint32(node)/wordSize, bit(node)
	s.freeInWord[word] += max(after.Cores, 0) - max(before.Cores, 0)
	if s.partial[word]&mask != 0 {
		s.partialCount--
	}
	s.idle[word] &^= mask
	s.partial[word] &^= mask
	switch {
	case after.Cores <= 0:
	case after == s.machine.Nodes[node].Amount:
		s.idle[word] |= mask
	default:
		s.partial[word] |= mask
		s.partialCount++
	}
}

// supplyFor returns the nodes that meet a need now. The result is valid until the next call.
func (s *State) supplyFor(n *need) *supply {
	if !s.hasSupply(n) {
		added := s.newSupply(n)
		s.survey(added)
		return added
	}
	found := &s.supplies[s.supplyOf[n.id]-1]
	switch missed := int(s.changeCount - found.asOf); {
	case missed == 0:
	case missed > len(s.changes) || missed > len(s.idle)/4+s.partialCount/2+2:
		s.survey(found)
	default:
		s.catchUp(found, s.changes[len(s.changes)-missed:])
	}
	return found
}

func (s *State) hasSupply(n *need) bool { return int(n.id) < len(s.supplyOf) && s.supplyOf[n.id] != 0 }

// newSupply returns one that has yet to be filled in.
func (s *State) newSupply(n *need) *supply {
	if missing := int(n.id) + 1 - len(s.supplyOf); missing > 0 {
		s.supplyOf = append(s.supplyOf, make([]int32, missing)...)
	}
	if len(s.supplies) == mostSupplies {
		s.forgetSupplies()
	}
	s.supplies = slices.Grow(s.supplies, 1)[:len(s.supplies)+1]
	s.supplyOf[n.id] = int32(len(s.supplies))
	added := &s.supplies[len(s.supplies)-1]
	added.need = n
	added.usable = slices.Grow(added.usable[:0], len(s.idle))[:len(s.idle)]
	return added
}

func (s *State) survey(found *supply) {
	n, nodes, cores := found.need, 0, int32(0)
	for i, hosts := range *n.hosts {
		usable, unknown := hosts&s.idle[i], hosts&s.partial[i]
		if n.exclusive {
			unknown = 0
		}
		if n.idleOffer > 0 {
			cores += n.idleOffer * int32(bits.OnesCount64(usable))
		} else {
			unknown |= usable
		}
		for ; unknown != 0; unknown &= unknown - 1 {
			if offer := s.offer(n, lowest(i, unknown)); offer > 0 {
				usable |= unknown & -unknown
				cores += offer
			}
		}
		found.usable[i] = usable
		nodes += bits.OnesCount64(usable)
	}
	found.nodes, found.cores, found.asOf = int32(nodes), cores, s.changeCount
}

// count adds to a supply's totals some usable nodes of one word.
func (s *State) count(found *supply, index int, usable uint64) {
	n := found.need
	found.nodes += int32(bits.OnesCount64(usable))
	if n.idleOffer > 0 {
		found.cores += n.idleOffer * int32(bits.OnesCount64(usable&s.idle[index]))
		usable &^= s.idle[index]
	}
	for ; usable != 0; usable &= usable - 1 {
		found.cores += s.offer(n, lowest(index, usable))
	}
}

func (s *State) catchUp(found *supply, changes []change) {
	for i := range changes {
		s.update(found, changes[i].node, changes[i].before, changes[i].after)
	}
	found.asOf = s.changeCount
}

// update follows a change in what is free on one node.
func (s *State) update(found *supply, node int32, before, after Amount) {
	n, described := found.need, &s.machine.Nodes[node]
	if !n.hosts.Has(node) {
		return
	}
	old, now := n.offer(described, before), n.offer(described, after)
	found.cores += now - old
	found.nodes += min(now, 1) - min(old, 1)
	if now > 0 {
		found.usable.Add(node)
	} else {
		found.usable.Remove(node)
	}
}

func (s *State) offer(n *need, node int32) int32 {
	return n.offer(&s.machine.Nodes[node], s.Free(node))
}
