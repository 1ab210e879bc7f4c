package store

import (
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// effects finds the axes that changed no metric. Many parameters are known
// beforehand to have no effect; this tells the user of the rest.
type effects struct {
	mu   sync.Mutex
	axes []axisEffect
}

// axisEffect has, for each value of an axis, the sum of the hashes of its runs' metrics.
type axisEffect struct {
	key     string
	slot    int
	byValue map[any]uint64
}

func newEffects(s *sweep.Sweep) *effects {
	e := new(effects)
	for _, axis := range s.Axes {
		slot, isParameter := s.Layout.Slot(axis.Name)
		if isParameter && s.Params[slot].Type != param.Strings && s.Params[slot].Type != param.Paths {
			e.axes = append(e.axes, axisEffect{axis.Name, slot, map[any]uint64{}})
		}
	}
	return e
}

// mostValues is the length beyond which an axis is not followed.
const mostValues = 1000

// add takes a run's encoded metrics.
func (e *effects) add(v param.Values, metrics []byte) {
	hash := xxh3.Hash(metrics)
	for _, axis := range e.axes {
		if value := v.Slots[axis.slot]; value != nil && len(axis.byValue) <= mostValues {
			axis.byValue[value] += hash
		}
	}
}

func (e *effects) merge(other *effects) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for i, axis := range other.axes {
		for value, sum := range axis.byValue {
			e.axes[i].byValue[value] += sum
		}
	}
}

func (e *effects) notices() (notices []string) {
	for _, axis := range e.axes {
		sums := map[uint64]bool{}
		for _, sum := range axis.byValue {
			sums[sum] = true
		}
		if len(axis.byValue) > 1 && len(axis.byValue) <= mostValues && len(sums) == 1 {
			notices = append(notices, axis.key+": each of its values gave the same metrics")
		}
	}
	return notices
}
