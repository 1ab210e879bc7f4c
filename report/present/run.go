package present

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

// subject holds one run's details about a resource or a step.
type subject struct {
	name    string
	metrics []string
	// A metric may be recorded more than once under one name.
	numbers map[string][]float64
	texts   map[string][]string
}

// number returns the mean of a metric's values, or NaN.
func (s *subject) number(metric string) float64 { return stat.Mean(s.numbers[metric], nil) }

func (s *subject) text(metric string) string {
	return strings.Join(s.texts[metric], source.TextSeparator)
}

// subjects reads a run's details of one scope, in order.
func (v *view) subjects(runID string, scope param.Scope) []*subject {
	var all []*subject
	byName := map[string]*subject{}
	v.fail(v.Results.ScanRun(results.DetailsFile, runID, nil, func(t *results.Table) error {
		for row := range t.Rows {
			text := func(column string) string { return t.Column(column).Text(row) }
			if text("scope") != string(scope) {
				continue
			}
			s := byName[text("name")]
			if s == nil {
				s = &subject{name: text("name"), numbers: map[string][]float64{}, texts: map[string][]string{}}
				byName[s.name] = s
				all = append(all, s)
			}
			metric := text("metric")
			s.metrics = append(s.metrics, metric)
			s.numbers[metric] = append(s.numbers[metric], t.Column("value").Float(row))
			s.texts[metric] = append(s.texts[metric], text("text"))
		}
		return nil
	}))
	return all
}

func (v *view) fail(err error) { v.err = cmp.Or(v.err, err) }

// runOf returns the identifier of the run that a panel pictures.
func (v *view) runOf(panel block) string {
	if from, to := v.Groups.Entries(panel.cells[0]); to-from > 1 {
		v.note("The first of %s.", Count(to-from, "replication"))
	}
	return v.Results.RunID(v.Run(panel.cells[0]))
}

func (v *view) tree(c *chart.Chart) plotter {
	c.Kind = chart.Tree
	return func(panel block) chart.Panel {
		var drawn chart.Panel
		runID := v.runOf(panel)
		for _, resource := range v.subjects(runID, param.PerResource) {
			node := chart.Node{Name: resource.name, Parent: resource.text("parent"), Detail: "router"}
			if cores := resource.number("cores"); cores > 0 {
				node.Detail = fmt.Sprintf("%s × %s MIPS", brief(cores), brief(resource.number("mips")))
			}
			drawn.Nodes = append(drawn.Nodes, node)
		}
		for i, step := range v.subjects(runID, param.PerStep) {
			drawn.Moves = append(drawn.Moves, v.moves(i+1, step)...)
		}
		return drawn
	}
}

// moves draws a step from each of its children to its master, labelled with its first number.
func (v *view) moves(number int, step *subject) []chart.Move {
	var label string
	for _, name := range step.metrics {
		if value := step.number(name); label == "" && !math.IsNaN(value) {
			label = strings.TrimSpace(brief(value) + " " + v.Results.Metric(param.PerStep, name).Unit)
		}
	}
	var moves []chart.Move
	for from := range strings.SplitSeq(step.text("children"), ", ") {
		if from != "" {
			moves = append(moves, chart.Move{Step: number, From: from, To: step.text("master"), Label: label})
			label = ""
		}
	}
	return moves
}

func (v *view) gantt(c *chart.Chart) plotter {
	c.Kind, c.X.Label = chart.Gantt, withUnit("Time", param.Seconds)
	return func(panel block) chart.Panel {
		runID := v.runOf(panel)
		t := &timetable{lanes: map[string]int{}, lastLoss: map[string]float64{}}
		for _, resource := range v.subjects(runID, param.PerResource) {
			if cores := resource.number("cores"); cores > 0 {
				t.lanes[resource.name] = len(t.Lanes)
				t.Lanes = append(t.Lanes, chart.Lane{Name: resource.name, Cores: int(cores)})
			}
		}
		run := v.Run(panel.cells[0])
		if stays := v.Results.Runs.Numbers("jobs")[run] + v.Results.Runs.Numbers("lost_attempts")[run]; stays > 0 {
			t.Jobs = make([]chart.Job, 0, int(min(stays, 1<<24)))
		}
		v.fail(v.Results.ScanRun(results.LostAttemptsFile, runID, nil, t.addLostAttempts))
		v.fail(v.Results.ScanRun(results.JobsFolder, runID, []string{
			"job_id", "resource", "requested_number_of_resources", "bundle", "final_state",
			"submission_time", "dispatch_time", "arrival_time", "starting_time", "end_time", "finish_time",
		}, t.addJobs))
		if t.neverRan > 0 {
			v.note("%s never ran to an end, and only lost attempts are drawn for them.", Count(t.neverRan, "job"))
		}
		return chart.Panel{Schedule: &t.Schedule}
	}
}

// timetable gathers a run's schedule.
type timetable struct {
	chart.Schedule
	lanes    map[string]int
	neverRan int
	// lastLoss is when a job went back to the broker, by its name.
	lastLoss map[string]float64
}

func (t *timetable) addJobs(jobs *results.Table) error {
	ids := jobs.Column("job_id")
	resources := jobs.Column("resource")
	cores := jobs.Column("requested_number_of_resources")
	bundles, states := jobs.Column("bundle"), jobs.Column("final_state")
	submit := jobs.Column("submission_time")
	dispatch := jobs.Column("dispatch_time")
	arrival := jobs.Column("arrival_time")
	start := jobs.Column("starting_time")
	end := jobs.Column("end_time")
	finish := jobs.Column("finish_time")
	for row := range jobs.Rows {
		lane, placed := t.lanes[resources.Text(row)]
		if !placed || start.IsNull(row) || end.IsNull(row) {
			t.neverRan++
			continue
		}
		t.Jobs = append(t.Jobs, chart.Job{
			Name: ids.Text(row), Lane: lane, Cores: int(cores.Float(row)), Bundle: source.Label(bundles, row),
			Submit: max(submit.Float(row), t.lastLoss[ids.Text(row)]), Dispatch: dispatch.Float(row), Arrival: arrival.Float(row),
			Start: start.Float(row), End: end.Float(row), Finish: finish.Float(row),
			Ending: pick(states.Text(row) == "killed", chart.Killed, chart.Finished),
		})
	}
	return nil
}

func (t *timetable) addLostAttempts(lost *results.Table) error {
	for row := range lost.Rows {
		lane, placed := t.lanes[lost.Column("resource").Text(row)]
		start := lost.Column("starting_time").Float(row)
		loss := lost.Column("loss_time").Float(row)
		attempt := chart.Job{
			Name: lost.Column("job_id").Text(row), Lane: lane, Cores: 1, Ending: chart.Lost,
			Submit: math.NaN(), Dispatch: lost.Column("dispatch_time").Float(row), Arrival: math.NaN(), Start: start, End: loss, Finish: math.NaN(),
		}
		if cores := math.Round(lost.Column("core_seconds").Float(row) / (loss - start)); cores > 1 && !math.IsInf(cores, 0) {
			attempt.Cores = int(cores)
		}
		t.lastLoss[attempt.Name] = max(t.lastLoss[attempt.Name], loss)
		if placed {
			t.Jobs = append(t.Jobs, attempt)
		}
	}
	return nil
}
