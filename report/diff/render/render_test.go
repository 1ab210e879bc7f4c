package render

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/report/diff"
)

func TestBriefValuesStillDiffer(t *testing.T) {
	for want, c := range map[string]diff.Change{
		"432.445 433.428":         {Old: "432.4445735177185", New: "433.428169555948"},
		"0.3 0.30000000000000004": {Old: "0.3", New: "0.30000000000000004"},
		"12345678 125":            {Old: "12345678.25", New: "125"},
		"ok none":                 {Old: "ok"},
	} {
		if old, now := brief(c); old+" "+now != want {
			t.Errorf("got %s %s, want %s", old, now, want)
		}
	}
}

func TestJUnitKeepsLabelsAsText(t *testing.T) {
	const label = `case=</failure>]]>&"`
	text, err := JUnit([]*diff.Comparison{
		{Name: "same", Compared: 1},
		{Name: "less", Compared: 1, Missing: diff.Runs{Count: 1, Listed: []diff.Run{{Label: label}}}},
	}, time.Time{})
	var read struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err == nil {
		err = xml.Unmarshal(text, &read)
	}
	if err != nil || read.Tests != 12 || len(read.Failures) != 1 || !strings.Contains(read.Failures[0], label) {
		t.Errorf("%v in\n%s", err, text)
	}
}

func TestAResultShowsItsLatestMove(t *testing.T) {
	const first, second, third = "2030-01-01T02:00:00Z", "2030-01-02T02:00:00Z", "2030-01-03T02:00:00Z"
	move := func(time, result, old, now string) diff.Move {
		return diff.Move{Time: time, Sweep: "s", Result: result, Metric: "cost", Old: old, New: now}
	}
	h := &diff.History{Moves: []diff.Move{
		move(first, "a", "", "1"), move(first, "b", "", "1"), move(first, "c", "", "1"),
		move(second, "b", "1", "2"), move(second, "c", "1", ""), move(third, "b", "2", "3"),
	}}
	var got []string
	for _, r := range lastMoves(h, diff.Night{Time: first, Sweep: "s"}).Rows {
		got = append(got, r.Labels[0], r.Cells[0].Text, r.Cells[1].Text)
	}
	const want = "2030-01-03 02:00|b|cost +50%|2030-01-02 02:00|c|no longer has a value|never|a|"
	if strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
}

func TestWhatOneSideLacksTakesOneLine(t *testing.T) {
	var text strings.Builder
	WriteText(&text, &diff.Comparison{
		Name: "s", Compared: 1, OnlyOld: diff.Names{Parameters: []string{"d"}},
		OnlyNew: diff.Names{Metrics: []string{"a", "b"}, Parameters: []string{"c"}},
	})
	const want = "s: 1 run compared, no differences\n" +
		"  note: only the new results have the metrics a, b and the parameter c; " +
		"only the old results have the parameter d\n"
	if text.String() != want {
		t.Error(text.String())
	}
}
