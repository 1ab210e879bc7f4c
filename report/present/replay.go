package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// ReplayVerdict says how well a replay matches its log, in a line, and what follows from that.
func ReplayVerdict(r *source.Results, p *analysis.Replay) page.Finding {
	const unchecked = "Take the results as those of a model that has not been checked against the site."
	grade, isJudged := p.Grade()
	f := page.Finding{Tone: page.Caution}
	switch {
	case p.Changes != nil:
		f.Text = "No run replays the site as it is, so the match with the log is not known."
		f.Because = "Even the control changes it, by `" + p.Changes[0] + "`. Add a case that changes nothing."
		if r.Manifest.Counts.Failed > 0 {
			f.Because += " If there is one, it is among the runs that failed."
		}
	case math.IsNaN(p.Share):
		f.Text = "The jobs have no recorded waits, so the replay cannot be checked."
		f.Because = unchecked
	case !isJudged:
		f.Text = "No job of the log waited, so the replay cannot be checked against it."
		f.Because = "The simulated mean wait is " + Duration(r.Runs.Numbers("mean_wait")[p.Run]) + ". " + unchecked
	default:
		f.Tone = map[analysis.Grade]page.Tone{
			analysis.Good: page.Good, analysis.Rough: page.Caution, analysis.Poor: page.Bad,
		}[grade]
		f.Text = fmt.Sprintf("The replay's match with the log is %s: %s.", grade.Name, matchFigures(p))
		f.Because = joined(trust(grade), whichRun(p), emptyStart(r, p, grade), poolAdvice(p, grade))
	}
	f.Because = joined(f.Because, unmodelled(r, p))
	return f
}

func unmodelled(r *source.Results, p *analysis.Replay) string {
	if !p.OnNodes {
		return ""
	}
	names := p.Settings(r, false)
	return pick(len(names) == 0, "", "Not modelled, or only in part: "+page.Verbatim(someOf(names))+".")
}

func matchFigures(p *analysis.Replay) string {
	if p.Share == 0 {
		return "none of its jobs ran"
	}
	var figures []string
	if !math.IsNaN(p.Ratio) {
		figures = append(figures, "the mean wait is "+fixed(p.Ratio, 2)+" times the recorded one")
	}
	if !math.IsNaN(p.Correlation) {
		figures = append(figures, "jobs' waits correlate at "+fixed(p.Correlation, 2))
	}
	if p.Share < 1 {
		figures = append(figures, brief(math.Floor(1000*p.Share)/10)+"% of the jobs ran")
	}
	return list(figures)
}

func trust(g analysis.Grade) string {
	switch g {
	case analysis.Good:
		return "The direction of a what-if's effect can be trusted, and roughly its size, if it lies outside the noise."
	case analysis.Rough:
		return "Trust the direction of a large effect of a what-if, but not its size, nor any small effect."
	}
	return "Something that drives the site's waits is missing from the model. Base no decision on its what-ifs."
}

func whichRun(p *analysis.Replay) string {
	return pick(p.Control == nil, "", "This is for the control, "+page.Code(analysis.Describe(p.Control))+".")
}

func emptyStart(r *source.Results, p *analysis.Replay, g analysis.Grade) string {
	isSet := func(key string) bool { return !slices.Contains([]string{"", "0"}, r.Runs.Axis(key).Value(p.Run)) }
	if g == analysis.Good || !isSet("workload.skip") && !isSet("workload.from") {
		return ""
	}
	return "The run is a window that starts on an empty platform, so the whole log may match better."
}

func poolAdvice(p *analysis.Replay, g analysis.Grade) string {
	const advice = "The jobs ran on a plain pool of cores; `platform.slurm_conf` gives them the site's nodes and rules."
	return pick(p.OnNodes || g == analysis.Good, "", advice)
}

// ReplayWarning reminds the reader of some what-ifs that the replay is no good match. It is empty if it is one.
func ReplayWarning(p *analysis.Replay) string {
	switch grade, isJudged := p.Grade(); {
	case !isJudged:
		return "The replay has not been checked against the site, so these are results of the model alone."
	case grade == analysis.Good:
		return ""
	default:
		return "The replay's match with the log is " + grade.Name + ". " + trust(grade)
	}
}

// ReplayBasis says what the verdict on a replay rests on. It is empty if there is none.
func ReplayBasis(p *analysis.Replay) string {
	if _, isJudged := p.Grade(); !isJudged {
		return ""
	}
	rule := func(g analysis.Grade) string {
		return fmt.Sprintf("%s if the simulated mean wait is %s to %s times the recorded one, "+
			"the correlation is at least %s, and %s%% of the jobs ran",
			g.Name, brief(1/g.Factor), brief(g.Factor), brief(g.Correlation), brief(100*g.Share))
	}
	text := "By our rule of thumb, a match is " + rule(analysis.Good) + "; " + rule(analysis.Rough) +
		"; and otherwise poor."
	if len(p.Ratios) > 1 {
		text += fmt.Sprintf(" The verdict is on the first replication. Over all %d, the ratio runs from %s to %s.",
			len(p.Ratios), fixed(slices.Min(p.Ratios), 2), fixed(slices.Max(p.Ratios), 2))
	}
	return text
}

// replayOf returns the verdict on a sweep's replay, or nil if it has none.
// A sweep with published values answers to its paper, and not to the site.
func replayOf(r *source.Results) *page.Finding {
	if r.Uncompared || slices.ContainsFunc(r.Items, func(it spec.Item) bool { return it.Published != nil }) {
		return nil
	}
	p := analysis.ReplayOf(r, nil)
	if p == nil {
		return nil
	}
	verdict := ReplayVerdict(r, p)
	if logs := r.Runs.Axis("workload.file"); len(logs.Values) > 1 {
		verdict.Text = "For " + logs.Value(p.Run) + ": " + strings.ToLower(verdict.Text[:1]) + verdict.Text[1:]
	}
	return &verdict
}

// assumedJitter marks the jitter behind a replay's intervals, unless the sweep does.
func assumedJitter(r *source.Results) []sweep.Reason {
	const key = "workload.jitter"
	_, isGiven := r.Param(key)
	_, hasConf := r.Param("platform.slurm_conf")
	isOn := !isGiven && hasConf || slices.ContainsFunc(r.Runs.Axis(key).Values, func(v string) bool { return v != "0" })
	isMarked := func(reason sweep.Reason) bool { return reason.Key == key }
	isReplicated := func(s sweep.Study) bool { return s.Size > s.Points }
	if !isOn || !slices.ContainsFunc(r.Sweep.Studies, isReplicated) ||
		slices.ContainsFunc(slices.Concat(r.Sweep.Fitted, r.Sweep.Assumed), isMarked) {
		return nil
	}
	return []sweep.Reason{{Key: key, Because: "Replications after the first move each job's run time by up to " +
		pick(isGiven, "this share", "1%") + ". That stands for the chance in a real scheduler, and was not measured."}}
}
