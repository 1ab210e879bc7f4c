package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
)

// A remark is one caveat in a sentence, with the sign that marks the values it applies to.
type remark struct {
	Sign page.Signs
	Text string
	// Aside says that it is no fault: the scheduler declares it, or no verdict rests on those runs.
	Aside bool
}

// remarksOn puts caveats into words.
func remarksOn(c analysis.Caveats) []remark {
	var remarks []remark
	if c.Unfinished() > 0 {
		remarks = append(remarks, remark{page.UnfinishedJobs, unfinishedSentence(c), false})
	}
	save := func(s analysis.Saving, what string) {
		if s.Runs == 0 {
			return
		}
		who := pick(len(s.Schedulers) > 1, "The schedulers ", "The scheduler ") + list(s.Schedulers)
		text := who + " " + what + pick(s.Runs > 1, ", in "+count(s.Runs, "run")+" together", "")
		text += pick(s.Undeclared, ", without declaring it.", ", as declared.")
		remarks = append(remarks, remark{page.OwnTerms, text, !s.Undeclared})
	}
	save(c.Unsent, "sent "+humanize.SIWithDigits(c.Unsent.Amount, 1, "B")+" less than the workload says")
	save(c.Unpaid, "paid "+brief(c.Unpaid.Amount)+" less than the platform's prices")
	for _, name := range c.Clairvoyant {
		text := "The scheduler " + name + " is clairvoyant: it may read jobs before they are submitted."
		remarks = append(remarks, remark{page.Clairvoyant, text, true})
	}
	return remarks
}

func asides(remarks []remark) []remark {
	return slices.DeleteFunc(slices.Clone(remarks), func(r remark) bool { return !r.Aside })
}

func withoutAsides(remarks []remark) []remark {
	return slices.DeleteFunc(slices.Clone(remarks), func(r remark) bool { return r.Aside })
}

func sentences(remarks []remark) string {
	texts := make([]string, len(remarks))
	for i, remark := range remarks {
		texts[i] = remark.Text
	}
	return strings.Join(texts, " ")
}

// fate is a count of jobs, with the words for it alone and in a sentence.
type fate struct {
	analysis.Fate
	word, predicate string
}

func fates(c analysis.Caveats) []fate {
	were := func(f analysis.Fate) string { return pick(f.Jobs == 1, "was ", "were ") }
	return slices.DeleteFunc([]fate{
		{c.Rejected, "rejected", were(c.Rejected) + "rejected"},
		{c.Failed, "failed", "failed"},
		{c.Killed, "killed", were(c.Killed) + "killed at the time limit" + pick(c.ByPolicy, " or by the policy", "")},
	}, func(f fate) bool { return f.Jobs == 0 })
}

func unfinishedSentence(c analysis.Caveats) string {
	var clauses []string
	for i, f := range fates(c) {
		clause := commas(f.Jobs) + pick(i == 0, " of "+count(c.Jobs, "job"), "") + " " + f.predicate
		if c.Runs > 1 {
			clause += fmt.Sprintf(" (up to %s of %s in one run)", commas(f.Most), commas(f.Of))
		}
		clauses = append(clauses, clause)
	}
	return pick(c.Runs > 1, "Over "+count(c.Runs, "run")+", ", "") + list(clauses) + "."
}

// unfinishedInBrief is short enough for a cell, as in "38 of 500 rejected".
func unfinishedInBrief(c analysis.Caveats) string {
	word := "unfinished"
	if all := fates(c); len(all) == 1 {
		word = all[0].word
	}
	return commas(c.Unfinished()) + " of " + commas(c.Jobs) + " " + word
}

func signsOf(c analysis.Caveats) (signs page.Signs) {
	return pick(c.Unfinished() > 0, page.UnfinishedJobs, 0) |
		pick(c.Unsent.Runs+c.Unpaid.Runs > 0, page.OwnTerms, 0) | pick(c.Clairvoyant != nil, page.Clairvoyant, 0)
}

// caveatsOf sums up the runs of some cells, as far as the item marks them.
func (v *view) caveatsOf(cells []int32, metrics ...string) analysis.Caveats {
	c := v.analysis.Caveats(cells, metrics...)
	if v.item.KillsAreRoutine && c.Unfinished() == c.Killed.Jobs {
		c.Killed = analysis.Fate{}
	}
	return c
}

// caveat returns that of a cell's number, which may be relative to another cell, or nil if there is none.
func (v *view) caveat(cell, other int32, metric string) *page.Caveat {
	if !v.analysis.HasCaveats() {
		return nil
	}
	own, theirs := v.caveatsOf([]int32{cell}, metric), analysis.Caveats{}
	if other != cell {
		theirs = v.caveatsOf([]int32{other}, metric)
	}
	signs := signsOf(own) | signsOf(theirs)
	if signs == 0 {
		return nil
	}
	if signs != page.UnfinishedJobs {
		return v.wordCaveat(own, theirs)
	}
	// The many cells of a large table share a few counts.
	key := [2]analysis.JobCounts{own.JobCounts, theirs.JobCounts}
	if v.caveats[key] == nil {
		v.caveats[key] = v.wordCaveat(own, theirs)
	}
	return v.caveats[key]
}

func (v *view) wordCaveat(own, control analysis.Caveats) *page.Caveat {
	caveat := page.Caveat{Signs: signsOf(own), Unfinished: own.Unfinished(), Text: sentences(remarksOn(own))}
	// Beside a number for one user or resource, the whole run's count would read as that one's.
	if caveat.Unfinished > 0 && v.item.Scope == param.PerRun {
		caveat.Brief = unfinishedInBrief(own)
	}
	if theirs := sentences(remarksOn(control)); theirs != "" {
		caveat.Text = joined(caveat.Text, "Control: "+theirs)
	}
	return &caveat
}

// withControls adds the cells that some are compared with.
func (v *view) withControls(cells []int32) []int32 {
	if v.selection.Controls == nil {
		return cells
	}
	all := slices.Concat(cells, frame.Gather(v.selection.Controls, cells))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(cell int32) bool { return cell == frame.None })
}

// noteCaveats says what a reader must know about the runs of some cells. If the
// cells do not show their own counts, it also says whose jobs did not finish.
func (v *view) noteCaveats(cells []int32, metrics []string, itemise bool) {
	for _, remark := range remarksOn(v.caveatsOf(cells, metrics...)) {
		if itemise && remark.Sign == page.UnfinishedJobs {
			remark.Text = joined(remark.Text, v.whoseJobs(cells))
		}
		v.note("%s %s", remark.Sign, remark.Text)
	}
}

// whoseJobs counts unfinished jobs by the values of as many of the axes as a note has room for.
func (v *view) whoseJobs(cells []int32) string {
	const mostNamed = 12
	var axes []string
	for _, level := range v.groups.Levels {
		if level.Axis != string(v.item.Scope) && len(v.groups.Split(cells, []string{level.Axis})) > 1 {
			axes = append(axes, level.Axis)
		}
	}
	for ; len(axes) > 0; axes = axes[:len(axes)-1] {
		var counts []string
		for _, set := range v.groups.Split(cells, axes) {
			if c := v.caveatsOf(set); c.Unfinished() > 0 && len(counts) <= mostNamed {
				counts = append(counts, v.name(axes, dataPoint{cell: set[0]}, true)+": "+unfinishedInBrief(c))
			}
		}
		if len(counts) <= mostNamed {
			return "Of these, " + strings.Join(counts, "; ") + "."
		}
	}
	return ""
}

// signs returns those of a part of a chart.
func (v *view) signs(sub subset) page.Signs {
	return signsOf(v.caveatsOf(sub.cells, sub.metrics()...)) | pick(v.obstacles(sub) != 0, page.NotComparable, 0)
}

// obstacles returns why some of a subset's numbers cannot be compared with others.
func (v *view) obstacles(sub subset) (o analysis.Obstacle) {
	if v.analysis.HasCaveats() && !v.item.DrawsOneRun() {
		for p := range v.dataPoints(sub) {
			o |= v.measurement(p).Incomparable
		}
	}
	return o
}

// signsBy returns what gives a data point the signs of all the data points that share its name on some axes.
func (v *view) signsBy(sub subset, axes []string) func(dataPoint) string {
	if !v.analysis.HasCaveats() {
		return unsigned
	}
	signs := map[string]page.Signs{}
	for _, part := range v.split(sub, axes) {
		signs[v.name(axes, part.first(), true)] |= v.signs(part)
	}
	return func(p dataPoint) string { return signs[v.name(axes, p, true)].String() }
}

func unsigned(dataPoint) string { return "" }

// rivalsSigns is signsBy for axes other than the series. A sign there helps only
// if the axes choose the scheduling, or if there is no legend to carry it.
func (v *view) rivalsSigns(sub subset, axes []string) func(dataPoint) string {
	carriesSigns := func(axis string) bool {
		ofRuns := v.item.Listed(axis) == nil && axis != string(v.item.Scope)
		return analysis.ChoosesScheduling(v.results, axis) || (ofRuns && len(v.item.Series) == 0)
	}
	if !slices.ContainsFunc(axes, carriesSigns) {
		return unsigned
	}
	return v.signsBy(sub, axes)
}
