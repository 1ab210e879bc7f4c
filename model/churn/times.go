package churn

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
)

const fromFirstJob = "first-job"

// placeDates puts dates on the clock of the submit times. That has no time before 0, so what happened earlier
// happens then, in its order, and a local job has only the rest of its run time.
func (s *Source) placeDates(v param.Values, w *model.Workload) error {
	name := v.File(changesKey).Name
	switch {
	case !s.hasDates:
		return nil
	case v.Has(timesFromKey):
		return param.ErrorIn(timesFromKey, "%s has dates, so this would have no effect", name)
	case w.UnixTime == 0:
		return param.ErrorIn(changesKey, "%s has dates and the jobs have none; write its times as seconds", name)
	}
	placed := s.listed[:0]
	for _, c := range s.listed {
		c.Time = input.Rebased(c.Time, w.UnixTime) + w.Origin
		if c.Time < 0 && c.Kind == engine.LocalJob {
			if c.Seconds += c.Time; c.Seconds <= 0 {
				continue
			}
		}
		c.Time = max(c.Time, 0)
		placed = append(placed, c)
	}
	s.listed = placed
	return nil
}

// checkTimeOrigin reads what the file's times count from. If the sweep does not say,
// it refuses changes that seem to be on another clock than the jobs.
func (s *Source) checkTimeOrigin(v param.Values, w *model.Workload, p *model.Platform) error {
	s.fromFirstJob = v.String(timesFromKey) == fromFirstJob
	if len(s.listed) == 0 || v.Has(timesFromKey) || s.hasDates {
		return nil
	}
	name := v.File(changesKey).Name
	first := s.listed[0].Time
	last := s.listed[len(s.listed)-1].Time
	firstJob := s.origin + s.firstSubmit
	endsAfterFirstJob := func(c engine.Change) bool { return c.Time+c.Seconds >= firstJob }
	// Generated jobs are drawn, and only a few are built for a check. So with them,
	// the only changes refused are those whose times look like Unix dates.
	isFile := v.Has("workload.file")
	tooEarly := isFile && last > 0 && !slices.ContainsFunc(s.listed, endsAfterFirstJob)
	switch {
	case tooEarly && (v.Float("workload.from") > 0 || w.SourceWeeks > 0): // a part of a log may well miss the changes
		notice := fmt.Sprintf("%s: in some runs every change falls before the first job; see %s", name, timesFromKey)
		s.Notices = append(slices.Clip(s.Notices), notice)
	case tooEarly:
		return param.ErrorIn(changesKey,
			"every change in %s falls before the first job: the last is at %v s, and that job at %v s. "+
				"To time them from it, set %s: %s; if they are meant so, set it to zero",
			name, param.Plain(last), param.Plain(firstJob), timesFromKey, fromFirstJob)
	case (isFile || first > dates.EarliestUnixTime) && first > lastPossibleEnd(w, p):
		return param.ErrorIn(changesKey,
			"every change in %s falls long after the last job: the first is at %v s, and the jobs start at %v s. "+
				"Write the times as seconds from the first job, and set %s: %s",
			name, param.Plain(first), param.Plain(firstJob), timesFromKey, fromFirstJob)
	}
	return nil
}

// lastPossibleEnd is a year after the jobs would end, one by one on the slowest core.
func lastPossibleEnd(w *model.Workload, p *model.Platform) float64 {
	const year = 365 * 24 * 3600
	slowest, end := model.MaxMIPS, 0.0
	for r := range p.Resources {
		if p.Resources[r].Cores > 0 {
			slowest = min(slowest, w.Speed(&p.Resources[r]))
		}
	}
	lastSubmit := 0.0
	for job, length := range w.Length {
		lastSubmit = max(lastSubmit, w.SubmitTime(job))
		end += length / slowest
	}
	return lastSubmit + end + year
}
