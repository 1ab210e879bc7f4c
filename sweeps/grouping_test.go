package sweeps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// printedChanges returns the least and greatest change that grouping makes in Tables 3 to 7, in per cent.
func printedChanges(t *testing.T, quantity string) (least, most float64) {
	rows := readCSV(t, "../data/published/grouping.csv")
	var grouped float64
	var changes []float64
	for _, row := range rows {
		field := func(name string) string { return row[slices.Index(rows[0], name)] }
		switch value, _ := strconv.ParseFloat(field("value"), 64); {
		case field("quantity") != quantity:
		case field("grouped") == "true":
			grouped = value
		default: // the same run without grouping comes next
			changes = append(changes, 100*(grouped/value-1))
		}
	}
	return slices.Min(changes), slices.Max(changes)
}

func TestTheGroupingPageAgreesWithThePrintedTables(t *testing.T) {
	out, output := runPapers(t)
	output, _, _ = strings.Cut(output, "\n\n") // it is the first paper
	html, err := os.ReadFile(filepath.Join(out, "grouping", "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	leastTime, mostTime := printedChanges(t, "total_time")
	leastCost, mostCost := printedChanges(t, "cost")
	for _, want := range []string{
		"441 of 450 match to the printed digit, and 5 only within a tolerance\n",
		"The paper's claims: 10 of 16 hold, 6 do not hold\n", "Our own checks: 3 of 3 hold\n",
		fmt.Sprintf("cuts the total time by %.0f%% to %.0f%%", -mostTime, -leastTime),
		fmt.Sprintf("changes the cost by %.0f%% to +%.0f%%", leastCost, mostCost),
		"take 158.30 s at a granularity of 10 s, and 241.16 s at 25 s", // Tables 4 and 7
	} {
		if !strings.Contains(output+"\n"+string(html), want) {
			t.Errorf("neither the page nor the terminal says %q", want)
		}
	}
}
