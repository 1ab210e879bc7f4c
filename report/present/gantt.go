package present

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/runner/results"
)

func (v *view) gantt(c *chart.Chart) plotter {
	c.Kind, c.X.Label = chart.Gantt, withUnit("Time", param.Seconds)
	return func(panel subset) chart.Panel {
		runID := v.runOf(panel)
		s := newScheduleReader()
		for _, resource := range v.details(runID, param.PerResource) {
			s.addResource(resource.name, resource.number("cores"))
		}
		run := v.analysis.Run(panel.cells[0])
		s.wasPreempted = func(ran, limit float64) bool { return WasPreempted(v.results, run, ran, limit) }
		attempts := v.results.Runs.Numbers("jobs")[run] + v.results.Runs.Numbers("lost_attempts")[run]
		if attempts > 0 {
			s.Jobs = make([]chart.Job, 0, int(min(attempts, 1<<24)))
		}
		v.fail(v.results.ScanRun(results.LostAttemptsFile, runID, nil, s.addLostAttempts))
		v.fail(v.results.ScanRun(results.JobsFolder, runID, []string{
			"job_id", "resource", "requested_number_of_resources", "allocated_resources", "bundle", "final_state",
			"submission_time", "dispatch_time", "arrival_time", "starting_time", "end_time", "finish_time",
			"allocated_nodes", "requested_time",
		}, s.addJobs))
		if s.neverRan > 0 {
			v.note("%s never ran to an end, and only lost attempts are drawn for them.", count(s.neverRan, "job"))
		}
		if s.lostAtRouters > 0 {
			v.note("Routers have no lane, so %s there %s not drawn.",
				count(s.lostAtRouters, "lost attempt"), pick(s.lostAtRouters == 1, "is", "are"))
		}
		return chart.Panel{Schedule: s.finish()}
	}
}

// A scheduleReader turns a run's stored jobs and lost attempts into a Gantt chart's schedule.
type scheduleReader struct {
	chart.Schedule
	lanes                   map[string]int
	neverRan, lostAtRouters int
	// lost counts the lost attempts, which are the first of the Jobs.
	lost int
	// returns has the times at which a job's attempts went back to the broker, by its name.
	returns map[string][]float64
	bundles map[bundleKey]bundle
	// wasPreempted is asked of killed jobs.
	wasPreempted func(ran, limit float64) bool
}

// A bundle's killed jobs are drawn apart from its finished ones.
type bundleKey struct {
	name   string
	ending chart.Ending
}

// A bundle of some size is drawn as the job at one index.
type bundle struct{ index, size int }

func newScheduleReader() *scheduleReader {
	return &scheduleReader{lanes: map[string]int{}, returns: map[string][]float64{}, bundles: map[bundleKey]bundle{}}
}

func (s *scheduleReader) addResource(name string, cores float64) {
	if cores > 0 {
		s.lanes[name] = len(s.Lanes)
		s.Lanes = append(s.Lanes, chart.Lane{Name: name, Cores: int(cores)})
	}
}

func (s *scheduleReader) addJobs(jobs *frame.Table) error {
	ids, resources := jobs.Column("job_id"), jobs.Column("resource")
	cores := jobs.Column("requested_number_of_resources")
	allocated, nodes := jobs.Column("allocated_resources"), jobs.Column("allocated_nodes")
	submit, dispatch := jobs.Column("submission_time"), jobs.Column("dispatch_time")
	arrival, finish := jobs.Column("arrival_time"), jobs.Column("finish_time")
	start, end := jobs.Column("starting_time"), jobs.Column("end_time")
	bundles, states := jobs.Column("bundle"), jobs.Column("final_state")
	limits := jobs.Column("requested_time")
	for row := range jobs.Rows {
		lane, placed := s.lanes[resources.Text(row)]
		if !placed || start.IsNull(row) || end.IsNull(row) {
			s.neverRan++
			continue
		}
		job := chart.Job{
			Name: ids.Text(row), Lane: lane, Cores: int(cores.Float(row)),
			Dispatch: dispatch.Float(row), Arrival: arrival.Float(row),
			Start: start.Float(row), End: end.Float(row), Finish: finish.Float(row),
			Ending: pick(states.Text(row) == "killed", chart.Killed, chart.Finished),
		}
		if job.Ending == chart.Killed && s.wasPreempted(job.End-job.Start, limits.Float(row)) {
			job.Ending = chart.Preempted
		}
		job.Allocation = allocation(allocated.Text(row))
		held := 0 // on nodes, a job may hold more cores than it asks for
		for _, cores := range job.Allocation {
			held += cores.To - cores.From
		}
		if nodes != nil && !nodes.IsNull(row) {
			job.Cores, job.Nodes = held, someOf(strings.Fields(nodes.Text(row)))
		}
		job.Submit = submit.Float(row)
		for _, returned := range s.returns[job.Name] {
			if returned <= job.Dispatch { // a later one was a copy
				job.Submit = max(job.Submit, returned)
			}
		}
		s.add(job, bundles.Label(row))
	}
	return nil
}

// add joins the jobs of a bundle, since they travel and run as one.
func (s *scheduleReader) add(job chart.Job, bundleName string) {
	key := bundleKey{bundleName, job.Ending}
	b, begun := s.bundles[key]
	if begun {
		whole := &s.Jobs[b.index]
		whole.Cores = max(whole.Cores, job.Cores)
		whole.Submit = min(whole.Submit, job.Submit)
		whole.Start = min(whole.Start, job.Start)
		whole.End = max(whole.End, job.End)
	} else {
		b.index = len(s.Jobs)
		s.Jobs = append(s.Jobs, job)
	}
	if bundleName != "" {
		s.bundles[key] = bundle{b.index, b.size + 1}
	}
}

// finish names the bundles of more than one job, and joins those that were lost.
func (s *scheduleReader) finish() *chart.Schedule {
	for key, b := range s.bundles {
		if b.size > 1 {
			s.Jobs[b.index].Name = count(b.size, "job")
			s.Jobs[b.index].Bundle, s.Jobs[b.index].Bundled = key.name, true
		}
	}
	if len(s.bundles) > 0 {
		s.Jobs = append(joinLostBundles(s.Jobs[:s.lost]), s.Jobs[s.lost:]...)
	}
	return &s.Schedule
}

// allocation reads a text such as "0-3 7". Any other gives no cores.
func allocation(text string) (ranges []chart.CoreRange) {
	for field := range strings.FieldsSeq(text) {
		first, last, _ := strings.Cut(field, "-")
		from, firstErr := strconv.Atoi(first)
		to, lastErr := strconv.Atoi(cmp.Or(last, first))
		if firstErr != nil || lastErr != nil || to < from {
			return nil
		}
		ranges = append(ranges, chart.CoreRange{From: from, To: to + 1})
	}
	return ranges
}
