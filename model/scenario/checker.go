package scenario

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
)

// Checker looks over the inputs of one sweep before anything runs. It is safe
// for concurrent use.
type Checker struct {
	library *Library

	mu      sync.Mutex
	notices map[string]bool
	// columns has the optional columns of each file of jobs, and whether any run uses each.
	columns map[fileColumn]bool
	// references has the default reference speeds of each workload that needs one.
	references map[uint64]speedRange
	attributes []model.Column
	// texts are those of the expressions, which are known by their key and source.
	texts       []soughtText
	expressions map[[2]string]bool
	// These say that some run has watts, and a table of carbon intensity.
	hasWatts, hasCarbon atomic.Bool
}

// NewChecker returns a checker for one sweep.
func (l *Library) NewChecker() *Checker {
	return &Checker{
		library:     l,
		notices:     map[string]bool{},
		columns:     map[fileColumn]bool{},
		references:  map[uint64]speedRange{},
		expressions: map[[2]string]bool{},
	}
}

// Check finds the faults in a run's input, and leaves its files in the cache.
func (c *Checker) Check(v param.Values) error {
	l := c.library
	if err := l.checkSchedulers(v); err != nil {
		return err
	}
	run := l.prepared.Get().(*preparedRun)
	defer l.prepared.Put(run)
	if err := l.preview(run, v); err != nil {
		return unlessTooLarge(err)
	}
	if err := l.checkPolicyPrograms(v, run); err != nil {
		return err
	}
	c.notice(run.jobs.Notices...)
	c.notice(run.Platform.Notices...)
	if !run.drawsJobs(v) {
		c.notice(run.rejectionNotices(run.misfits(), true)...)
	}
	if run.changes != nil {
		c.notice(run.changes.Notices...)
	}
	c.noteLayout(v, run)
	c.noteRequestedTimes(v, &run.jobs)
	c.noteAttributes(run)
	c.noteTexts(v, run.Truth.Attributes)
	c.noteEnergy(run)
	file := v.File("workload.file")
	if file == nil && !run.jobs.InSeconds && run.jobs.Deadline == nil {
		return nil
	}
	summary := l.summarise(v)
	if file != nil {
		c.noteColumns(v, run, file.Name, summary.HasData)
	}
	if summary.UsesReference() && !v.Has(referenceKey) && !platform.Draws(v) {
		c.noteReference(v, &summary, 0, run.jobs.ReferenceMIPS)
	}
	return nil
}

func (c *Checker) notice(texts ...string) {
	for _, text := range texts {
		c.mu.Lock()
		c.notices[text] = true
		c.mu.Unlock()
	}
}

// fileColumn is a column that only some runs use, with the reason why the others do not.
type fileColumn struct{ file, name, cause string }

func (c *Checker) noteColumns(v param.Values, run *preparedRun, file string, hasData bool) {
	l, w := c.library, &run.jobs
	note := func(name, cause string, used bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		column := fileColumn{file, name, cause}
		c.columns[column] = c.columns[column] || used
	}
	if hasData && hasNetwork(l, v) {
		note("sizes", "no link has a bandwidth or latency", run.hasLinks() || l.readsSizes(v))
	}
	if w.Target.Index != nil {
		used := !l.ignores(v, model.Targets) || v.String(brokers.LayoutKey) == brokers.Peers
		note("resources", "only the scheduler fixed and the layout peers follow them", used)
	}
}

// noteLayout tells of a layout that has nothing to make several brokers of.
func (c *Checker) noteLayout(v param.Values, run *preparedRun) {
	switch layout := v.String(brokers.LayoutKey); {
	case layout == brokers.User && run.jobs.User.Index == nil:
		c.notice(brokers.LayoutKey + " user makes only one broker, as the jobs have no users; " +
			"set workload.users, or give their file the column user")
	case layout == brokers.Tree && !run.Platform.Tree:
		c.notice(brokers.LayoutKey + " tree makes only one broker, as the platform is no tree")
	}
}

// noteRequestedTimes tells of a table that has only estimates, under slurm, which plans with limits.
func (c *Checker) noteRequestedTimes(v param.Values, jobs *model.Workload) {
	file := v.File("workload.file")
	if file == nil || jobs.Trace != nil || jobs.Estimate == nil {
		return
	}
	most := v.Float("workload.max_limit") // which also gives limits to jobs that have none
	hasLimits := slices.ContainsFunc(jobs.Limit, func(limit float64) bool { return limit > 0 && limit != most })
	if !hasLimits && (jobs.Limit == nil || slices.Contains(jobs.Limit, 0)) && c.library.usesSlurm(v) {
		c.notice(file.Name + ": it has estimates but no limits, so slurm takes a partition's DefaultTime or MaxTime " +
			"before them; to make them the requests, set workload.map: {limit: estimate}")
	}
}

// Finish finds the faults that only several runs together show. Its notices say
// what the inputs hold that has no effect on any.
func (c *Checker) Finish() (notices []string, err error) {
	if err := c.checkReferences(); err != nil {
		return nil, err
	}
	for column, used := range c.columns {
		if !used {
			c.notice(fmt.Sprintf("%s: the jobs' %s have no effect: %s", column.file, column.name, column.cause))
		}
	}
	c.noticeAbsentTexts()
	return slices.Sorted(maps.Keys(c.notices)), nil
}
