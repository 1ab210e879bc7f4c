package scenario

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/workload"
)

// traits describes a run's workload.
type traits struct {
	workload.Traits
	// faulty says that the workload cannot be built, and so nothing is known of it.
	faulty bool
	// id tells workloads apart. It is 0 unless they have times in seconds.
	id uint64
}

// lastTraits remembers the traits of one workload that had to be built. A sweep
// asks about each run several times, and neighbouring runs mostly share their jobs.
type lastTraits struct {
	layout *param.Layout
	// slots are those of the workload's parameters, and values what they held.
	slots  []int
	values []any
	traits traits
}

func (l *Library) traits(v param.Values) traits {
	t := traits{Traits: workload.TraitsByParameters(v)}
	if !t.HasSeconds && !workload.NeedsBuilding(v) {
		return t
	}
	last := l.lastTraits.Get().(*lastTraits)
	defer l.lastTraits.Put(last)
	if last.remember(v) {
		return last.traits
	}
	if workload.NeedsBuilding(v) && t.Jobs*t.BytesPerJob <= memoryLimit(statedMemoryLimit(v), t.Jobs*t.BytesPerJob) {
		var err error
		t.Traits, err = workload.TraitsByBuilding(v, l.files, l.own.Columns)
		t.faulty = err != nil
	}
	if t.HasSeconds {
		t.id = xxh3.HashString(describe(v, "workload."))
	}
	last.traits = t
	return t
}

// remember takes a run's values, and reports whether its workload is the last one's.
func (last *lastTraits) remember(v param.Values) (same bool) {
	same = last.layout == v.Layout
	if !same {
		last.layout, last.slots = v.Layout, nil
		for slot, key := range v.Layout.Keys() {
			if strings.HasPrefix(key, "workload.") || key == maxMemoryKey {
				last.slots = append(last.slots, slot)
			}
		}
		last.values = make([]any, len(last.slots))
	}
	for i, slot := range last.slots {
		if !sameValue(last.values[i], v.Slots[slot]) {
			last.values[i], same = v.Slots[slot], false
		}
	}
	return same
}

func sameValue(a, b any) bool {
	if list, isList := a.([]string); isList {
		other, bothAre := b.([]string)
		return bothAre && slices.Equal(list, other)
	}
	return a == b
}
