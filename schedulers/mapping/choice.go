package mapping

import "math"

// choice is a placement with the value by which a heuristic judges it.
type choice struct {
	value         float64
	task, machine int32
}

// none loses to every choice.
func none(d direction) choice { return choice{value: float64(d) * never, task: math.MaxInt32} }

// beats reports whether a's value comes first, or else its task, or else its machine.
func (a choice) beats(b choice, d direction) bool {
	switch {
	case a.value != b.value:
		return a.value < b.value == (d == rising)
	case a.task != b.task:
		return a.task < b.task
	}
	return a.machine < b.machine
}

func (s *Plan) take(c choice) { s.Place(int(c.task), int(c.machine)) }

// earliest returns where and when a task with these run times would complete first.
func (s *Plan) earliest(task int, runTimes []float64) choice {
	ready := s.readyFor(task)[:len(runTimes)]
	machine, first := 0, never
	for m, seconds := range runTimes {
		if ready[m]+seconds < first {
			if end := s.start(task, m, ready[m]) + seconds; end < first {
				machine, first = m, end
			}
		}
	}
	return choice{first, int32(task), int32(machine)}
}

// firstSooner returns the first machine from this one on which a task could
// complete before the limit, its data aside, or the number of machines.
func firstSooner(ready, runTimes []float64, from int, limit float64) int {
	ready = ready[:len(runTimes)]
	for m := uint(from); m < uint(len(runTimes)); m++ {
		if ready[m]+runTimes[m] < limit {
			return int(m)
		}
	}
	return len(runTimes)
}

// without removes an item, which is cheap near the front of the list.
func without[T any](list []T, at int) []T {
	copy(list[1:], list[:at])
	return list[1:]
}
