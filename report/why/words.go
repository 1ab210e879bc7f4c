package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
)

func describe(r *source.Results, run int32, j job, attempts []job) string {
	var b strings.Builder
	line := func(name, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %-12s%s\n", name, text)
		}
	}
	fmt.Fprintf(&b, "Job %s%s\n", j.texts["job_id"], within(", in the run with ", label(r, run), ""))
	at := clock(r, run)
	submit, start := j.number("submission_time"), j.number("starting_time")
	started := func(start float64) string {
		switch {
		case math.IsNaN(start):
			return ""
		case start == submit:
			return at(start) + ", at once"
		}
		return at(start) + ", after " + present.Duration(start-submit)
	}
	line("Asked for", request(j))
	line("Submitted", at(submit)+within(" (", submitNote(r, run), ")"))
	for _, attempt := range attempts {
		if began := attempt.number("starting_time"); !math.IsNaN(began) {
			line("Tried", fmt.Sprintf("%s, and ran for %s; stopped: %s", at(began),
				present.Duration(attempt.number("loss_time")-began), cmp.Or(attempt.texts["reason"], "failure")))
		}
	}
	line("Started", cmp.Or(started(start), "never: "+fate(j)))
	line("In the log", within("started ", started(j.number("recorded_start")), ""))
	line("Ran on", cmp.Or(j.texts["allocated_nodes"], j.texts["resource"]))
	if !math.IsNaN(start) {
		line("Ended", ending(r, run, j)+" after "+present.Duration(j.number("end_time")-start))
	}
	if start > submit {
		b.WriteString(whyItWaited(r, j, start-submit))
	}
	return b.String()
}

// submitNote warns that a dated log's jobs arrive once they may run, which is later if they were held.
func submitNote(r *source.Results, run int32) string {
	if math.IsNaN(r.Runs.Numbers("clock_zero")[run]) {
		return ""
	}
	return "or eligible, if it was held"
}

// ending tells a job that reached its limit from one that the policy stopped.
func ending(r *source.Results, run int32, j job) string {
	if j.texts["final_state"] != "killed" {
		return j.texts["final_state"]
	}
	if present.WasPreempted(r, run, j.number("end_time")-j.number("starting_time"), j.number("requested_time")) {
		return "preempted and killed"
	}
	return "killed at its time limit"
}

// within puts text between two others, unless it is empty.
func within(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// clock returns what writes a run's times: as dates in the log's time zone, if they are known.
func clock(r *source.Results, run int32) func(seconds float64) string {
	zero := r.Runs.Numbers("clock_zero")[run]
	if math.IsNaN(zero) {
		return func(seconds float64) string { return "at " + param.Format(math.Round(seconds*1000)/1000) + " s" }
	}
	zone, err := time.LoadLocation(r.Runs.Axis("workload.time_zone").Value(run))
	if err != nil {
		zone = time.UTC // which the dates then name
	}
	return func(seconds float64) string {
		return time.Unix(int64(math.Round(zero+seconds)), 0).In(zone).Format("2006-01-02 15:04:05 MST")
	}
}

func request(j job) string {
	text := english.Plural(int(j.number("requested_number_of_resources")), "core", "")
	if nodes := j.number("requested_nodes"); nodes > 0 {
		text += " on " + english.Plural(int(nodes), "node", "")
	}
	if limit := j.number("requested_time"); limit > 0 {
		text += " for " + present.Duration(limit)
	}
	if gpus := j.number("gpus_per_node"); gpus > 0 {
		text += ", " + english.Plural(int(gpus), "GPU", "") + " a node"
	}
	for _, each := range []string{"node", "core"} {
		if bytes := j.number("memory_per_" + each); bytes > 0 {
			text += ", " + humanize.IBytes(uint64(bytes)) + " a " + each
		}
	}
	for _, column := range []string{"partition", "user", "account"} {
		text += within(", "+column+" ", j.texts[column], "")
	}
	return text
}

// fate says why a job never ran.
func fate(j job) string {
	if j.texts["final_state"] == "rejected" {
		return "it was rejected, since it fits nowhere or asks for more than a limit allows"
	}
	return "it failed, since it was lost too often, had no resource left, or needed a job that did not finish"
}

// part is the wait for one cause.
type part struct {
	present.Cause
	seconds float64
}

// partsOf returns the causes for which a job waited, longest first, and whether its policy gives any.
func partsOf(r *source.Results, j job) (parts []part, isExplained bool) {
	for _, column := range r.Manifest.Catalog.Jobs {
		name, isWait := strings.CutPrefix(column.Name, present.WaitPrefix)
		if cause, seconds := present.WaitCause(r, name), j.number(column.Name); isWait && cause.Because != "" {
			isExplained = isExplained || !math.IsNaN(seconds)
			if seconds > 0 {
				parts = append(parts, part{cause, seconds})
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.seconds, a.seconds) })
	return parts, isExplained
}

func whyItWaited(r *source.Results, j job, wait float64) string {
	parts, isExplained := partsOf(r, j)
	if !isExplained {
		return "  The policy of this run does not say why jobs wait; the policy slurm does.\n"
	}
	rest := wait
	for _, p := range parts {
		rest -= p.seconds
	}
	if rest > wait/1000 {
		parts = append(parts, part{present.Cause{Label: "Other", Because: "it was not in the queue"}, rest})
	}
	text := "  It waited\n"
	for _, p := range parts {
		text += fmt.Sprintf("  %12s %4.0f%%  %s: %s\n",
			present.Duration(p.seconds), 100*p.seconds/wait, p.Label, p.Because)
	}
	return text
}

func inOtherRuns(r *source.Results, runs []int32, found map[int32]*jobs, id string) string {
	text := "  In other runs\n"
	for _, run := range runs[:min(len(runs), mostOthers)] {
		text += fmt.Sprintf("    %s: %s\n", label(r, run), inBrief(r, run, found[run].byID[id]))
	}
	if len(runs) > mostOthers {
		text += fmt.Sprintf("    ... and %d more; choose among them with --where\n", len(runs)-mostOthers)
	}
	return text
}

func inBrief(r *source.Results, run int32, all []job) string {
	if len(all) == 0 {
		return "no such job"
	}
	j := all[0]
	wait := j.number("starting_time") - j.number("submission_time")
	if math.IsNaN(wait) {
		return j.texts["final_state"]
	}
	text := "waited " + present.Duration(wait)
	if parts, _ := partsOf(r, j); parts != nil {
		text += " (chief cause: " + parts[0].Label + ")"
	}
	if j.texts["final_state"] == "killed" {
		text += ", and was " + ending(r, run, j)
	}
	return text
}
