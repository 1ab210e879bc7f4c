package source

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// maxParts limits the jobs or details of one item, and so the report's memory.
const maxParts = 2_500_000

// ErrTooLarge is the error for an item that needs more rows than a report holds.
var ErrTooLarge = fmt.Errorf("it covers more than %d rows; choose fewer runs with where", maxParts)

// Rows returns the rows of a scope, with some metrics, for at least the runs that meet a filter.
func (r *Results) Rows(scope param.Scope, metrics []string, filter frame.Filter) (*Rows, error) {
	if scope == param.PerRun {
		return r.Runs, nil
	}
	runs := r.Runs.Keep(r.Runs.All(), filter.Without(string(scope)))
	p := &parts{metrics: metrics, runs: r.rowsByID(runs)}
	p.numbers = map[string][]float64{}
	p.texts = map[string][]string{}
	p.repeats = map[string]map[int32][]float64{}
	only := ""
	if len(runs) == 1 {
		only = r.RunID(runs[0])
	}
	var err error
	if scope == param.PerJob {
		p.expectJobs(frame.Gather(r.Runs.Numbers("jobs"), runs))
		for _, name := range metrics {
			p.jobMetrics = append(p.jobMetrics, r.Metric(scope, name))
		}
		err = r.ScanRun(results.JobsFolder, only, jobColumns(p.jobMetrics), p.addJobs)
		p.Renamed = numberNamesakes(p.labels.Values)
	} else {
		p.rows = map[[2]int32]int{}
		err = r.ScanRun(results.DetailsFile, only, nil, func(t *frame.Table) error { return p.addDetails(t, scope) })
	}
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if r.Status(run) != results.OK { // it has no parts, but its cells must be marked
			p.add(run, frame.None)
		}
	}
	if GroupsJobs(scope) {
		p.addEmptyGroups(runs, r.Recorded("unfinished_digest"))
	}
	p.averageRepeats()
	p.finish(r.Runs.Frame, string(scope))
	return &p.Rows, p.checkSize()
}

// parts gathers the rows of a scope.
type parts struct {
	Rows
	metrics []string
	// jobMetrics declares them, for the scope of jobs.
	jobMetrics []param.Metric
	runs       map[string][]int32
	// labels is the scope's axis, and positions orders its values.
	labels    frame.Axis
	positions []float64
	// listed counts each run's jobs so far.
	listed map[int32]int32
	// rows finds a row by its run and label, since details come a metric at a time.
	rows map[[2]int32]int
	// repeated counts the values that share a row with an earlier one.
	repeated int
}

func (p *parts) add(run, label int32) (row int) {
	p.Run = append(p.Run, run)
	p.labels.Codes = append(p.labels.Codes, label)
	for _, metric := range p.metrics {
		p.numbers[metric] = append(p.numbers[metric], math.NaN())
	}
	return len(p.Run) - 1
}

// ByPosition reports whether a scope's axis is a quantity instead of a set of names.
func ByPosition(scope param.Scope) bool { return scope == param.PerTime || scope == param.PerQuantile }

// GroupsJobs reports whether a scope has a value only for groups of which some job ran.
func GroupsJobs(scope param.Scope) bool { return scope == param.PerUser || scope == param.PerSize }

func (p *parts) addDetails(t *frame.Table, scope param.Scope) error {
	ids := t.Column("run_id")
	scopes := t.Column("scope")
	metrics := t.Column("metric")
	names := t.Column("name")
	positions := t.Column("position")
	values := t.Column("value")
	texts := t.Column("text")
	for i := range t.Rows {
		metric := metrics.Text(i)
		if scopes.Text(i) != string(scope) || !slices.Contains(p.metrics, metric) || p.runs[ids.Text(i)] == nil {
			continue
		}
		name := names.Text(i)
		if ByPosition(scope) || name == "" {
			name = param.Format(positions.Float(i))
		}
		label := p.labels.Intern(name)
		if int(label) == len(p.positions) {
			p.positions = append(p.positions, positions.Float(i))
		}
		for _, run := range p.runs[ids.Text(i)] {
			p.setDetail(run, label, metric, values.Float(i), texts.Text(i))
		}
	}
	return p.checkSize()
}

func (p *parts) setDetail(run, label int32, metric string, value float64, text string) {
	row, ok := p.rows[[2]int32{run, label}]
	if !ok {
		row = p.add(run, label)
		p.rows[[2]int32{run, label}] = row
	}
	if text != "" {
		p.setText(metric, row, text)
	}
	switch first := &p.numbers[metric][row]; {
	case math.IsNaN(value):
	case math.IsNaN(*first):
		*first = value
	default:
		if p.repeats[metric] == nil {
			p.repeats[metric] = map[int32][]float64{}
		}
		all := p.repeats[metric][int32(row)]
		if all == nil {
			all = []float64{*first}
		}
		p.repeats[metric][int32(row)] = append(all, value)
		p.repeated++
	}
}

// setText keeps a row's texts sorted, which is the one order that a query can give them too.
func (p *parts) setText(metric string, row int, text string) {
	texts := append(p.texts[metric], make([]string, len(p.Run)-len(p.texts[metric]))...)
	if texts[row] != "" {
		all := append(strings.Split(texts[row], TextSeparator), text)
		slices.Sort(all)
		text = strings.Join(all, TextSeparator)
	}
	texts[row], p.texts[metric] = text, texts
}

// TextSeparator joins the texts that a run recorded under one name.
const TextSeparator = "; "

func (p *parts) averageRepeats() {
	for metric, rows := range p.repeats {
		for row, values := range rows {
			var total float64
			for _, value := range values {
				total += value
			}
			p.numbers[metric][row] = total / float64(len(values))
		}
	}
}

// addEmptyGroups gives a run that left jobs unfinished a row for each group of
// jobs that it lacks. Otherwise, dropping a whole group would hide the run.
func (p *parts) addEmptyGroups(runs []int32, unfinished []float64) {
	for _, run := range runs {
		if unfinished == nil || math.IsNaN(unfinished[run]) {
			continue
		}
		for label := range int32(len(p.labels.Values)) {
			if _, found := p.rows[[2]int32{run, label}]; !found && p.checkSize() == nil {
				p.add(run, label)
			}
		}
	}
}

func jobColumns(metrics []param.Metric) []string {
	columns := []string{"run_id", "job_id"}
	for _, m := range metrics {
		columns = append(columns, m.From, cmp.Or(m.To, m.Name))
	}
	return columns
}

// expectJobs makes room for runs with so many jobs.
func (p *parts) expectJobs(counts []float64) {
	total, most := 0, 0
	for _, jobs := range counts {
		if jobs > 0 {
			total, most = min(total+int(jobs), maxParts), min(max(most, int(jobs)), maxParts)
		}
	}
	p.listed = map[int32]int32{}
	p.Run = make([]int32, 0, total)
	p.labels.Codes = make([]int32, 0, total)
	p.labels.Values = make([]string, 0, most)
	for _, metric := range p.metrics {
		p.numbers[metric] = make([]float64, 0, total)
	}
}

func (p *parts) addJobs(t *frame.Table) error {
	ids, jobs := t.Column("run_id"), t.Column("job_id")
	sources := make([]int, 0, t.Rows)
	for i := range t.Rows {
		for _, run := range p.runs[ids.Text(i)] {
			p.add(run, p.jobLabel(run, jobs.Label(i)))
			sources = append(sources, i)
		}
	}
	for _, m := range p.jobMetrics {
		starts := t.Column(m.From)
		ends := t.Column(cmp.Or(m.To, m.Name))
		added := p.numbers[m.Name][len(p.Run)-len(sources):]
		for at, i := range sources {
			added[at] = ends.Float(i)
			if m.From != "" {
				added[at] -= starts.Float(i)
			}
		}
	}
	return p.checkSize()
}

// jobLabel returns the code of a job's name. Runs tend to list the same jobs in
// the same order, which saves looking a million names up.
func (p *parts) jobLabel(run int32, name string) int32 {
	at := p.listed[run]
	p.listed[run]++
	if len(p.listed) == 1 {
		p.labels.Values = append(p.labels.Values, name)
	} else if int(at) >= len(p.labels.Values) || p.labels.Values[at] != name {
		return p.labels.Intern(name)
	}
	return at
}

// numberNamesakes tells apart the jobs to which a log gives one id, as "7" and "7 #2". It reports
// whether there are any.
func numberNamesakes(names []string) (found bool) {
	rising := slices.IsSortedFunc(names, func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b), -1) // equal neighbours are out of order
	})
	if rising { // as a log's numbers nearly always are, which saves hashing them
		return false
	}
	seen := make(map[string]int32, len(names))
	for i, name := range names {
		seen[name]++
		if seen[name] > 1 {
			names[i], found = fmt.Sprint(name, " #", seen[name]), true
		}
	}
	return found
}

func (p *parts) checkSize() error {
	if len(p.Run)+p.repeated > maxParts {
		return ErrTooLarge
	}
	return nil
}

// finish gives the rows their own axis and those of their runs.
func (p *parts) finish(runs *frame.Frame, scope string) {
	labels := &frame.Axis{Values: p.labels.Values, Codes: p.labels.Codes}
	labels.Positions = make([]float64, len(labels.Values))
	for code := range labels.Positions { // jobs keep their order
		labels.Positions[code] = float64(code)
	}
	copy(labels.Positions, p.positions)
	p.labels = frame.Axis{}
	p.rows = nil
	p.runs = nil // let go of the indexes
	p.Frame = &frame.Frame{Len: len(p.Run), Varied: runs.Varied, Load: func(name string) *frame.Axis {
		if name == scope {
			return labels
		}
		if axis := runs.Axis(name); axis.Codes != nil {
			return &frame.Axis{Values: axis.Values, Codes: frame.Gather(axis.Codes, p.Run)}
		}
		return nil
	}}
}
