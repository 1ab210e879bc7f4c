// Package calendar slows resources by the time of the week.
package calendar

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

const (
	hour = 3600
	day  = 24 * hour
	week = 7 * day
)

// UnixEpoch is the seconds from Monday 00:00 UTC to Unix time 0, which was on a Thursday.
const UnixEpoch = 3 * day

// Calendar says when resources are at peak and on holiday, in their local time.
type Calendar struct {
	// Start is the seconds from Monday 00:00 UTC to time 0.
	Start float64
	// PeakFrom and PeakTo are hours of the day; the peak may cross midnight.
	PeakFrom, PeakTo float64
	// Holidays marks days of the week, from Monday.
	Holidays [7]bool
}

// Week converts between wall time and the time that a core has for tasks, which
// calendar load makes less. On a nil Week the two are the same.
type Week struct {
	// phase is the local time of the week at time 0.
	phase   float64
	periods []period
	// usable is the seconds that a whole week gives.
	usable float64
}

// period is a stretch of the week with one load.
type period struct{ start, usableBefore, share float64 }

// NewWeek returns a resource's week, or nil if it has no load.
func NewWeek(c *Calendar, r *model.Resource) *Week {
	if r.PeakLoad == 0 && r.OffPeakLoad == 0 && r.HolidayLoad == 0 {
		return nil
	}
	w := &Week{phase: math.Mod(math.Mod(c.Start+float64(r.TimeZone*hour), week)+week, week)}
	edges := [4]float64{0, min(c.PeakFrom, c.PeakTo), max(c.PeakFrom, c.PeakTo), 24}
	loads := [3]float64{r.OffPeakLoad, r.PeakLoad, r.OffPeakLoad}
	if c.PeakFrom > c.PeakTo {
		loads = [3]float64{r.PeakLoad, r.OffPeakLoad, r.PeakLoad}
	}
	for weekday, holiday := range c.Holidays {
		for i, load := range loads {
			if holiday {
				load = r.HolidayLoad
			}
			start := float64(weekday*day) + float64(edges[i]*hour)
			w.periods = append(w.periods, period{start: start, usableBefore: w.usable, share: 1 - load})
			w.usable += float64((edges[i+1] - edges[i]) * hour * (1 - load))
		}
	}
	return w
}

// MeanShare returns the share of a whole week that a core has for tasks.
func (w *Week) MeanShare() float64 { return w.Usable(0, week) / week }

// Usable returns the seconds that a core has for tasks between two times.
func (w *Week) Usable(from, to float64) float64 {
	if w == nil {
		return to - from
	}
	return w.usableBetween(from, to)
}

// After returns when a core has had this many seconds for tasks.
func (w *Week) After(now, seconds float64) float64 {
	if w == nil {
		return now + seconds
	}
	return w.after(now, seconds)
}

// position is where a time lies in the calendar.
type position struct {
	// usable is the seconds that a core has had since the first week began.
	usable float64
	// share holds for the seconds left of the period. Working within the period
	// keeps a short time from being rounded to the precision of a week.
	share, left float64
}

func (w *Week) locate(time float64) position {
	local := time + w.phase
	weeks := math.Floor(local / week)
	local -= float64(weeks * week)
	at, end := len(w.periods)-1, float64(week)
	for ; at > 0 && w.periods[at].start > local; at-- {
		end = w.periods[at].start
	}
	p := w.periods[at]
	return position{float64(weeks*w.usable) + p.usableBefore + float64((local-p.start)*p.share), p.share, end - local}
}

func (w *Week) usableBetween(from, to float64) float64 {
	start := w.locate(from)
	if to-from <= start.left {
		return float64((to - from) * start.share)
	}
	return w.locate(to).usable - start.usable
}

func (w *Week) after(now, seconds float64) float64 {
	start := w.locate(now)
	if wall := seconds / start.share; wall <= max(start.left, 0) || math.IsInf(wall, 1) {
		return now + wall
	}
	goal := start.usable + seconds
	weeks := math.Floor(goal / w.usable)
	goal -= float64(weeks * w.usable)
	at := len(w.periods) - 1
	for at > 0 && w.periods[at].usableBefore > goal {
		at--
	}
	p := w.periods[at]
	return max(now+seconds, float64(weeks*week)+p.start+(goal-p.usableBefore)/p.share-w.phase)
}
