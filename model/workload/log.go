package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/param"
)

// record is a job as a cluster's log has it. What the log lacks is not
// positive; for submit and wait it is negative.
type record struct {
	submit, wait, run, requested, width float64
	ending                              ending
}

// ending is whether a job was killed at its limit, where the log says so.
type ending uint8

const (
	unstated ending = iota
	killed
	endedByItself
)

// terms returns the length and limit with which a replay ends as the log says, and the job's estimate.
func (r *record) terms() (length, limit, estimate float64) {
	length = r.run
	limit = max(r.requested, 0)
	estimate = r.run
	if limit > 0 {
		estimate = limit
	}
	switch {
	case r.ending == killed && (limit == 0 || r.run <= limit):
		length, limit = r.run+1, r.run // it had more to do; nobody knows how much
	case r.ending == endedByItself && r.run > limit:
		limit = 0
	}
	return length, limit, estimate
}

// logBuilder cleans the records of any log in the same way, and counts what it drops.
type logBuilder struct {
	w             *model.Workload
	ids           idBuilder
	users         *columnar.LabelBuilder
	cores         columnar.Builder[int32]
	waits, limits columnar.Builder[float64]
}

func newLogBuilder(capacity int) *logBuilder {
	w := &model.Workload{
		InSeconds: true, Trace: &model.Trace{},
		Length: make([]float64, 0, capacity), Submit: make([]float64, 0, capacity),
	}
	return &logBuilder{
		w:      w,
		ids:    idBuilder{w, capacity},
		users:  columnar.NewLabelBuilder(&w.User, capacity),
		cores:  columnar.NewBuilder(&w.Cores, 1, capacity),
		waits:  columnar.NewBuilder(&w.RecordedWait, unknown, capacity),
		limits: columnar.NewBuilder(&w.Limit, 0, capacity),
	}
}

// unusable returns why a record cannot be replayed, or "".
func (r *record) unusable() string {
	switch {
	case r.run <= 0:
		return "no run time"
	case r.width <= 0:
		return "no cores"
	case r.submit < 0:
		return "no submit time"
	}
	return ""
}

// add appends a usable record, whose id and user the caller adds next.
func (b *logBuilder) add(r *record) (job int, err error) {
	w := b.w
	job = w.Jobs()
	length, limit, estimate := r.terms()
	w.Length = append(w.Length, length)
	w.Submit = append(w.Submit, r.submit)
	b.cores.Add(job, int32(min(r.width, model.MaxCores)))
	b.waits.Add(job, max(r.wait, unknown))
	if w.Estimate == nil && estimate != limit { // until now, each job's estimate was its limit
		w.Estimate = append(make([]float64, 0, cap(w.Length)), w.Limit...)
	}
	b.limits.Add(job, limit)
	if w.Estimate != nil {
		w.Estimate = append(w.Estimate, estimate)
	}
	const most = model.MaxAmount
	switch {
	case job == model.MaxJobs:
		err = errTooManyJobs()
	case r.submit > most || r.wait > most || r.run > most || r.requested > most:
		err = fmt.Errorf("the job has a time above the limit of %v s", most)
	case r.width > model.MaxCores || r.width != float64(int32(r.width)):
		err = fmt.Errorf("the job has %v cores, which is not a whole number up to %d", r.width, model.MaxCores)
	}
	return job, err
}

func (b *logBuilder) drop(reason string, jobs int) { note(b.w.Trace, reason, jobs, true) }

func (b *logBuilder) note(reason string, jobs int) { note(b.w.Trace, reason, jobs, false) }

func (b *logBuilder) finish() *model.Workload {
	w := b.w
	if w.Estimate == nil {
		w.Estimate = w.Limit
	}
	w.Trace.Notes = slices.DeleteFunc(w.Trace.Notes, func(n model.TraceNote) bool { return n.Jobs == 0 })
	return w
}

// note adds to the count of a reason.
func note(t *model.Trace, reason string, jobs int, dropped bool) {
	if t == nil || jobs == 0 {
		return
	}
	for i := range t.Notes {
		if t.Notes[i].Reason == reason {
			t.Notes[i].Jobs += jobs
			return
		}
	}
	t.Notes = append(t.Notes, model.TraceNote{Reason: reason, Jobs: jobs, Dropped: dropped})
}

// noteLimits counts the jobs of a trace that are cut, or have no limit.
func noteLimits(w *model.Workload) {
	cut, overran, unlimited := 0, 0, 0
	for job, run := range w.Length {
		switch limit := model.Optional(w.Limit, job); {
		case limit == 0 && w.Estimate != nil && w.Estimate[job] < run:
			overran++
		case limit == 0:
			unlimited++
		case run > limit:
			cut++
		}
	}
	note(w.Trace, "cut at the requested time", cut, false)
	note(w.Trace, "ran past the requested time, as the log says", overran, false)
	note(w.Trace, "no requested time, so the estimate is exact", unlimited, false)
}

func listDropped(t *model.Trace) string {
	var list strings.Builder
	for i := 0; t != nil && i < len(t.Notes); i++ {
		fmt.Fprintf(&list, "; %s: %d", t.Notes[i].Reason, t.Notes[i].Jobs)
	}
	return list.String()
}

// division filters a log by cluster or partition, and reports a mix of them.
type division struct {
	noun, reason string
	// wanted is nil if all are.
	wanted   []string
	isStated bool
	parts    []part
	byName   map[string]int
	last     int
}

type part struct {
	name   string
	wanted bool
	kept   int
}

func newDivision(noun, wanted string) *division {
	d := &division{noun: noun, reason: "in another " + noun, isStated: wanted != "", byName: map[string]int{}}
	for name := range strings.SplitSeq(wanted, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			d.wanted = append(d.wanted, name)
		}
	}
	return d
}

// admits reports whether the jobs of a part are wanted, and makes it the current one.
func (d *division) admits(name []byte) bool {
	if len(d.parts) == 0 || d.parts[d.last].name != string(name) {
		var known bool
		d.last, known = d.byName[string(name)]
		if !known {
			p := part{name: string(name)}
			p.wanted = d.wanted == nil || slices.ContainsFunc(d.wanted, p.isNamed)
			d.last = len(d.parts)
			d.byName[p.name] = len(d.parts)
			d.parts = append(d.parts, p)
		}
	}
	return d.parts[d.last].wanted
}

func (p part) isNamed(name string) bool { return strings.EqualFold(name, p.name) }

// keep counts a job of the current part.
func (d *division) keep() { d.parts[d.last].kept++ }

// finish fails if the filter names a part that the log lacks.
func (d *division) finish(t *model.Trace, file *param.File) error {
	const mostListed = 12
	var names []string
	for _, p := range d.parts[:min(len(d.parts), mostListed)] {
		names = append(names, input.Quote(p.name))
	}
	for _, name := range d.wanted {
		if !slices.ContainsFunc(d.parts, func(p part) bool { return p.isNamed(name) }) {
			return param.ErrorIn("workload."+d.noun, "%s has no %s %s; its jobs are in %s", file.Name, d.noun, input.Quote(name), strings.Join(names, ", "))
		}
	}
	if d.isStated && d.wanted == nil {
		return param.ErrorIn("workload."+d.noun, "it names no %s", d.noun)
	}
	used := slices.DeleteFunc(d.parts, func(p part) bool { return p.kept == 0 || p.name == "" })
	for _, p := range used {
		if len(used) > mostListed {
			note(t, fmt.Sprintf("mixed from %d %ss", len(used), d.noun), p.kept, false)
		} else if len(used) > 1 {
			note(t, fmt.Sprintf("mixed from %s %s", d.noun, strings.ToValidUTF8(p.name, "?")), p.kept, false)
		}
	}
	return nil
}
