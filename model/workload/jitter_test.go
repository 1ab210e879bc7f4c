package workload_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

func TestMaxLimitOnATable(t *testing.T) {
	file := saved("j.csv", "runtime,limit,estimate\n10,50,40\n10,500,400\n200,500,\n200,,\n10,,\n200,90,\n").
		with(settings{"max_limit": 100})
	w := file.jobs(t)
	same(t, "limits", w.Limit, []float64{50, 100, 100, 100, 100, 90})
	same(t, "estimates", w.Estimate, []float64{40, 100, 100, 0, 0, 90}) // a limit stands in, but the cap does not
	same(t, "notices", w.Notices,
		[]string{"workload.max_limit of 100 s lowers the requested time of 2 jobs, and cuts 2 jobs short"})
	same(t, "on nodes", file.onNodes().jobs(t).Limit, []float64{50, 100, 100, 100, 0, 90})
	same(t, "no cap", file.with(settings{"max_limit": 0}).jobs(t).Limit, []float64{50, 500, 500, 0, 0, 90})
}

func TestMaxLimitOnALog(t *testing.T) {
	log := sacctLog("JobID|Submit|NCPUS|Elapsed|Timelimit|State",
		"1|@10:00:00|1|02:15|02:00|TIMEOUT",
		"2|@10:00:00|1|01:00|09:00|COMPLETED", "3|@10:00:00|1|05:00|09:00|COMPLETED",
		"4|@10:00:00|1|05:00|UNLIMITED|COMPLETED", "5|@10:00:00|1|01:00|UNLIMITED|COMPLETED",
	).with(settings{"max_limit": 120})
	w := log.onNodes().jobs(t)
	same(t, "on nodes", [][]float64{w.Limit, w.Estimate}, [][]float64{{135, 120, 120, 120, 0}, {120, 120, 120, 120, 0}})
	same(t, "counts", []int{reasons(w)["requested time lowered to workload.max_limit"],
		reasons(w)["cut at workload.max_limit"]}, []int{2, 2})
	w = log.jobs(t)
	same(t, "on a pool", [][]float64{w.Limit, w.Estimate},
		[][]float64{{120, 120, 120, 120, 0}, {120, 120, 120, 120, 60}})
}

func TestMaxLimitOnAGeneratedTrace(t *testing.T) {
	trace := settings{"kind": "trace", "jobs": 500}
	free, capped := trace.jobs(t), trace.with(settings{"max_limit": 3600}).jobs(t)
	for job, limit := range free.Limit {
		same(t, "job", []float64{capped.Limit[job], capped.Estimate[job], capped.Length[job]},
			[]float64{min(limit, 3600), min(limit, 3600), free.Length[job]})
	}
}

func TestJitterKeepsEachEnding(t *testing.T) {
	stream, lines := random.Seed{Seed: 3}.Stream("jobs"), []string{"runtime,limit"}
	for range 5000 {
		length := float64(stream.Int(400)) / float64(1+3*stream.Int(2))
		limit := float64(stream.Int(2)) * max(length+stream.Uniform(-5, 30), 0)
		lines = append(lines, fmt.Sprintf("%.2f,%.2f", length, limit))
	}
	file := saved("j.csv", strings.Join(lines, "\n")+"\n")
	plain, jittered := file.jobs(t), file.with(settings{"jitter": 0.1})
	same(t, "first replication", jittered.jobs(t), plain)
	w, moved := jittered.replicate(t, 1), 0
	for job, before := range plain.Length {
		after, limit := w.Length[job], plain.Limit[job]
		isWhole := before == math.Floor(before)
		if limit > 0 && (before > limit) != (after > limit) || isWhole && after != math.Floor(after) ||
			math.Abs(after-before) > math.Ceil(before/10) || (before > 0) != (after > 0) {
			t.Fatalf("a job of %v s with the limit %v became one of %v s", before, limit, after)
		}
		if after != before {
			moved++
		}
	}
	same(t, "most are moved", moved > 3500, true)
	same(t, "again", jittered.replicate(t, 1).Length, w.Length)
	same(t, "another", slices.Equal(jittered.replicate(t, 2).Length, w.Length), false)
}

func TestJitterKeepsTheMean(t *testing.T) {
	const jobs = 40_000
	// The last is moved by up to 0.2 s, which only rounding at random can keep.
	for row, deviation := range map[string]float64{
		"1000,": 10 / math.Sqrt(3), "1000,1003": 1.8, "20,": math.Sqrt(0.1),
	} {
		file := saved("j.csv", "runtime,limit\n"+strings.Repeat(row+"\n", jobs))
		mean, variation := meanAndVariation(file.with(settings{"jitter": 0.01}).replicate(t, 1).Length)
		within(t, "mean of "+row, mean, file.jobs(t).Length[0], 4*deviation/math.Sqrt(jobs))
		within(t, "deviation of "+row, mean*variation, deviation, deviation/20)
	}
}

func TestJitterOnALog(t *testing.T) {
	log := sacctLog("JobID|Submit|Start|NCPUS|Elapsed", "7|@10:00:00|@10:01:00|1|9:00:00")
	w := log.with(settings{"jitter": 0.1}).replicate(t, 1)
	same(t, "job", []any{jobIDs(w), w.RecordedWait, w.Estimate, w.Length[0] != 9*3600},
		[]any{"7", []float64{60}, w.Length, true})
	same(t, "draws", []bool{workload.Draws(log.values(t)), workload.Draws(log.with(settings{"jitter": 0.1}).values(t))},
		[]bool{false, true})
	saved("dag.json", dagSample).with(settings{"jitter": 0.1}).refused(t, "does not apply to an ETC matrix")
}

func TestJitterIsUsualUnderASlurmConf(t *testing.T) {
	twin := saved("j.csv", "runtime\n100000\n").with(settings{
		"platform.slurm_conf": input.Memory("slurm.conf", nil), "time_zone": "Europe/Paris", // which its files are in
	})
	same(t, "lengths", twin.replicate(t, 1).Length, twin.with(settings{"jitter": 0.01}).replicate(t, 1).Length)
	same(t, "draws", []bool{workload.Draws(twin.values(t)), workload.Draws(twin.with(settings{"jitter": 0}).values(t))},
		[]bool{true, false})
}
