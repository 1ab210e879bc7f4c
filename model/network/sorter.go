package network

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
)

// sorter is a stable bucket sort of listed transfers. A sort by comparisons would cost all that deferring saves.
type sorter struct {
	spare  []listed
	places []int32
}

func compareStarts(a, b listed) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.sent, b.sent))
}

func startsBefore(a, b *listed) bool {
	return a.start < b.start || a.start == b.start && a.sent < b.sent
}

// byStart returns the transfers in the order in which they start, and then in that in which they were sent.
// It may keep their memory.
func (s *sorter) byStart(transfers []listed) []listed {
	first, last, isSorted := math.Inf(1), 0.0, true
	for i := range transfers {
		t := &transfers[i]
		isSorted = isSorted && (i == 0 || !startsBefore(t, &transfers[i-1]))
		first, last = minheap.Earlier(first, t.start), minheap.Later(last, t.start)
	}
	if isSorted {
		return transfers
	}
	const bucketsPerTransfer = 4
	buckets := bucketsPerTransfer * len(transfers)
	scale := float64(buckets) / (last - first)
	if !(scale > 0 && scale <= math.MaxFloat64) {
		slices.SortStableFunc(transfers, compareStarts)
		return transfers
	}
	s.places = buffer.Zeroed(s.places, buckets+2)
	places, sorted := s.places, slices.Grow(s.spare[:0], len(transfers))[:len(transfers)]
	for i := range transfers {
		places[int((transfers[i].start-first)*scale)+1]++
	}
	var fullest, total int32
	for i, count := range places {
		fullest, total = max(fullest, count), total+count
		places[i] = total
	}
	for i := range transfers {
		place := &places[int((transfers[i].start-first)*scale)]
		sorted[*place] = transfers[i]
		*place++
	}
	s.spare = transfers
	sortEachBucket(sorted, places, fullest)
	return sorted
}

func sortEachBucket(transfers []listed, ends []int32, fullest int32) {
	const longestInsertion = 32
	if fullest > longestInsertion {
		from := int32(0)
		for _, end := range ends {
			slices.SortStableFunc(transfers[from:end], compareStarts)
			from = end
		}
		return
	}
	for i := 1; i < len(transfers); i++ {
		for at := i; at > 0 && startsBefore(&transfers[at], &transfers[at-1]); at-- {
			transfers[at], transfers[at-1] = transfers[at-1], transfers[at]
		}
	}
}
