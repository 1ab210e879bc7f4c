package nodes

import "math/bits"

// Word is up to 64 nodes that share a word of a Set. A few of them list a placement's nodes compactly.
type Word struct {
	Bits  uint64
	Index int32
}

// AppendWords appends the nodes of a placement.
func AppendWords(words []Word, p Placement) []Word {
	first := len(words)
	for i := range p {
		if index := p[i].Node / wordSize; len(words) == first || words[len(words)-1].Index != index {
			words = append(words, Word{Index: index})
		}
		words[len(words)-1].Bits |= bit(p[i].Node)
	}
	return words
}

// Release is what the end of a job frees: whole nodes, or else so much of one.
type Release struct {
	Word
	// part has no cores for whole nodes.
	part Amount
}

// AppendReleases appends those of a placement.
func (m *Machine) AppendReleases(releases []Release, p Placement) []Release {
	first := len(releases)
	for _, share := range p {
		own := Release{Word: Word{bit(share.Node), share.Node / wordSize}}
		last := len(releases) - 1
		switch {
		case share.Cores < m.Nodes[share.Node].Cores:
			own.part = share.Amount
		case last >= first && releases[last].Index == own.Index && releases[last].part.Cores == 0:
			releases[last].Bits |= own.Bits
			continue
		}
		releases = append(releases, own)
	}
	return releases
}

// Preview shows where one job would go once others have ended. It gives the answers of a State
// from which those were released, but passes over the nodes that the job may not use, and frees
// whole nodes 64 at a time.
type Preview struct {
	base State
	// view shares the base's amounts, whose changes undo lists. Its supplies are the shape's, and always current.
	view    State
	undo    []Share
	shape   *Shape
	without Set
}

// Reset takes a copy of the state from which previews begin.
func (p *Preview) Reset(from *State) {
	p.base.CopyFrom(from)
	p.undo = p.undo[:0]
}

// Base returns that copy, which the caller may change until it next calls Begin.
func (p *Preview) Base() *State {
	for i := len(p.undo) - 1; i >= 0; i-- {
		p.base.free[p.undo[i].Node] = p.undo[i].Amount
	}
	p.undo = p.undo[:0]
	return &p.base
}

// Begin starts a preview for a shape, without some nodes. Those must not be nil, nor change while it lasts.
func (p *Preview) Begin(shape *Shape, without Set) {
	base, v := p.Base(), &p.view
	p.shape, p.without = shape, without
	v.machine, v.free = base.machine, base.free
	v.idle, v.partial = append(v.idle[:0], base.idle...), append(v.partial[:0], base.partial...)
	v.forgetSupplies()
	for part := shape; part != nil; part = part.With {
		for _, n := range [...]*need{part.need, part.even} {
			if n != nil && !v.hasSupply(n) {
				from, own := base.supplyFor(n), v.newSupply(n)
				own.nodes, own.cores, own.asOf = from.nodes, from.cores, v.changeCount
				copy(own.usable, from.usable)
			}
		}
	}
}

// End frees what jobs held.
func (p *Preview) End(releases []Release) {
	without := p.without
	for i := range releases {
		r := &releases[i]
		switch freed := r.Bits &^ without[r.Index]; {
		case freed == 0:
		case r.part.Cores == 0:
			p.freeWhole(r.Index, freed)
		default:
			p.freePart(lowest(int(r.Index), freed), r.part)
		}
	}
}

func (p *Preview) freeWhole(index int32, freed uint64) {
	v := &p.view
	v.idle[index] |= freed
	for i := range v.supplies {
		own := &v.supplies[i]
		usable := freed & (*own.need.hosts)[index]
		own.usable[index] |= usable
		count := int32(bits.OnesCount64(usable))
		own.nodes += count
		own.cores += count * max(own.need.idleOffer, 0)
		for ; usable != 0 && own.need.idleOffer == 0; usable &= usable - 1 {
			own.cores += v.offer(own.need, lowest(int(index), usable))
		}
	}
}

func (p *Preview) freePart(node int32, part Amount) {
	v := &p.view
	before := v.free[node]
	after := before.plus(part)
	p.undo = append(p.undo, Share{node, before})
	v.free[node] = after
	if after.Cores == v.machine.Nodes[node].Cores {
		v.idle.Add(node)
		v.partial.Remove(node)
	} else {
		v.partial.Add(node)
	}
	for i := range v.supplies {
		v.update(&v.supplies[i], node, before, after)
	}
}

// MayFit is as a State's.
func (p *Preview) MayFit() bool { return p.view.MayFit(p.shape, p.without) }

// Fits is as a State's.
func (p *Preview) Fits() bool {
	if p.shape.With == nil {
		return p.MayFit()
	}
	_, fits := p.Place(nil)
	return fits
}

// Place is as a State's.
func (p *Preview) Place(placement Placement) (_ Placement, fits bool) {
	v := &p.view
	if p.shape.With == nil {
		return v.Place(p.shape, p.without, placement)
	}
	if !p.MayFit() {
		return placement, false
	}
	// Placing several parts takes and releases nodes, which needs a whole state.
	whole := v.machine.NewState()
	for node := range int32(len(v.free)) {
		whole.set(node, v.Free(node))
	}
	return whole.Place(p.shape, p.without, placement)
}
