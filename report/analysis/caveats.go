package analysis

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// Caveats is what a reader must know about some runs before trusting their numbers.
type Caveats struct {
	JobCounts
	// Unsent is in bytes, and Unpaid in the unit of the prices.
	Unsent, Unpaid Saving
	// Clairvoyant names the schedulers that may read jobs before they are submitted.
	Clairvoyant []string
}

// JobCounts says what became of the jobs of some runs.
type JobCounts struct {
	// Runs counts those with results, and Jobs their jobs. Both are 0 if no run of the folder has a caveat.
	Runs, Jobs               int
	Rejected, Failed, Killed Fate
	// ByPolicy says that a policy killed some of those that were killed.
	ByPolicy bool
}

// Fate counts the jobs that ended in one way.
type Fate struct {
	Jobs int
	// Most is their greatest number in one run, which had Of jobs.
	Most, Of int
}

// Saving is how much less some runs sent or paid than the workload and platform say.
type Saving struct {
	Runs       int
	Amount     float64
	Schedulers []string
	// Undeclared says that one of the schedulers does not declare it.
	Undeclared bool
}

// Columns names those of the runs table that the caveats come from.
func (c *Caveats) Columns() (columns []string) {
	if c.Unfinished() > 0 {
		columns = append(columns, "finished", "rejected", "failed", "killed")
	}
	if c.Unsent.Runs > 0 {
		columns = append(columns, sizes.Saved)
	}
	if c.Unpaid.Runs > 0 {
		columns = append(columns, prices.Saved)
	}
	if c.Clairvoyant != nil {
		columns = append(columns, clairvoyant)
	}
	return columns
}

// Unfinished counts the jobs that did not finish.
func (c *Caveats) Unfinished() int { return c.Rejected.Jobs + c.Failed.Jobs + c.Killed.Jobs }

const clairvoyant = "clairvoyant"

// IsCaveat reports whether a metric only says how far a run can be compared, and is no result.
func IsCaveat(metric string) bool {
	return slices.Contains([]string{sizes.Declared, prices.Declared, clairvoyant, sourceWeeks}, metric)
}

// nullIsResult reports whether a metric is null in a run that finished its jobs on the usual terms.
func nullIsResult(metric string) bool {
	return slices.Contains([]string{sizes.Saved, prices.Saved, sizes.Declared, "unfinished_digest", "killed_digest"},
		metric)
}

// caveatColumns holds metrics by run. A column that no run has is nil.
type caveatColumns struct {
	results                                        *source.Results
	jobs, rejected, failed, killed, terminated     []float64
	unsent, ownSizes, unpaid, ownPrices, foresight []float64
}

// readCaveats returns nil if no run has a caveat.
func readCaveats(r *source.Results) *caveatColumns {
	c := &caveatColumns{
		results: r, unsent: r.Recorded(sizes.Saved), unpaid: r.Recorded(prices.Saved),
		foresight: r.Recorded(clairvoyant),
	}
	if r.Recorded("unfinished_digest") != nil {
		c.rejected = r.Recorded("rejected")
		c.failed = r.Recorded("failed")
		c.killed = r.Recorded("killed")
		c.terminated = r.Recorded("terminated")
	} else if c.unsent == nil && c.unpaid == nil && c.foresight == nil {
		return nil
	}
	c.jobs = r.Runs.Numbers("jobs")
	c.ownSizes = r.Recorded(sizes.Declared)
	c.ownPrices = r.Recorded(prices.Declared)
	return c
}

// add counts a run. Its prices matter only if cost does.
func (columns *caveatColumns) add(c *Caveats, run int32, cost bool) {
	if !isNumber(columns.jobs[run]) {
		return
	}
	jobs := int(columns.jobs[run])
	c.Runs++
	c.Jobs += jobs
	count := func(f *Fate, counts []float64) {
		if has(counts, run) {
			n := int(counts[run])
			f.Jobs += n
			if n > f.Most {
				f.Most, f.Of = n, jobs
			}
		}
	}
	count(&c.Rejected, columns.rejected)
	count(&c.Failed, columns.failed)
	count(&c.Killed, columns.killed)
	c.ByPolicy = c.ByPolicy || has(columns.terminated, run)
	save := func(s *Saving, saved, declared []float64) {
		if has(saved, run) {
			s.Runs++
			s.Amount += saved[run]
			s.Undeclared = s.Undeclared || !has(declared, run)
			s.Schedulers = columns.withScheduler(s.Schedulers, run)
		}
	}
	save(&c.Unsent, columns.unsent, columns.ownSizes)
	if cost {
		save(&c.Unpaid, columns.unpaid, columns.ownPrices)
	}
	if has(columns.foresight, run) {
		c.Clairvoyant = columns.withScheduler(c.Clairvoyant, run)
	}
}

func (columns *caveatColumns) withScheduler(names []string, run int32) []string {
	if name := columns.results.Runs.Axis("scheduler.name").Value(run); !slices.Contains(names, name) {
		return append(names, name)
	}
	return names
}

// CaveatsIn sums up the runs of some studies, or with none named, every run of a folder.
func CaveatsIn(r *source.Results, studies []string) (c Caveats) {
	columns := readCaveats(r)
	if columns == nil {
		return c
	}
	for run := range int32(r.Runs.Len) {
		if studies == nil || slices.Contains(studies, r.Runs.Axis(spec.StudyAxis).Value(run)) {
			columns.add(&c, run, true)
		}
	}
	return c
}

// HasCaveats reports whether any run of the folder has one.
func (a *Analysis) HasCaveats() bool { return a.caveats != nil }

// Caveats sums up the runs of some cells, each once, as far as they bear on some metrics.
// Of a cell that pictures one run, only that run counts.
func (a *Analysis) Caveats(cells []int32, metrics ...string) (c Caveats) {
	if a.caveats == nil {
		return c
	}
	cost := slices.ContainsFunc(metrics, func(name string) bool {
		m := a.metrics[name]
		return m != nil && slices.ContainsFunc(m.rule.Terms, func(t Term) bool { return t.Saved == prices.Saved })
	})
	a.seen.reset(a.Results.Runs.Len)
	for _, cell := range cells {
		if cell == frame.None {
			continue
		}
		entries := a.entries(cell)
		if a.Item.DrawsOneRun() {
			entries.to = entries.from + 1
		}
		for entry := entries.from; entry < entries.to; entry++ {
			if run := a.run(entry); a.seen.add(run) {
				a.caveats.add(&c, run, cost)
			}
		}
	}
	return c
}

// numberSet is a set of small numbers that is emptied in constant time.
type numberSet struct {
	addedIn    []uint32
	generation uint32
}

// reset empties the set, and makes room for the numbers below a limit.
func (s *numberSet) reset(limit int) {
	s.generation++
	if len(s.addedIn) < limit {
		s.addedIn = make([]uint32, limit)
	}
}

// add reports whether the number is new.
func (s *numberSet) add(number int32) bool {
	isNew := s.addedIn[number] != s.generation
	s.addedIn[number] = s.generation
	return isNew
}
