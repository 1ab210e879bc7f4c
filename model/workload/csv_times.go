package workload

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// readSubmits takes dates as seconds since 1970, until startClock.
func readSubmits(r *csvReader, s columnar.Source) columnar.Reader {
	b := columnar.NewBuilder(&r.w.Submit, 0, s.Capacity)
	emptyLine := 0
	return columnar.Reader{
		Row: func(job int) {
			seconds, isDate := s.Time(s.Column)
			b.Add(job, seconds)
			if r.hasDates = r.hasDates || isDate; !s.Given(s.Column) && emptyLine == 0 {
				emptyLine = s.Line()
			}
			if r.hasDates && emptyLine > 0 {
				s.FailAt(emptyLine, "submit is empty, and other jobs have dates")
			}
		},
		Batch: b.AddAll,
	}
}

// readDeadlines takes a date for the moment at which the job is due. Its submit time has been read.
func readDeadlines(r *csvReader, s columnar.Source) columnar.Reader {
	b := columnar.NewBuilder(&r.w.Deadline, 0, s.Capacity)
	return columnar.Reader{
		Row: func(job int) {
			seconds, isDate := s.Time(s.Column)
			if isDate {
				submit := model.Optional(r.w.Submit, job)
				second := math.Floor(submit)
				seconds = input.Rebased(seconds, second) - input.Rebased(submit, second)
				if submit < dates.EarliestUnixTime && !r.hasDates {
					s.Refuse(s.Column, "is a date, but the job's submit time is none")
				} else if seconds <= 0 {
					s.Refuse(s.Column, "is not after the job's submit time")
				}
			}
			b.Add(job, seconds)
		},
		Batch: b.AddAll,
	}
}

// finishTimes starts the clock, and looks for times that are not what the file's writer meant.
func (r *csvReader) finishTimes() {
	submit := r.Named("submit")
	if !r.hasDates && areSpreadsheetDays(r.w.Submit) && !r.IsComputed(submit) {
		r.refuseUnit(submit, "dates that a spreadsheet has saved as days", "(%s - 25569) * 86400")
	}
	if !r.hasDates && (r.w.Submit == nil || r.w.Submit[0] < dates.EarliestUnixTime) {
		return
	}
	first, last := submitRange(r.w)
	if r.hasDates {
		startClock(r.w)
	} else if unit, power := dates.SmallUnit(first, last); unit != "" && !r.IsComputed(submit) {
		r.refuseUnit(submit, "Unix times in "+unit, "%s / 1e"+strconv.Itoa(power))
	}
	isMoment := func(deadline float64) bool { return deadline > first }
	if first >= dates.EarliestUnixTime && slices.ContainsFunc(r.w.Deadline, isMoment) {
		r.checkDeadlinesAreSpans(submit)
	}
}

// checkDeadlinesAreSpans refuses deadlines that look like Unix times, unless the user has computed them.
func (r *csvReader) checkDeadlinesAreSpans(submit int) {
	if deadline := r.Named("deadline"); !r.IsComputed(deadline) {
		name := input.Identifier(r.Written(deadline))
		r.FailAt(0, "%s looks like a moment, but counts from each job's submit time; "+
			"set workload.map: {deadline: %s - %s}, or if it is meant so {deadline: %s * 1}",
			r.Written(deadline), name, input.Identifier(r.Written(submit)), name)
	}
}

// areSpreadsheetDays knows dates of the years 2000 to 2049 that a spreadsheet has saved as numbers.
func areSpreadsheetDays(times []float64) bool {
	const earliest, latest = 36526, 54789
	return !slices.ContainsFunc(times, func(t float64) bool { return t < earliest || t >= latest }) &&
		slices.ContainsFunc(times, func(t float64) bool { return t != math.Floor(t) })
}

// refuseUnit fails for submit times that seem not to be seconds. In the formula for seconds, %s is their column.
func (r *csvReader) refuseUnit(submit int, seeming, formula string) {
	name := input.Identifier(r.Written(submit))
	r.FailAt(0, "%s looks like %s; set workload.map: {submit: %s}, or if they are seconds {submit: %s * 1}",
		r.Written(submit), seeming, fmt.Sprintf(formula, name), name)
}

// startClock makes the whole second of the first of some dates time 0.
func startClock(w *model.Workload) {
	first, _ := submitRange(w)
	w.UnixTime = math.Floor(first)
	for job, submit := range w.Submit {
		w.Submit[job] = input.Rebased(submit, w.UnixTime)
	}
}
