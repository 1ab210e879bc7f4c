package metrics

import (
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func detailMetrics() []param.Metric {
	all := []param.Metric{
		{Scope: param.PerResource, Name: "parent", Type: param.String, Label: "Parent",
			Help: "The node above it in a tree."},
		{Scope: param.PerResource, Name: "cores", Type: param.Int, Label: "Cores",
			Help: "Its cores; a router has none."},
		{Scope: param.PerResource, Name: "mips", Label: "Speed of a core", Unit: "MIPS",
			Help: "The speed of each of its cores."},
		{Scope: param.PerResource, Name: "jobs", Type: param.Int, Label: "Jobs", Help: "Jobs that ran on it."},
		{Scope: param.PerResource, Name: "utilisation", Label: "Utilisation",
			Help: "Core-seconds of those jobs over those that it had up within the makespan."},
		{Scope: param.PerResource, Name: "cost", Label: "Cost", Help: "What those jobs paid."},

		{Scope: param.PerBundle, Name: "resource", Type: param.String, Label: "Resource",
			Help: "Where the bundle ran."},
		{Scope: param.PerBundle, Name: "jobs", Type: param.Int, Label: "Jobs", Help: "Jobs in the bundle."},
		{Scope: param.PerBundle, Name: "mi", Label: "Length", Unit: "MI", Help: "Their total length."},
		{Scope: param.PerBundle, Name: "starting_time", Label: "Start", Unit: seconds,
			Help: "When it began to compute."},
		{Scope: param.PerBundle, Name: "end_time", Label: "End", Unit: seconds, Help: "When it stopped computing."},

		{Scope: param.PerTime, Name: "utilisation", Label: "Utilisation",
			Help: "Core-seconds of the jobs that ran over those that were up, " +
				"in the interval that starts at this time after the first submit."},
		{Scope: param.PerTime, Name: "queue_length", Label: "Queue length", Unit: "jobs",
			Help: "Jobs submitted and not started, " +
				"averaged over the interval that starts at this time after the first submit."},

		{Scope: param.PerQuantile, Name: "wait", Label: "Wait", Unit: seconds, Better: lower,
			Help: "The wait that this share of jobs stays within."},
		{Scope: param.PerQuantile, Name: "recorded_wait", Label: "Recorded wait", Unit: seconds,
			Help: "The same for the waits that the trace logged."},

		{Scope: param.PerReason, Name: "jobs", Type: param.Int, Label: "Jobs",
			Help: "Jobs of the trace that were dropped, left out, cut or noted for this reason."},
	}
	return slices.Concat(all, energyDetails(), groupMetrics(), causeMetrics(), settingMetrics())
}

func (m *Meter) addDetails() {
	w := m.Workload
	if m.PerResource {
		m.addResources()
		m.addBundles()
	}
	if w.Trace != nil {
		for i, note := range w.Trace.Notes {
			m.detailsOf(param.PerReason, note.Reason, float64(i)).number("jobs", float64(note.Jobs))
		}
	}
	if HasTimeline(w, m.PerTime) && m.ran > 0 {
		m.addQuantiles()
		m.addTimeline()
	}
	m.addAllGroups()
	m.addCauses()
	m.addSettings()
}

// detailWriter adds the details of one resource, bundle, interval or group of jobs.
type detailWriter struct {
	meter *Meter
	model.Detail
}

func (m *Meter) detailsOf(scope param.Scope, name string, position float64) detailWriter {
	return detailWriter{m, model.Detail{Scope: scope, Name: name, Position: position}}
}

func (d detailWriter) number(metric string, value float64) {
	d.Metric, d.Value = metric, value
	if !math.IsNaN(value) {
		d.meter.details = append(d.meter.details, d.Detail)
	}
}

func (d detailWriter) text(metric, text string) {
	d.Metric = metric
	d.Value = math.NaN()
	d.Text = text
	if text != "" {
		d.meter.details = append(d.meter.details, d.Detail)
	}
}

func (m *Meter) addResources() {
	for r, totals := range m.Result.Resources {
		resource := &m.Platform.Resources[r]
		d := m.detailsOf(param.PerResource, resource.Name, float64(r))
		if resource.Parent != model.AtBroker {
			d.text("parent", m.Platform.Resources[resource.Parent].Name)
		}
		d.number("cores", float64(resource.Cores))
		if resource.Cores > 0 {
			d.number("mips", resource.MIPS)
			d.number("jobs", float64(totals.Jobs))
			d.number("utilisation", share(totals.CoreSeconds, totals.Available))
			d.number("cost", totals.Cost)
			drawn := m.consumptionOf(m.Result.Resources[r : r+1])
			d.number(Energy, drawn.KWh)
			d.number(Carbon, drawn.KgOfCarbon)
		}
	}
}

// addBundles lists the numbered bundles, and then those of one job, which have no number.
func (m *Meter) addBundles() {
	w, s := m.Workload, &m.Result.Schedule
	numbered := bundlesOf(w, s)
	for number, b := range numbered {
		if b.jobs > 0 {
			m.addBundle(strconv.Itoa(number), number, b)
		}
	}
	if !m.ListsLoneJobs {
		return
	}
	for job, number := range s.Bundle {
		if number < 0 && s.State[job].Ran() {
			alone := bundle{jobs: 1, firstJob: job, length: w.Length[job], start: s.Start[job], end: s.End[job]}
			m.addBundle("job "+w.ID(job), len(numbered)+job, alone)
		}
	}
}

func (m *Meter) addBundle(name string, position int, b bundle) {
	d := m.detailsOf(param.PerBundle, name, float64(position))
	d.text("resource", m.Platform.Resources[m.Result.Schedule.Resource[b.firstJob]].Name)
	d.number("jobs", float64(b.jobs))
	d.number("mi", b.length*m.Workload.MIPerLength())
	d.number("starting_time", m.Epoch+b.start)
	d.number("end_time", m.Epoch+b.end)
}

// bundle sums up the jobs that ran together. A lost bundle has none.
type bundle struct {
	jobs, firstJob     int
	length, start, end float64
}

func bundlesOf(w *model.Workload, s *model.Schedule) (bundles []bundle) {
	for job, number := range s.Bundle {
		if number < 0 || !s.State[job].Ran() {
			continue
		}
		bundles = append(bundles, make([]bundle, max(int(number)+1-len(bundles), 0))...)
		b := &bundles[number]
		b.jobs++
		if b.jobs == 1 {
			b.firstJob, b.start = job, s.Start[job]
		}
		b.length += w.Length[job]
		b.start = min(b.start, s.Start[job])
		b.end = max(b.end, s.End[job])
	}
	return bundles
}

func (m *Meter) addQuantiles() {
	var thousandths []int
	for q := 20; q < 1000; q += 20 {
		thousandths = append(thousandths, q)
	}
	thousandths = append(thousandths, 990, 995, 999, 1000)
	simulated := make([]float64, len(thousandths))
	recorded := make([]float64, len(thousandths))
	quantiles(m.waits, m.all.jobs-len(m.waits), thousandths, simulated)
	m.waits = m.waits[:0]
	for job, wait := range m.Workload.RecordedWait {
		if wait > 0 && m.isMeasured(job) {
			m.waits = append(m.waits, wait)
		}
	}
	quantiles(m.waits, m.all.recorded-len(m.waits), thousandths, recorded)
	for i, q := range thousandths {
		share := float64(q) / 1000
		d := m.detailsOf(param.PerQuantile, strconv.FormatFloat(share, 'g', -1, 64), share)
		d.number("wait", simulated[i])
		d.number("recorded_wait", recorded[i])
	}
}
