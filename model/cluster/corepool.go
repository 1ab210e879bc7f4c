package cluster

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// corePool hands out equal cores, lowest first.
type corePool struct {
	free int32
	// freeRanges is in rising order, and kept only in a run that records cores.
	freeRanges []model.CoreRange
}

func (p *corePool) reset(c *Config) {
	p.free = int32(c.Resource.Cores)
	if c.RecordsCores {
		p.freeRanges = append(p.freeRanges[:0], model.CoreRange{End: p.free})
	}
}

func (p *corePool) fits(d model.Demand) bool { return d.Cores <= p.free }

// take meets a demand that fits.
func (p *corePool) take(s *Common, id attempt.ID, d model.Demand) {
	p.free -= d.Cores
	if s.RecordsCores {
		p.takeRanges(s.newAllocation(id), 0, d.Cores)
	}
}

// takeRanges takes the lowest free cores from a number on.
func (p *corePool) takeRanges(allocation *model.Allocation, from, needed int32) {
	first := 0
	if from > 0 {
		first, _ = slices.BinarySearchFunc(p.freeRanges, from+1, byEnd)
		if below := (model.CoreRange{First: p.freeRanges[first].First, End: from}); below.First < from {
			p.freeRanges[first].First = from
			p.freeRanges = slices.Insert(p.freeRanges, first, below)
			first++
		}
	}
	emptied := first
	for needed > 0 {
		free := &p.freeRanges[emptied]
		taken := model.CoreRange{First: free.First, End: min(free.End, free.First+needed)}
		*allocation = append(*allocation, taken)
		needed -= taken.End - taken.First
		free.First = taken.End
		if free.First == free.End {
			emptied++
		}
	}
	p.freeRanges = slices.Delete(p.freeRanges, first, emptied)
}

func byEnd(r model.CoreRange, core int32) int { return cmp.Compare(r.End, core) }

func (p *corePool) release(s *Common, id attempt.ID, d model.Demand) {
	p.free += d.Cores
	if s.RecordsCores {
		p.releaseRanges(s.allocations[id])
	}
}

// releaseRanges joins each range with the free ones next to it.
func (p *corePool) releaseRanges(allocation model.Allocation) {
	for _, joined := range allocation {
		from, _ := slices.BinarySearchFunc(p.freeRanges, joined.First, byEnd)
		to := from
		for ; to < len(p.freeRanges) && p.freeRanges[to].First <= joined.End; to++ {
			joined.First = min(joined.First, p.freeRanges[to].First)
			joined.End = max(joined.End, p.freeRanges[to].End)
		}
		p.freeRanges = slices.Replace(p.freeRanges, from, to, joined)
	}
}

// shareAllCores records that an attempt runs on all of a resource's cores, with others.
func (c *Config) shareAllCores(id attempt.ID) {
	if c.RecordsCores {
		allocation := c.newAllocation(id)
		*allocation = append(*allocation, model.CoreRange{End: int32(c.Resource.Cores)})
	}
}
