package workload

import (
	"math"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zone files
)

// zone turns the readings of a wall clock into seconds since 1970.
type zone struct {
	location *time.Location
	// offset holds for the readings between from and until, which are far from any change.
	offset, from, until int64
}

// instants are those that a reading can mean: two in the hour that is repeated
// when clocks go back, and otherwise the same one twice.
type instants struct{ early, late int64 }

func (i instants) both() []int64 { return slices.Compact([]int64{i.early, i.late}) }

func (z *zone) offsetAt(instant int64) int64 {
	_, offset := time.Unix(instant, 0).In(z.location).Zone()
	return int64(offset)
}

// instantsOf reports false for a reading that the clocks skipped.
func (z *zone) instantsOf(s timestamp) (instants, bool) {
	if !s.isLocal {
		return instants{s.seconds, s.seconds}, true
	}
	if s.seconds > z.from && s.seconds < z.until {
		return instants{s.seconds - z.offset, s.seconds - z.offset}, true
	}
	start, end := time.Unix(s.seconds, 0).In(z.location).ZoneBounds()
	z.offset = z.offsetAt(s.seconds)
	z.from = start.Unix() + day
	z.until = end.Unix() - day
	if end.IsZero() {
		z.until = math.MaxInt64
	}
	var found []int64
	for _, offset := range []int64{z.offsetAt(s.seconds - day), z.offsetAt(s.seconds + day)} {
		if z.offsetAt(s.seconds-offset) == offset {
			found = append(found, s.seconds-offset)
		}
	}
	if found == nil {
		return instants{}, false
	}
	return instants{slices.Min(found), slices.Max(found)}, true
}

// jobTimes are a job's Submit, Eligible, Start and End, each of which may be unknown.
type jobTimes struct{ submit, eligible, start, end int64 }

// misfit is lower the better the times fit each other, the seconds from start to
// end if those are known, and the submit time of the job before.
func (t jobTimes) misfit(elapsed float64, previousSubmit int64) (misfit int) {
	const disorder, wrongSpan, overtaking = 4, 2, 1
	latest := int64(unknown)
	for _, instant := range []int64{t.submit, t.eligible, t.start, t.end} {
		if instant != unknown && instant < latest {
			misfit += disorder
		}
		latest = max(latest, instant)
	}
	// Without the Suspended column, a job's start and end may be further apart than it ran, but never closer.
	if shortfall := elapsed - float64(t.end-t.start); elapsed != unknown && t.start != unknown && t.end != unknown {
		if shortfall > 0 {
			misfit += disorder
		} else if shortfall <= -hour/2 {
			misfit += wrongSpan
		}
	}
	if t.submit < previousSubmit {
		misfit += overtaking
	}
	return misfit
}

// chooseTimes chooses among the instants of Submit, Eligible, Start and End. It
// takes the earliest of those that fit best, and reports whether there were several.
func chooseTimes(options [4]instants, elapsed float64, previousSubmit int64) (best jobTimes, isGuess bool) {
	best = jobTimes{options[0].early, options[1].early, options[2].early, options[3].early}
	if best == (jobTimes{options[0].late, options[1].late, options[2].late, options[3].late}) {
		return best, false
	}
	least := math.MaxInt
	for _, submit := range options[0].both() {
		for _, eligible := range options[1].both() {
			for _, start := range options[2].both() {
				for _, end := range options[3].both() {
					t := jobTimes{submit, eligible, start, end}
					// Most jobs are eligible at once.
					if options[0] == options[1] && submit != eligible {
						continue
					}
					if misfit := t.misfit(elapsed, previousSubmit); misfit < least {
						best = t
						least = misfit
						isGuess = false
					} else if misfit == least {
						isGuess = true
					}
				}
			}
		}
	}
	return best, isGuess
}

// changingZones have, between them, the rules of nearly everyone who changes the clocks, or did.
var changingZones = sync.OnceValue(func() (locations []*time.Location) {
	for _, name := range []string{
		"Europe/London", "Europe/Paris", "Europe/Athens", "Europe/Moscow", "Europe/Istanbul", "America/New_York",
		"America/Mexico_City", "America/Sao_Paulo", "America/Santiago", "Australia/Sydney", "Pacific/Auckland",
		"Asia/Jerusalem", "Asia/Beirut", "Asia/Tehran", "Africa/Cairo", "Africa/Casablanca",
	} {
		if location, err := time.LoadLocation(name); err == nil {
			locations = append(locations, location)
		}
	}
	return locations
})

// clocksWentForward reports whether some zone skipped an hour between two readings.
func clocksWentForward(start, end int64) bool {
	for _, location := range changingZones() {
		z := zone{location: location}
		from, fromExists := z.instantsOf(timestamp{start, true})
		until, untilExists := z.instantsOf(timestamp{end, true})
		if fromExists && untilExists && until.early-from.late == end-start-hour {
			return true
		}
	}
	return false
}
