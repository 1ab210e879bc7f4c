package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/page"
)

// HistoryPage shows when each result last moved, and how each check went.
func HistoryPage(h *diff.History, provenance page.Provenance) *page.Page {
	provenance.Data = []string{diff.NightsFile, diff.MovesFile}
	p := &page.Page{
		Title: "History of results", Provenance: provenance,
		Description: "A result is one combination of a sweep's parameters, averaged over its replications, " +
			"or the verdict on a claim or published value. " +
			"It moves when it differs at all from the check before. Times are in UTC.",
	}
	bySweep := map[string][]diff.Night{}
	var sweeps []string
	// stopped has the time of a check that did not finish, for each sweep that it may have been the last for.
	stopped := map[string]string{}
	for _, night := range h.Nights {
		switch {
		case night.Finished():
			if bySweep[night.Sweep] == nil {
				sweeps = append(sweeps, night.Sweep)
			}
			bySweep[night.Sweep] = append(bySweep[night.Sweep], night)
			delete(stopped, night.Sweep)
		case night.Sweep == "":
			for _, sweep := range sweeps {
				stopped[sweep] = night.Time
			}
		default:
			stopped[night.Sweep] = night.Time
		}
	}
	var moved int
	for _, sweep := range sweeps {
		nights := bySweep[sweep]
		item := page.Item{Title: sweep + ": when each result last moved", Table: lastMoves(h, nights[0])}
		p.Items = append(p.Items, item)
		p.Findings = append(p.Findings, finding(item.Title, nights, stopped[sweep]))
		moved += nights[len(nights)-1].Moved
	}
	p.Items = append(p.Items, page.Item{Title: "Checks", Table: nightsTable(h.Nights)})
	last := h.Nights[len(h.Nights)-1]
	p.Glance = []page.Figure{
		{Value: shortTime(last.Time), Label: "last check"}, tally(moved, "results moved in their sweep's last check"),
	}
	if !last.Finished() {
		const label = "last check, which did not finish"
		p.Glance = []page.Figure{{Value: shortTime(last.Time), Label: label, Tone: page.Bad}}
	}
	return p
}

func finding(title string, nights []diff.Night, stopped string) page.Finding {
	last := nights[len(nights)-1]
	if stopped != "" {
		text := "not checked since " + shortTime(last.Time) + ": a check on " + shortTime(stopped) + " did not finish"
		return page.Finding{Tone: page.Bad, Item: title, Text: text}
	}
	f := page.Finding{Tone: page.Good, Item: title}
	f.Text = "nothing has moved since the first check, " + shortTime(nights[0].Time)
	for _, night := range nights {
		if night.Moved > 0 {
			f.Text = fmt.Sprintf("%d moved on %s", night.Moved, shortTime(night.Time))
		}
	}
	if !last.Passed {
		f.Tone, f.Text = page.Bad, f.Text+"; the last check failed"
	}
	return f
}

// shortTime turns 2027-01-02T03:04:05Z into 2027-01-02 03:04.
func shortTime(stamp string) string {
	return strings.Replace(stamp[:min(len(stamp), len("2006-01-02T15:04"))], "T", " ", 1)
}

// lastMoves has a row for each result of a sweep, the latest to move first.
func lastMoves(h *diff.History, first diff.Night) *page.Table {
	latest := map[string][]diff.Move{}
	var names []string
	for _, m := range h.Moves {
		if m.Sweep != first.Sweep {
			continue
		}
		hasMetric := func(other diff.Move) bool { return other.Metric == m.Metric }
		switch known := latest[m.Result]; {
		case known == nil:
			names = append(names, m.Result)
		case known[0].Time != m.Time || slices.ContainsFunc(known, hasMetric):
			latest[m.Result] = nil // a later check
		}
		latest[m.Result] = append(latest[m.Result], m)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(latest[b][0].Time, latest[a][0].Time) })
	table := &page.Table{RowAxes: []string{"Last moved"}, Columns: wordColumns("Result", "What moved")}
	for _, name := range names {
		when, what := shortTime(latest[name][0].Time), describeMoves(latest[name])
		if what == appeared && latest[name][0].Time == first.Time {
			when, what = "never", ""
		}
		table.Rows = append(table.Rows, row([]string{when}, name, what))
	}
	return table
}

const appeared = "first recorded"

func describeMoves(moves []diff.Move) string {
	const most = 3
	switch {
	case !slices.ContainsFunc(moves, func(m diff.Move) bool { return m.Old != "" }):
		return appeared
	case !slices.ContainsFunc(moves, func(m diff.Move) bool { return m.New != "" }):
		return "no longer has a value"
	}
	var parts []string
	for _, m := range moves[:min(len(moves), most)] {
		c := diff.Change{Old: m.Old, New: m.New}
		old, now := brief(c)
		parts = append(parts, m.Metric+" "+cmp.Or(percentChange(c), old+" to "+now))
	}
	if len(moves) > most {
		parts = append(parts, fmt.Sprintf("%d more", len(moves)-most))
	}
	return strings.Join(parts, ", ")
}

func nightsTable(nights []diff.Night) *page.Table {
	table := &page.Table{RowAxes: []string{"Time", "Sweep"}, Columns: wordColumns("Against the baseline", "Version")}
	table.Columns = append(table.Columns, numberColumns("Runs", "Results that moved")...)
	for _, night := range slices.Backward(nights) {
		outcome := "failed"
		if night.Passed {
			outcome = "passed"
		} else if !night.Finished() {
			outcome = "did not finish"
		}
		labels := []string{shortTime(night.Time), cmp.Or(night.Sweep, "unknown")}
		cells := []string{outcome, night.Version, fmt.Sprint(night.Runs), fmt.Sprint(night.Moved)}
		table.Rows = append(table.Rows, row(labels, cells...))
	}
	return table
}
