package market

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/segtree"
)

// book holds the open bids, by rank and by age.
type book struct {
	bids            []bid
	order, position []int32
	// deadlines has minus the stretch of each open bid, or forcedKey.
	deadlines segtree.Tree
	// byAge also has entries of bids that have closed. A job's open bid is the
	// one at its place, which counts from 1.
	byAge []int32
	place []int
	// No bid before these entries is open, or open and unforced.
	firstOpen, firstUnforced int
}

const forcedKey = -math.MaxFloat64

func newBook(bids []bid, s strategy) *book {
	b := &book{
		bids: bids, deadlines: segtree.New(len(bids)),
		place: make([]int, len(bids)), byAge: make([]int32, 0, len(bids)),
	}
	b.order, b.position = segtree.Order(len(bids), func(job int) float64 { return -s.rank(bids[job].terms) })
	return b
}

func (b *book) add(job int) {
	b.byAge = append(b.byAge, int32(job))
	b.place[job] = len(b.byAge)
	b.refresh(job)
}

// refresh must follow when an open bid becomes forced.
func (b *book) refresh(job int) {
	key := -b.bids[job].stretch
	if b.bids[job].forced {
		key = forcedKey
	}
	b.deadlines.Set(int(b.position[job]), key)
}

func (b *book) remove(job int) {
	b.place[job] = 0
	b.deadlines.Clear(int(b.position[job]))
}

func (b *book) isOpen(entry int) bool { return b.place[b.byAge[entry]] == entry+1 }

// oldest returns a job, or None if the book is empty.
func (b *book) oldest() int {
	for ; b.firstOpen < len(b.byAge); b.firstOpen++ {
		if b.isOpen(b.firstOpen) {
			return int(b.byAge[b.firstOpen])
		}
	}
	return segtree.None
}

// unforced yields the open bids that are not forced, oldest first.
func (b *book) unforced(yield func(job int) bool) {
	for entry := b.firstUnforced; entry < len(b.byAge); entry++ {
		job := int(b.byAge[entry])
		switch live := b.isOpen(entry) && !b.bids[job].forced; {
		case live && !yield(job):
			return
		case !live && entry == b.firstUnforced:
			b.firstUnforced++
		}
	}
}

// best returns the best-ranked job that accepts an ask, or None. Few need
// trying: if a price is too high for one bid, it is for all below it. That leaves
// the top bid, the top one that meets each ask's deadline, and the top forced
// one. A job that lacks room can hide those below it, as in any queue; the oldest
// is tried too, so that none is hidden for ever.
func (b *book) best(asks []ask, accepts func(job int) bool) int {
	top := b.deadlines.Next(0, 0)
	if accepts(int(b.order[top])) {
		return int(b.order[top])
	}
	best, tried := len(b.order), top
	try := func(at int) {
		if at != segtree.None && at != tried && at < best {
			tried = at
			if accepts(int(b.order[at])) {
				best = at
			}
		}
	}
	for _, a := range asks {
		try(b.deadlines.Next(top, -a.stretch))
	}
	try(b.deadlines.Next(top, forcedKey))
	try(int(b.position[b.oldest()]))
	if best == len(b.order) {
		return segtree.None
	}
	return int(b.order[best])
}
