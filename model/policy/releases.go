package policy

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// releases lists when running attempts are expected to free their cores, in order.
// It is cut into short blocks, so that even on a huge machine a change moves little.
type releases []block

// release is the time at which one attempt should free its cores.
type release = minheap.Item[model.Demand]

type block struct {
	items []release
	cores int32
}

const longestBlock = 128

// find returns the block and place where an item is, or belongs.
func (r releases) find(item release) (number, at int) {
	for last := len(r) - 1; number < last; {
		if middle := (number + last + 1) / 2; item.Before(r[middle].items[0]) {
			last = middle - 1
		} else {
			number = middle
		}
	}
	items := r[number].items
	for at < len(items) && items[at].Before(item) {
		at++
	}
	return number, at
}

func (r *releases) add(item release) {
	if *r == nil {
		*r = releases{{}} // this block stays even when nothing runs
	}
	number, at := r.find(item)
	b := &(*r)[number]
	b.items = append(b.items, item)
	b.cores += item.Value.Cores
	copy(b.items[at+1:], b.items[at:])
	b.items[at] = item
	if len(b.items) <= longestBlock {
		return
	}
	later := block{items: slices.Clone(b.items[longestBlock/2:])}
	for _, moved := range later.items {
		later.cores += moved.Value.Cores
	}
	b.items = b.items[:longestBlock/2]
	b.cores -= later.cores
	*r = slices.Insert(*r, number+1, later)
}

func (r *releases) remove(item release) {
	number, at := r.find(item)
	b := &(*r)[number]
	b.items = append(b.items[:at], b.items[at+1:]...)
	b.cores -= item.Value.Cores
	if len(b.items) == 0 && len(*r) > 1 {
		*r = slices.Delete(*r, number, number+1)
	}
}

// shadow returns the first time from now on by which the lacking cores are freed,
// and how many more are free by then. An attempt that has outrun its estimate is
// expected to end at any moment.
func (r releases) shadow(now float64, lacking int32) (time float64, spare int32) {
	time, spare = now, -lacking
	for _, b := range r {
		if spare+b.cores < 0 {
			spare += b.cores
			continue
		}
		for _, item := range b.items {
			if spare < 0 {
				time = max(time, item.Key)
			} else if item.Key > model.Padded(time) {
				return time, spare
			}
			spare += item.Value.Cores
		}
	}
	return time, spare
}
