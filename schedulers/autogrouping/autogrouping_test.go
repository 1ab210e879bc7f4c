package autogrouping

import (
	"testing"

	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func TestBeatsTheBestGranularityOfTables3To7(t *testing.T) {
	saved := 0.0
	for jobs := 100; jobs <= 1000; jobs += 100 {
		total := fixture.Run(t, paperTrial(jobs)).Value("total_time")
		paper := bestGrouping(t, paperTrial(jobs), []float64{5, 10, 15, 20, 25}, []float64{0})
		t.Logf("%4d jobs: %6.2f s against %6.2f s", jobs, total, paper)
		if saved += (1 - total/paper) / 10; total >= paper {
			t.Errorf("%d jobs take %v s, and %v s with the best granularity", jobs, total, paper)
		}
	}
	if t.Logf("mean saving %.1f%%", 100*saved); saved < 0.3 {
		t.Errorf("the mean saving is %v", saved)
	}
}
