package scenario

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/workload"
)

// workloadSummary is what checks and memory estimates know of a run's workload.
type workloadSummary struct {
	workload.Traits
	// faulty says that the workload cannot be built, and so nothing is known of it.
	faulty bool
	// id tells workloads apart. It is 0 unless they use the reference speed.
	id uint64
}

// summaryCache remembers the summary of one workload that had to be built. A sweep
// asks about each run several times, and neighbouring runs mostly share their jobs.
type summaryCache struct {
	layout *param.Layout
	// slots are those of the workload's parameters, and values what they held.
	slots   []int
	values  []any
	summary workloadSummary
}

func (l *Library) summarise(v param.Values) workloadSummary {
	jobs := workloadSummary{Traits: workload.TraitsByParameters(v)}
	if !jobs.UsesReference() && !workload.NeedsBuilding(v) {
		return jobs
	}
	last := l.summaryCaches.Get().(*summaryCache)
	defer l.summaryCaches.Put(last)
	if last.remember(v) {
		return last.summary
	}
	bytes := jobs.Jobs * jobs.BytesPerJob
	if workload.NeedsBuilding(v) && bytes <= memoryLimit(statedMemoryLimit(v), bytes) {
		var err error
		jobs.Traits, err = workload.TraitsByBuilding(v, l.files, l.own.Columns)
		jobs.faulty = err != nil
	}
	if jobs.UsesReference() {
		jobs.id = xxh3.HashString(describe(v, "workload."))
	}
	last.summary = jobs
	return jobs
}

// remember takes a run's values, and reports whether its workload is the last one's.
func (last *summaryCache) remember(v param.Values) (same bool) {
	same = last.layout == v.Layout
	if !same {
		last.layout, last.slots = v.Layout, nil
		for slot, key := range v.Layout.Keys() {
			if strings.HasPrefix(key, "workload.") || key == maxMemoryKey ||
				slices.Contains(workload.PlatformKeys, key) {
				last.slots = append(last.slots, slot)
			}
		}
		last.values = make([]any, len(last.slots))
	}
	for i, slot := range last.slots {
		if !sameValue(last.values[i], v.Slots[slot]) {
			last.values[i] = v.Slots[slot]
			same = false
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
