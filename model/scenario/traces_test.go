package scenario_test

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
)

// The reference results come from pyss and from a second implementation of its rules.
func TestRealTracesGiveTheReferenceWaits(t *testing.T) {
	file, err := os.Open(testenv.Shared(t, "data/traces/reference.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		trace, policy, ties := row[0], row[2], row[3]
		if policy == model.EASY && ties != "per-instant" {
			continue
		}
		contents, err := os.ReadFile(testenv.Shared(t, "data/traces/"+trace))
		if err != nil {
			t.Fatal(err)
		}
		outcome := run(t, settings{"workload.file": input.Memory(trace, contents), "platform.policy": policy})
		columns := map[string]int{"jobs": 5, "total_wait": 6, "max_wait": 8, "mean_bounded_slowdown": 9, "makespan": 10}
		for metric, column := range columns {
			if want, _ := strconv.ParseFloat(row[column], 64); math.Abs(outcome.Value(metric)-want) > 1e-6 {
				t.Errorf("%s under %s: %s is %v, want %v", trace, policy, metric, outcome.Value(metric), want)
			}
		}
	}
}
