package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// Replay is the run that stands for a site as it is, and how well that matches the site's log.
type Replay struct {
	// Run is the first replication of the control, which Control picks by the axes that vary.
	Run     int32
	Control frame.Filter
	OnNodes bool
	// Changes names the parameters by which even this run is not the site as it is, if it replays a trace.
	Changes []string
	// These are the run's wait_ratio, wait_correlation, replayed_share and mean_recorded_wait.
	Ratio, Correlation, Share, RecordedWait float64
	// Ratios has the wait_ratio of each of the control's replications.
	Ratios []float64
}

// Grade is a verdict on a replay, with the least that earns it.
type Grade struct {
	Name string
	// The simulated mean wait lies within Factor of the recorded one, either way.
	Factor, Correlation, Share float64
}

// The grades, best first. They are a rule of thumb, and not fitted to any log.
var (
	Good  = Grade{"good", 1.25, 0.8, 0.95}
	Rough = Grade{"rough", 2, 0.5, 0.8}
	Poor  = Grade{Name: "poor"}
)

// Grade returns the verdict, or false if there is nothing to judge.
func (p *Replay) Grade() (Grade, bool) {
	if p.Changes != nil || math.IsNaN(p.Share) || p.RecordedWait == 0 && p.Share >= Rough.Share {
		return Grade{}, false
	}
	for _, g := range []Grade{Good, Rough} {
		// Equal waits have no correlation, so that nothing speaks for more than a rough match.
		correlates := p.Correlation >= g.Correlation || math.IsNaN(p.Correlation) && g == Rough
		if correlates && p.Ratio >= 1/g.Factor && p.Ratio <= g.Factor && p.Share >= g.Share {
			return g, true
		}
	}
	return Poor, true
}

// ReplayOf finds the control among some runs: the first that leaves the site as it is, or else the first. It
// returns nil unless some run has recorded waits, or replays a file on nodes. With no runs given, it takes all.
func ReplayOf(r *source.Results, runs []int32) *Replay {
	shares, changed := r.Recorded("replayed_share"), r.Recorded("changed_settings")
	if shares == nil && changed == nil {
		return nil
	}
	if runs == nil {
		runs = r.Runs.All()
	}
	var p *Replay
	isCapped := cappedRuns(r)
	for _, run := range runs {
		onNodes := changed != nil && isNumber(changed[run]) && r.Runs.Axis(workloadFile).Value(run) != ""
		if !onNodes && (shares == nil || !isNumber(shares[run])) {
			continue
		}
		if changes := siteChanges(r, run, isCapped); p == nil || changes == nil {
			p = &Replay{Run: run, OnNodes: onNodes, Changes: changes}
		}
		if p.Changes == nil {
			break
		}
	}
	if p != nil {
		p.measure(r, runs)
	}
	return p
}

func (p *Replay) measure(r *source.Results, runs []int32) {
	of := func(metric string) float64 { return r.Runs.Numbers(metric)[p.Run] }
	p.Ratio, p.Correlation = of("wait_ratio"), of("wait_correlation")
	p.Share, p.RecordedWait = of("replayed_share"), of("mean_recorded_wait")
	if math.IsNaN(of("dropped")) && math.IsNaN(p.Share) {
		p.Changes = nil // only a trace has recorded waits, so no other run could be checked either
	}
	axes := r.Runs.Splitting(runs, nil, r.Runs.Varied)
	p.Control = ValuesOf(r, p.Run, axes)
	for _, run := range runs {
		differs := func(axis string) bool { return r.Runs.Axis(axis).Code(run) != r.Runs.Axis(axis).Code(p.Run) }
		if ratio := r.Runs.Numbers("wait_ratio")[run]; isNumber(ratio) && !slices.ContainsFunc(axes, differs) {
			p.Ratios = append(p.Ratios, ratio)
		}
	}
}

// Filter picks the one run.
func (p *Replay) Filter(r *source.Results) frame.Filter {
	replication := r.Runs.Axis(spec.ReplicationAxis).Value(p.Run)
	return slices.Concat(frame.Is("run_id", r.RunID(p.Run)), p.Control, frame.Is(spec.ReplicationAxis, replication))
}

// Settings names those of the site that are modelled, or those that are not.
func (p *Replay) Settings(r *source.Results, modelled bool) []string {
	return r.Names(param.PerSetting, "treatment", p.Filter(r), func(_ float64, treatment string) bool {
		return strings.HasSuffix(treatment, "not modelled") != modelled
	})
}

// siteChanges names the parameters by which a run differs from the site and its log.
func siteChanges(r *source.Results, run int32, isCapped func(run int32) bool) (keys []string) {
	changesSettings := has(r.Recorded("changed_settings"), run)
	for _, p := range r.Sweep.Params {
		role := siteRole(p.Key)
		if role == keepsSite {
			continue
		}
		value := r.Runs.Axis(p.Key).Value(run)
		isSet := value != "" && (p.Default == nil || value != param.Format(p.Default)) && value != "false"
		switch {
		case role == changesSite && isSet && value != "0",
			role == capsTimes && isSet && value != "0" && isCapped(run),
			role == setsSetting && isSet && changesSettings,
			role == replacesPolicy && value != "" && value != "slurm" && r.Runs.Axis(slurmConf).Value(run) != "":
			keys = append(keys, p.Key)
		}
	}
	if keys == nil && changesSettings {
		return []string{"platform"}
	}
	return keys
}

// cappedRuns returns the test of whether a run's cap on time may have changed a job. A trace's notes tell.
func cappedRuns(r *source.Results) func(run int32) bool {
	if _, isTaken := r.Param(maxLimit); !isTaken {
		return func(int32) bool { return false }
	}
	notes, err := r.Rows(param.PerReason, []string{"jobs"}, nil)
	if err != nil {
		return func(int32) bool { return true }
	}
	capped := map[int32]bool{}
	for row, run := range notes.Run {
		capped[run] = capped[run] || strings.HasSuffix(notes.Axis(string(param.PerReason)).Value(int32(row)), maxLimit)
	}
	return func(run int32) bool { return capped[run] || math.IsNaN(r.Runs.Numbers("dropped")[run]) }
}
