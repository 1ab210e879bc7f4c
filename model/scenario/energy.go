package scenario

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
)

// carbonSeries is a run's table of carbon intensity, with its place in time.
type carbonSeries struct {
	// CarbonTable is nil if the run has none.
	*platform.CarbonTable
	// zero is the table's time at the engine's time 0.
	zero float64
}

// prepareEnergy gives a run its carbon intensity, once its clock is set.
func (l *Library) prepareEnergy(run *preparedRun, v param.Values) error {
	if run.Platform.HasWatts && l.takenEnergyName != "" {
		return fmt.Errorf("a scheduler has an output named %s, which a platform with watts needs; rename it",
			l.takenEnergyName)
	}
	table, err := platform.ReadCarbon(v, l.files)
	if table == nil {
		return err
	}
	if !run.Platform.HasWatts {
		return param.ErrorIn(platform.CarbonKey, "the platform draws no power; set %s and %s, "+
			"or give its resources or nodes those columns", platform.IdleWattsKey, platform.BusyWattsKey)
	}
	first, last := run.submitRange()
	c := &run.carbon
	c.CarbonTable = table
	if c.zero, err = run.carbonTimeAtZero(v, first); err != nil {
		return err
	}
	run.Carbon = table.Shifted(-c.zero)
	if run.jobs.Jobs() == 0 {
		return nil
	}
	return c.checkCovers(first, last)
}

func (run *preparedRun) submitRange() (first, last float64) {
	if submits := run.jobs.Submit; len(submits) > 0 {
		first, last = slices.Min(submits), slices.Max(submits)
	}
	return first + run.jobs.Origin, last + run.jobs.Origin
}

// carbonTimeAtZero places the table against the jobs. simulator.start moves the jobs along it.
func (run *preparedRun) carbonTimeAtZero(v param.Values, firstSubmit float64) (float64, error) {
	table := run.carbon.CarbonTable
	firstRow, _ := table.Row(0)
	switch {
	case v.Has(platform.CarbonStartKey):
		start, err := table.ParseStart(v.String(platform.CarbonStartKey))
		return start - math.Floor(firstSubmit), err
	case run.jobs.UnixTime != 0 && (table.HasDates || firstRow >= dates.EarliestUnixTime):
		return run.jobs.SiteTimeAtZero() + v.Float(startKey), nil
	case table.HasDates && run.Epoch < dates.EarliestUnixTime:
		return firstRow + run.Epoch, nil
	}
	return run.Epoch, nil
}

// checkCovers refuses a span of the engine's time for which the table has no value.
// The last row holds for the table's usual step, and a single row for all time.
func (c *carbonSeries) checkCovers(from, to float64) error {
	if c.CarbonTable == nil || c.Len() == 1 {
		return nil
	}
	from, to = from+c.zero, to+c.zero
	first, _ := c.Row(0)
	last, _ := c.Row(c.Len() - 1)
	switch end := last + c.Step; {
	case from < first, from > end:
		return param.ErrorIn(platform.CarbonKey, "%s runs from %s to %s, but the first job is submitted at %s; "+
			"set %s to the time in the table at which the jobs should begin",
			c.Name, c.Format(first), c.Format(last), c.Format(from), platform.CarbonStartKey)
	case to > model.Padded(end):
		return param.ErrorIn(platform.CarbonKey, "%s ends at %s, and the run lasts until %s or later; "+
			"add rows until the run's end, or begin earlier with %s",
			c.Name, c.Format(last), c.Format(to), platform.CarbonStartKey)
	}
	return nil
}

// usesZone reports whether a time zone bears on a table, or on the place at which the jobs begin in it.
func usesZone(table *platform.CarbonTable, v param.Values) bool {
	return table.UsesZone || table.HasDates && v.Has(platform.CarbonStartKey)
}

func energyRules() []useRule {
	mayUseZone := func(l *Library, v param.Values) bool {
		table, err := platform.ReadCarbon(v, l.files)
		return err != nil || usesZone(table, v)
	}
	rules := []useRule{
		{[]string{platform.CarbonStartKey, platform.CarbonZoneKey}, isSet(platform.CarbonKey),
			param.Unused{Cause: "there is no table of carbon intensity; set " + platform.CarbonKey}},
		{[]string{platform.CarbonZoneKey}, mayUseZone,
			param.Unused{Cause: "the table has no date that lacks a zone", Harmless: true}},
	}
	for _, key := range []string{platform.IdleWattsKey, platform.BusyWattsKey} {
		givesWatts := func(l *Library, v param.Values) bool {
			takesThem := func(run *preparedRun) bool { return slices.Contains(run.Platform.WattsFrom, key) }
			return !v.Has("platform.file") && !v.Has(platform.NodesKey) || l.inputsShow(v, takesThem)
		}
		rules = append(rules, useRule{[]string{key}, givesWatts,
			param.Unused{Cause: "every resource and node has its own in a file"}})
	}
	return rules
}

// noteEnergy records which of the metrics of energy a run has.
func (c *Checker) noteEnergy(run *preparedRun) {
	if run.Platform.HasWatts {
		c.hasWatts.Store(true)
	}
	if run.carbon.CarbonTable != nil {
		c.hasCarbon.Store(true)
		c.notice(run.carbon.Notices...)
	}
}

// MayMeasure is false if a run's inputs lack what a metric is measured from. Only watts need a look at the files.
func (l *Library) MayMeasure(m param.Metric, v param.Values) bool {
	switch {
	case m.NeedsOneOf == nil:
		return true
	case !slices.ContainsFunc(m.NeedsOneOf, v.Has):
		return false
	case m.Name == metrics.Carbon, v.Has(platform.BusyWattsKey):
		return true
	}
	return l.inputsShow(v, func(run *preparedRun) bool { return run.Platform.HasWatts })
}

// Measures reports whether the inputs of some run that was checked give all that a metric needs.
func (c *Checker) Measures(m param.Metric) bool {
	switch {
	case m.NeedsOneOf == nil:
		return true
	case m.Name == metrics.Carbon:
		return c.hasCarbon.Load()
	}
	return c.hasWatts.Load()
}
