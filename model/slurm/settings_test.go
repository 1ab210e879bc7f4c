package slurm_test

import (
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/site"
)

// One node is busy until 100, and the second job needs both. The third and fourth can be backfilled, and the
// last is too long for that.
func TestEachSettingOfBackfillActs(t *testing.T) {
	type backfill = site.Backfill
	for name, c := range map[string]struct {
		change func(*backfill)
		starts []float64
	}{
		"none":                  {func(*backfill) {}, []float64{0, 100, 0, 0, 110}},
		"bf_max_job_test":       {func(b *backfill) { b.MaxJobs = 1 }, []float64{0, 100, 110, 110, 110}},
		"bf_max_job_user":       {func(b *backfill) { b.MaxPerUser = 2 }, []float64{0, 100, 0, 1, 110}},
		"bf_max_job_part":       {func(b *backfill) { b.MaxPerPartition = 2 }, []float64{0, 100, 0, 1, 110}},
		"bf_max_job_user_part":  {func(b *backfill) { b.MaxPerUserAndPartition = 2 }, []float64{0, 100, 0, 1, 110}},
		"bf_max_job_assoc":      {func(b *backfill) { b.MaxPerAssociation = 2 }, []float64{0, 100, 0, 1, 110}},
		"bf_max_job_start":      {func(b *backfill) { b.MaxStarts, b.Interval = 1, 7 }, []float64{0, 100, 0, 7, 110}},
		"bf_window":             {func(b *backfill) { b.Window = 60 }, []float64{0, 200, 0, 0, 0}},
		"bf_resolution":         {func(b *backfill) { b.Resolution = 600 }, []float64{0, 100, 110, 110, 110}},
		"bf_min_age_reserve":    {func(b *backfill) { b.MinAgeToReserve = 60 }, []float64{0, 200, 0, 0, 0}},
		"bf_min_prio_reserve":   {func(b *backfill) { b.MinPriorityToReserve = 2 }, []float64{0, 200, 0, 0, 0}},
		"bf_max_job_array_resv": {func(b *backfill) { b.MaxPerArray = 1 }, []float64{0, 100, 110, 110, 110}},
	} {
		t.Run(name, func(t *testing.T) {
			m, s := twoNodes()
			s.Priority.Multifactor = true // which gives each job the priority 1
			c.change(&s.Scheduler.Backfill)
			short := testJob{0, 70, 70, cores(1)}
			w := workloadOf(testJob{0, 100, 100, cores(4)}, testJob{0, 10, 10, cores(8)}, short, short,
				testJob{0, 200, 200, cores(1)})
			w.Array = model.Labels{Names: []string{"1"}, Index: make([]int32, w.Jobs())}
			wantStarts(t, m, s, w, c.starts...)
		})
	}
}

func TestEachSettingOfTheMainSchedulerActs(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*site.Scheduler)
		starts []float64
	}{
		"none":                {func(*site.Scheduler) {}, []float64{2, 2, 2}},
		"default_queue_depth": {func(s *site.Scheduler) { s.QueueDepth = 1 }, []float64{2, 2, 61}},
		"sched_interval":      {func(s *site.Scheduler) { s.QueueDepth, s.Interval = 1, 20 }, []float64{2, 2, 21}},
		"partition_job_depth": {func(s *site.Scheduler) { s.PartitionDepth = 1 }, []float64{2, 61, 121}},
		"sched_max_job_start": {func(s *site.Scheduler) { s.MaxStarts = 2 }, []float64{2, 2, 61}},
	} {
		t.Run(name, func(t *testing.T) {
			m, s := twoNodes()
			// The first pass is then not a full one.
			s.Scheduler.Backfill.Enabled, s.Started = false, 1
			c.change(&s.Scheduler)
			w := workloadOf(slices.Repeat([]testJob{{2, 900, 900, cores(1)}}, 3)...)
			wantStarts(t, m, s, w, c.starts...)
		})
	}
}

func TestAssocLimitStopHoldsUpAPartition(t *testing.T) {
	for stops, start := range map[bool]float64{false: 0, true: 50} {
		m, s := twoNodes()
		s.Scheduler.Backfill.Enabled, s.Scheduler.LimitStops = false, stops
		limitAll(s).PerUser.Jobs = 1
		job := testJob{0, 50, 50, cores(1)}
		w := workloadOf(job, job, job)
		w.User = model.Labels{Names: []string{"ada", "ben"}, Index: []int32{0, 0, 1}}
		wantStarts(t, m, s, w, 0, 50, start)
	}
}
