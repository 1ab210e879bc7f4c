package copies_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/copies"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

type settings = map[string]any

func withCopies(trial scenario.Trial, count int) scenario.Trial {
	set := settings{"scheduler.copies": count}
	maps.Copy(set, trial.Set)
	trial.Set = set
	return trial
}

// replicate returns a metric's value in each replication.
func replicate(t *testing.T, trial scenario.Trial, replications int, metric string) (values []float64) {
	t.Helper()
	for o := range fixture.Replicate(t, trial, replications) {
		values = append(values, o.Value(metric))
	}
	return values
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func changes(rows string) settings {
	return settings{"grid.changes": input.Memory("changes.csv", []byte("time,resource,event\n"+rows))}
}

func TestBothConformWithAnyNumberOfCopies(t *testing.T) {
	for _, s := range []model.SchedulerType{copies.WQR(), copies.Redundant()} {
		for _, count := range []int{1, 3, 1000} {
			t.Run(fmt.Sprint(s.Name, count), func(t *testing.T) {
				conformance.Test(t, s, settings{"scheduler.copies": count})
			})
		}
	}
}

// Each copy outlasts its worker's first failure with probability 1/e, and no worker is repaired.
func TestAJobSurvivesIfAnyCopyDoes(t *testing.T) {
	for _, s := range []model.SchedulerType{copies.WQR(), copies.Redundant()} {
		for count := 1; count <= 3; count++ {
			trial := scenario.Trial{
				Scheduler: s, Workload: &model.Workload{Length: []float64{1000}},
				Platform: fixture.Flat(slices.Repeat([]int{1, 1}, count)...),
				Set:      settings{"grid.mean_uptime": 1000, "grid.mean_downtime": 1e12, "launcher.max_attempts": 1},
			}
			got := mean(replicate(t, withCopies(trial, count), 1000, "finished"))
			fixture.Near(t, fmt.Sprint(s.Name, count), got, 1-math.Pow(1-1/math.E, float64(count)), 0.045)
		}
	}
}
