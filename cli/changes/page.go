package changes

import (
	"fmt"
	"strings"

	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/compare"
)

// Page shows comparisons. The description says what was compared with what.
func Page(description string, comparisons []*compare.Comparison, provenance page.Provenance) *page.Page {
	p := &page.Page{Title: "No differences", Description: description, Provenance: provenance}
	var compared, changed, unmatched, flips int
	for _, c := range comparisons {
		compared, changed, flips = compared+c.Compared, changed+c.Changed.Count, flips+len(c.Flips)
		unmatched += c.Missing.Count + c.Added.Count
		finding := page.Finding{Tone: page.Good, Item: c.Name, Text: headline(c)}
		if !c.Passed() {
			p.Title, finding.Tone = "Results differ", page.Bad
		}
		p.Findings = append(p.Findings, finding)
		p.Items = append(p.Items, items(c)...)
	}
	p.Glance = []page.Figure{
		{Value: fmt.Sprint(compared), Label: "runs compared"},
		tally(changed, "runs changed"), tally(unmatched, "runs missing or new"), tally(flips, "verdicts flipped"),
	}
	return p
}

// tally is a figure that should be zero.
func tally(count int, label string) page.Figure {
	figure := page.Figure{Value: fmt.Sprint(count), Label: label, Tone: page.Good}
	if count > 0 {
		figure.Tone = page.Bad
	}
	return figure
}

func items(c *compare.Comparison) []page.Item {
	all := []page.Item{{Title: c.Name, Text: sentence(headline(c))}}
	for _, note := range c.Notes {
		all[0].Text += " " + sentence(note)
	}
	if len(c.Flips) > 0 {
		table := &page.Table{RowAxes: []string{"Claim or cell"}, Columns: wordColumns("Old", "New")}
		for _, flip := range c.Flips {
			old, now := flip.Shown()
			table.Rows = append(table.Rows, row([]string{flip.Name}, old, now))
		}
		all = append(all, page.Item{Title: c.Name + ": flipped verdicts", Table: table})
	}
	for _, g := range groups(c) {
		if g.Count == 0 {
			continue
		}
		item := page.Item{Title: c.Name + ": " + g.name + " runs", Table: g.table()}
		if len(g.Listed) < g.Count {
			item.Notes = []string{fmt.Sprintf("These are the first %d of %d runs.", len(g.Listed), g.Count)}
		}
		all = append(all, item)
	}
	return all
}

func (g group) table() *page.Table {
	first := g.Listed[0]
	if first.Changes == nil {
		table := &page.Table{RowAxes: []string{"Run"}, Columns: wordColumns("State")}
		for _, run := range g.Listed {
			table.Rows = append(table.Rows, row([]string{run.Label}, strings.TrimSuffix(g.name+": "+run.Cause, ": ")))
		}
		return table
	}
	table := &page.Table{RowAxes: []string{"Run", "Value"}, Columns: changeColumns()}
	for _, run := range g.Listed {
		for _, c := range run.Changes {
			table.Rows = append(table.Rows, changeRow([]string{run.Label, c.Name}, c))
		}
	}
	return table
}

func changeColumns() []page.Column {
	return []page.Column{{Labels: []string{"Old"}}, {Labels: []string{"New"}}, {Labels: []string{"Change"}}}
}

func changeRow(labels []string, c compare.Change) page.Row {
	old, now := c.Shown()
	return row(labels, old, now, percentChange(c))
}

func wordColumns(labels ...string) []page.Column {
	columns := make([]page.Column, len(labels))
	for i, label := range labels {
		columns[i] = page.Column{Labels: []string{label}, Words: true}
	}
	return columns
}

func row(labels []string, texts ...string) page.Row {
	r := page.Row{Labels: labels}
	for _, text := range texts {
		r.Cells = append(r.Cells, page.Cell{Text: text})
	}
	return r
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
