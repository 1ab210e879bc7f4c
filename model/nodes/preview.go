package nodes

// Preview shows where one job would go once others have ended. It gives the answers of a State
// from which those were released, but passes over the nodes that the job may not use, and frees
// whole nodes 64 at a time.
type Preview struct {
	base State
	// view shares the base's amounts, whose changes undo lists. Its supplies are the shape's, without
	// the nodes that it may not use, and always current.
	view    State
	undo    []Share
	shape   *Shape
	without Set
	// releases are in order of time, and lastFree is what is free after them all.
	releases []Release
	lastFree []Amount
}

// Reset takes a copy of the state from which previews begin.
func (p *Preview) Reset(from *State) {
	p.base.CopyFrom(from)
	p.undo = p.undo[:0]
	p.Unlist()
}

// Unlist empties the list of releases.
func (p *Preview) Unlist() {
	p.releases, p.lastFree = p.releases[:0], append(p.lastFree[:0], p.Base().free...)
}

// List adds the releases of the next job to end, and returns the length of the list.
func (p *Preview) List(releases []Release) int {
	for _, r := range releases {
		if r.part.Cores > 0 {
			node := lowest(int(r.Index), r.Bits)
			r.part = p.lastFree[node].plus(r.part)
			p.lastFree[node] = r.part
		}
		p.releases = append(p.releases, r)
	}
	return len(p.releases)
}

// FirstOn returns the first position in the list, from one until another, of a release on some nodes, or -1.
func (p *Preview) FirstOn(set Set, from, to int) int {
	for i := from; i < to; i++ {
		if r := &p.releases[i]; r.Bits&set[r.Index] != 0 {
			return i
		}
	}
	return -1
}

// Base returns the state from which previews begin. A caller that changes it must then Unlist.
func (p *Preview) Base() *State {
	for i := len(p.undo) - 1; i >= 0; i-- {
		p.base.free[p.undo[i].Node] = p.undo[i].Amount
	}
	p.undo = p.undo[:0]
	return &p.base
}

// Begin starts a preview for a shape, without some nodes. Those must not be nil.
func (p *Preview) Begin(shape *Shape, without Set) {
	base, v := p.Base(), &p.view
	p.shape, p.without = shape, without
	v.machine, v.free = base.machine, base.free
	v.idle = append(v.idle[:0], base.idle...)
	v.forgetSupplies()
	for part := shape; part != nil; part = part.With {
		for _, n := range [...]*need{part.need, part.even} {
			if n != nil && !v.hasSupply(n) {
				p.copySupply(base.supplyFor(n), v.newSupply(n))
			}
		}
	}
}

// Narrow is for when nodes have been added to those that the job may not use.
func (p *Preview) Narrow() {
	v := &p.view
	for i := range v.supplies {
		own := &v.supplies[i]
		lost := supply{need: own.need}
		for word, usable := range own.usable {
			if usable &= p.without[word]; usable != 0 {
				v.count(&lost, word, usable)
				own.usable[word] &^= usable
			}
		}
		own.nodes, own.cores = own.nodes-lost.nodes, own.cores-lost.cores
	}
}

// copySupply leaves out the nodes that the job may not use.
func (p *Preview) copySupply(from, own *supply) {
	v := &p.view
	own.nodes, own.cores, own.asOf = 0, 0, v.changeCount
	if from.nodes == 0 {
		clear(own.usable)
		return
	}
	for i, usable := range from.usable {
		usable &^= p.without[i]
		if own.usable[i] = usable; usable != 0 {
			v.count(own, i, usable)
		}
	}
}

// End carries out the releases from one position in the list until another. Those before
// that it has not carried out must be on nodes that the job may not use.
func (p *Preview) End(from, to int) {
	without, least := p.without, Amount{}
	if supplies := p.view.supplies; len(supplies) == 1 {
		n := supplies[0].need
		least = Amount{n.least, n.gpus, n.memory}
	}
	for i := range p.releases[from:to] {
		r := &p.releases[from+i]
		switch freed := r.Bits &^ without[r.Index]; {
		case freed == 0:
		case r.part.Cores == 0:
			p.freeWhole(r.Index, freed)
		case r.part.Holds(least): // or else the node is still of no use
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
		v.count(own, int(index), usable)
	}
}

func (p *Preview) freePart(node int32, after Amount) {
	v := &p.view
	before := v.free[node]
	p.undo = append(p.undo, Share{node, before})
	v.free[node] = after
	if after.Cores == v.machine.coresOf(node) {
		v.idle.Add(node)
	}
	for i := range v.supplies {
		v.update(&v.supplies[i], node, before, after)
	}
}

// MayFit is as a State's.
func (p *Preview) MayFit() bool { return p.view.MayFit(p.shape, nil) }

// Fits is as a State's.
func (p *Preview) Fits() bool {
	if p.shape.With == nil {
		return p.MayFit()
	}
	return p.MayFit() && p.whole().Fits(p.shape, p.without)
}

// AppendChoice appends the nodes that the job, which fits, would get.
func (p *Preview) AppendChoice(words []Word) []Word {
	var placement Placement
	switch {
	case p.shape.With != nil:
		placement, _ = p.whole().Place(p.shape, p.without, nil)
	case p.shape.even != nil:
		placement, _ = p.view.Place(p.shape, nil, nil)
	default:
		for _, nodes := range p.view.chooseFor(p.shape, nil) {
			words = appendSpan(words, nodes)
		}
	}
	for _, share := range placement {
		words = appendSpan(words, span{share.Node, share.Node + 1})
	}
	return words
}

// whole returns the view as a state that can take and release nodes, as placing several parts does.
func (p *Preview) whole() *State {
	whole := p.view.machine.NewState()
	for node := range int32(len(p.view.free)) {
		whole.set(node, p.view.Free(node))
	}
	return whole
}
