package form

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// A rival is a second run, which has another scheduler or one switch flipped. The zero value is none.
type rival struct {
	// name is that of the scheduler, or the key of the switch.
	name string
	// key has the value first in one run, and second in the other.
	key           string
	first, second any
}

func (r rival) isScheduler() bool { return r.key == schedulerName }

// possibleRivals returns what the run can be set beside, the switches first.
func (u *setup) possibleRivals() (rivals []rival) {
	for _, f := range u.fields {
		if f.Type == param.Bool && f.scheduler != "" {
			on := u.text(f) == "true"
			rivals = append(rivals, rival{f.Key, f.Key, on, !on})
		}
	}
	for _, name := range u.schedulers() {
		rivals = append(rivals, rival{name, schedulerName, u.scheduler, name})
	}
	return slices.DeleteFunc(rivals, func(r rival) bool { return r.first == r.second })
}

// swap puts a second scheduler first in the entries.
func (u *setup) swap() {
	if u.rival.isScheduler() {
		u.typed[schedulerName], u.beside = u.rival.name, u.scheduler
	}
}
