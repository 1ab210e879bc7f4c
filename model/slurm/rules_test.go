package slurm_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

type testJob struct {
	submit, run, limit float64
	nodes.Request
}

func workloadOf(jobs ...testJob) *model.Workload {
	w := &model.Workload{InSeconds: true}
	for i, j := range jobs {
		w.Submit, w.Length, w.Limit = append(w.Submit, j.submit), append(w.Length, j.run), append(w.Limit, j.limit)
		w.Cores = append(w.Cores, int32(j.AllCores()))
		w.Requests.Index = append(w.Requests.Index, int32(i))
		w.Requests.Distinct = append(w.Requests.Distinct, j.Request)
	}
	return w
}

// twoNodes each have 4 cores, 8 bytes and a GPU. The partition urgent has both too, and a higher tier.
func twoNodes() (*nodes.Machine, *site.Site) {
	node, both := nodes.Node{Amount: nodes.Amount{Cores: 4, GPUs: 1, Memory: 8}}, []int32{0, 1}
	s := site.Default(2)
	s.Scheduler.BatchDelay, s.Scheduler.Backfill.Interval, s.Scheduler.Backfill.Resolution = 0, 1, 1
	s.Partitions[1].Tier = 2
	partitions := []nodes.Partition{{Name: "main", Nodes: both, IsDefault: true}, {Name: "urgent", Nodes: both}}
	return nodes.NewMachine([]nodes.Node{node, node}, partitions), s
}

func cores(count int32) nodes.Request { return nodes.Request{Cores: count} }

func TestSchedulesByHand(t *testing.T) {
	urgent := nodes.Request{Cores: 8, Partition: "urgent"}
	for name, c := range map[string]struct {
		change func(s *site.Site)
		jobs   []testJob
		starts []float64
		// waited is by the last job.
		waited model.ByCause
	}{
		"a short job is backfilled, and a long one is not": {
			jobs: []testJob{
				{0, 100, 100, cores(4)}, {1, 50, 50, cores(8)}, {2, 20, 20, cores(4)}, {3, 9, 200, cores(4)},
			},
			starts: []float64{0, 100, 2, 150}, waited: model.ByCause{model.LackOfCores: 19 + 50, model.Priority: 78},
		},
		"without backfill the queue keeps its order": {
			change: func(s *site.Site) { s.Scheduler.Backfill.Enabled = false },
			jobs:   []testJob{{0, 100, 100, cores(4)}, {1, 50, 50, cores(8)}, {2, 20, 20, cores(4)}},
			starts: []float64{0, 100, 150}, waited: model.ByCause{model.LackOfCores: 50, model.Priority: 98},
		},
		"a pass comes no sooner than the batch delay": {
			change: func(s *site.Site) { s.Scheduler = site.Default(0).Scheduler },
			jobs:   []testJob{{0, 100, 100, cores(1)}, {1, 50, 50, cores(1)}},
			starts: []float64{0, 3}, waited: model.ByCause{model.NextPass: 2},
		},
		"memory": {
			jobs: []testJob{
				{0, 60, 60, nodes.Request{Cores: 2, Nodes: 2, Memory: 6}},
				{5, 9, 9, nodes.Request{Cores: 1, Memory: 3}},
			},
			starts: []float64{0, 60}, waited: model.ByCause{model.LackOfMemory: 55},
		},
		"GPUs": {
			jobs: []testJob{
				{0, 60, 60, nodes.Request{Cores: 2, Nodes: 2, GPUs: 1}}, {5, 9, 9, nodes.Request{Cores: 1, GPUs: 1}},
			},
			starts: []float64{0, 60}, waited: model.ByCause{model.LackOfGPUs: 55},
		},
		"a job must end before a reservation": {
			change: func(s *site.Site) {
				s.Reservations = []site.Reservation{{Start: 50, End: 80, Nodes: []int32{0, 1}}}
			},
			jobs:   []testJob{{0, 10, 50, cores(1)}, {0, 10, 51, cores(1)}},
			starts: []float64{0, 80}, waited: model.ByCause{model.Reservation: 80},
		},
		"a draining node finishes its job and takes no other": {
			change: func(s *site.Site) { s.Outages = []site.Outage{{Start: 5, End: 70, Nodes: []int32{0}}} },
			jobs:   []testJob{{0, 10, 10, cores(8)}, {20, 10, 10, cores(8)}},
			starts: []float64{0, 70}, waited: model.ByCause{model.NodeOutage: 50},
		},
		"a job that loses a node is requeued": {
			change: func(s *site.Site) { s.Outages = []site.Outage{{Start: 5, End: 9, Nodes: []int32{0}, Down: true}} },
			jobs:   []testJob{{0, 10, 10, cores(8)}},
			starts: []float64{126}, waited: model.ByCause{model.Requeuing: 126},
		},
		"a higher tier preempts": {
			change: func(s *site.Site) { s.Preemption.By, s.Preemption.Mode = site.ByPartition, site.Requeue },
			jobs:   []testJob{{10, 200, 200, urgent}, {0, 50, 50, cores(1)}},
			starts: []float64{10, 210}, waited: model.ByCause{model.Requeuing: 131, model.LackOfCores: 79},
		},
		"a user's jobs are limited": {
			change: func(s *site.Site) {
				root := site.Association{Account: "root", Parent: -1, Group: site.NoLimits(), PerUser: site.NoLimits()}
				root.PerJob, root.PerUser.Jobs = site.NoJobLimits(), 1
				s.Associations, s.EnforcesLimits = []site.Association{root}, true
			},
			jobs:   []testJob{{0, 30, 30, cores(1)}, {0, 30, 30, cores(1)}},
			starts: []float64{0, 30}, waited: model.ByCause{model.UsageLimit: 30},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, s := twoNodes()
			if c.change != nil {
				c.change(s)
			}
			got := replay(t, model.Slurm, m, s, workloadOf(c.jobs...)).Schedule
			waited := got.Explanation.Waits[len(c.jobs)-1]
			if !slices.Equal(got.Start, c.starts) || waited != c.waited {
				t.Errorf("the starts are %v and the causes %v, want %v and %v", got.Start, waited, c.starts, c.waited)
			}
		})
	}
}

func TestIdleCoresByHand(t *testing.T) {
	m, s := twoNodes()
	w := workloadOf(testJob{0, 60, 60, nodes.Request{Cores: 2, Nodes: 2, Memory: 6}},
		testJob{10, 20, 20, nodes.Request{Cores: 1, Memory: 3}})
	want := model.ByCause{model.NoDemand: 6*10 + 7*20, model.LackOfMemory: 6 * 50}
	if got := replay(t, model.Slurm, m, s, w).Schedule.Explanation.Idle; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPreemptionCanCancel(t *testing.T) {
	m, s := twoNodes()
	s.Preemption.By, s.Preemption.Mode = site.ByPartition, site.Cancel
	w := workloadOf(testJob{0, 50, 50, cores(4)}, testJob{0, 50, 50, cores(4)},
		testJob{10, 5, 5, nodes.Request{Cores: 4, Partition: "urgent"}})
	got := replay(t, model.Slurm, m, s, w).Schedule
	if !slices.Equal(got.End, []float64{10, 50, 15}) || got.State[0] != model.Killed || got.State[1] != model.Finished {
		t.Errorf("the jobs are %v at %v", got.State, got.End)
	}
}

func TestAPartitionsTimeLimitsApply(t *testing.T) {
	m, s := twoNodes()
	s.Partitions[0].DefaultTime, s.Partitions[0].MaxTime = 60, 120
	got := replay(t, model.Slurm, m, s, workloadOf(testJob{0, 100, 0, cores(1)}, testJob{0, 100, 121, cores(1)}))
	if s := got.Schedule; s.State[0] != model.Killed || s.End[0] != 60 || s.State[1] != model.Rejected {
		t.Errorf("the jobs are %v at %v", s.State, s.End)
	}
	notices := strings.Join(got.Notices, "\n")
	if !strings.Contains(notices, "1 job is rejected, as the requested time") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestJobsAreRejectedWhoseNodesNeverComeBack(t *testing.T) {
	m, s := twoNodes()
	s.Outages = []site.Outage{{Start: 5, End: math.Inf(1), Nodes: []int32{0}}}
	w := workloadOf(testJob{0, 10, 10, cores(8)}, testJob{1, 10, 10, cores(8)}, testJob{2, 10, 10, cores(4)})
	want := []model.State{model.Finished, model.Rejected, model.Finished}
	if got := replay(t, model.Slurm, m, s, w).Schedule.State; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
