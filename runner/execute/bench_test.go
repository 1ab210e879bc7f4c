package execute_test

import (
	"testing"

	"github.com/gridsweep/gridsweep/runner/execute"
)

// BenchmarkSweep times whole sweeps on one worker. The cost of job rows is the
// difference between a sweep that records them and the one before it.
func BenchmarkSweep(b *testing.B) {
	const (
		long  = "set: {workload: {jobs: 1000000, deviation: 0.5, gap: 0.01}, platform: {resources: 100, cores: 16}}\n"
		short = "replications: 2000\n" +
			"set: {workload: {jobs: 500, deviation: 0.5, gap: 1}, platform: {resources: 4, cores: 4}}\n"
		tiny = "set: {workload.jobs: 4}\n" +
			"vary: {workload.mean_mi: {from: 1, to: 500, step: 1}, platform.mips: {from: 1, to: 400, step: 1}}"
	)
	for _, c := range []struct{ name, text string }{
		{"one-run", "title: One"}, {"200k-runs", tiny},
		{"1M-jobs", long}, {"1M-jobs-recorded", long + "record: [jobs]"},
		{"2000x500-jobs", short}, {"2000x500-jobs-recorded", short + "record: [jobs]"},
	} {
		b.Run(c.name, func(b *testing.B) {
			l := newLab(b, c.text)
			for b.Loop() {
				_, err := l.try(b.Context(), execute.Options{Workers: 1, Fresh: true})
				must(b, err)
			}
		})
	}
}
