package slurm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm"
	"github.com/gridsweep/gridsweep/schedulers"
)

const gigabyte = 1 << 30

var testLibrary = sync.OnceValues(func() (*scenario.Library, error) {
	return scenario.New([]model.Extension{schedulers.All()[0], slurm.PlainType(), naiveType()})
})

// replay runs jobs on one machine under a policy.
func replay(t *testing.T, policy string, m *nodes.Machine, s *site.Site, w *model.Workload) *scenario.Outcome {
	t.Helper()
	resource := model.Resource{
		Name: "site", Cores: m.Cores(), MIPS: 1, Policy: policy, Parent: model.AtBroker, Nodes: m, Slurm: s,
	}
	library, err := testLibrary()
	if err != nil {
		t.Fatal(err)
	}
	trial := scenario.Trial{Workload: w, Platform: &model.Platform{Resources: []model.Resource{resource}}}
	outcome, err := trial.RunOn(t.Context(), library.NewWorker())
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) someNodes(count int) (some []int32) {
	first := d.IntN(count)
	for node := first; node <= first+d.IntN(count-first); node++ {
		some = append(some, int32(node))
	}
	return some
}

func (d dice) machine() *nodes.Machine {
	var all []nodes.Node
	for kind := range 1 + d.IntN(3) {
		node := nodes.Node{Weight: int64(d.IntN(2)), Features: []string{fmt.Sprint("f", kind)}}
		node.Amount = nodes.Amount{
			Cores: pick[int32](d, 4, 8), GPUs: pick[int32](d, 0, 2), Memory: pick[int64](d, 8, 32),
		}
		node.Memory *= gigabyte
		all = append(all, slices.Repeat([]nodes.Node{node}, pick(d, 1, 2, 4, 30))...)
	}
	everywhere := nodes.Partition{Name: "all", IsDefault: true}
	for node := range all {
		everywhere.Nodes = append(everywhere.Nodes, int32(node))
	}
	return nodes.NewMachine(all, []nodes.Partition{everywhere, {Name: "some", Nodes: d.someNodes(len(all))}})
}

func (d dice) site(m *nodes.Machine) *site.Site {
	s := site.Default(len(m.Partitions))
	s.Release = pick(d, 22, 24)
	b := &s.Scheduler.Backfill
	b.Enabled, b.Interval, b.Resolution = !d.oneIn(8), pick(d, 1.0, 30), pick(d, 1.0, 60)
	b.Window, b.MaxJobs, b.MaxPerUser = pick(d, 1200.0, 86400), pick(d, 10, 500, 500), pick(d, 0, 0, 5)
	b.MinAgeToReserve = pick(d, 0.0, 0, 0, 200)
	s.Scheduler.QueueDepth = pick(d, 3, 100)
	p := &s.Priority
	p.Multifactor, p.Classic, p.Age, p.FairShare, p.JobSize = d.oneIn(2), d.oneIn(4), 1000, 1000, 1000
	p.MaxAge, p.HalfLife = 3000, 2000
	s.Partitions[1].Tier = pick(d, 1.0, 2)
	s.Preemption.By = pick(d, site.NoPreemption, site.NoPreemption, site.ByPartition, site.ByQOS)
	s.Preemption.Mode = pick(d, site.Cancel, site.Requeue)
	s.EnforcesLimits = d.oneIn(3)
	for _, name := range []string{"low", "high"} {
		q := site.QOS{Name: name, UsageFactor: 1, PerJob: site.NoJobLimits()}
		q.Group, q.PerUser, q.PerAccount = site.NoLimits(), site.NoLimits(), site.NoLimits()
		q.PerUser.Jobs, q.Group.TRES.Cores = pick(d, 2, site.NoLimit), pick(d, 24, site.NoLimit)
		s.QOS = append(s.QOS, q)
	}
	s.QOS[1].Preempts = []string{"low"}
	for d.oneIn(3) {
		start := float64(d.IntN(3000))
		s.Reservations = append(s.Reservations, site.Reservation{
			Name: "course", Start: start, End: start + float64(d.IntN(900)), Nodes: d.someNodes(len(m.Nodes)),
		})
	}
	for d.oneIn(3) {
		start := float64(d.IntN(3000))
		s.Outages = append(s.Outages, site.Outage{
			Start: start, End: start + pick(d, 100, 900, math.Inf(1)),
			Nodes: d.someNodes(len(m.Nodes)), Down: d.oneIn(2),
		})
	}
	return s
}

func (d dice) request(m *nodes.Machine) nodes.Request {
	r := nodes.Request{Partition: pick(d, "", "", "", "some", "some,all"), Exclusive: d.oneIn(6)}
	if d.oneIn(3) {
		r.Cores, r.MemoryPerCore = 1+d.Int32N(int32(m.Cores()))/pick[int32](d, 1, 4, 16), pick[int64](d, 0, gigabyte)
		return r
	}
	r.Nodes = 1 + d.Int32N(int32(len(m.Nodes)))/pick[int32](d, 2, 8, 1000)
	r.Cores = r.Nodes*pick[int32](d, 1, 2, 4) + pick[int32](d, 0, 0, 0, 1)
	r.Memory, r.GPUs = pick[int64](d, 0, 2, 6)*gigabyte, pick[int32](d, 0, 0, 0, 1)
	if d.oneIn(20) {
		r.With = &nodes.Request{Cores: 2, Features: "f0"}
	}
	return r
}

func (d dice) workload(m *nodes.Machine, jobs int) *model.Workload {
	w := &model.Workload{InSeconds: true, UnixTime: pick(d, 0.0, 17), Throttle: slices.Repeat([]int32{2}, jobs)}
	w.User.Names, w.QOS.Names = []string{"ada", "ben", "cyd"}, []string{"low", "high"}
	w.Reservation.Names, w.Array.Names = []string{"course"}, []string{"1"}
	gap, now := pick(d, 5, 30, 100), 0.0
	if w.Trace = new(model.Trace); d.oneIn(2) {
		w.Trace = nil
	}
	for job := range jobs {
		now += float64(d.IntN(gap)) + pick(d, 0, 0, 0.25)
		request, length := d.request(m), float64(1+d.IntN(pick(d, 60, 900)))
		limit := 60 * math.Ceil(length*pick(d, 0.8, 1, 2, 5)/60)
		w.Submit, w.Length, w.Estimate = append(w.Submit, now), append(w.Length, length), append(w.Estimate, limit)
		w.Limit = append(w.Limit, pick(d, limit, limit, limit, 0))
		w.Cores = append(w.Cores, int32(request.AllCores()))
		w.Requests.Index = append(w.Requests.Index, int32(job))
		w.Requests.Distinct = append(w.Requests.Distinct, request)
		w.User.Index, w.QOS.Index = append(w.User.Index, d.Int32N(3)), append(w.QOS.Index, d.Int32N(2))
		w.Reservation.Index = append(w.Reservation.Index, -min(d.Int32N(15), 1))
		w.Array.Index = append(w.Array.Index, -min(d.Int32N(10), 1))
		if d.oneIn(20) {
			w.Withdrawn = append(w.Withdrawn, model.Withdrawn{
				Submit: now, Until: now + length, Request: d.request(m), Submission: model.Submission{TimeLimit: limit},
			})
		}
	}
	return w
}

func forRandomSites(t *testing.T, count int, test func(*testing.T, *nodes.Machine, *site.Site, *model.Workload)) {
	for seed := range uint64(count) {
		d := dice{rand.New(rand.NewPCG(seed, 1))}
		m := d.machine()
		s := d.site(m)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, m, s, d.workload(m, 80)) }) {
			return
		}
	}
}

func TestShortcutsChangeNothingAndCausesAddUp(t *testing.T) {
	forRandomSites(t, 400, func(t *testing.T, m *nodes.Machine, s *site.Site, w *model.Workload) {
		fast, plain := replay(t, model.Slurm, m, s, w).Schedule, replay(t, "plain-slurm", m, s, w).Schedule
		for job := range w.Jobs() {
			if fast.State[job] != plain.State[job] || fast.Start[job] != plain.Start[job] ||
				!slices.Equal(fast.Allocations.Of(job), plain.Allocations.Of(job)) {
				t.Errorf("job %d is %v at %v on %v, but by the plain rule %v at %v on %v", job,
					fast.State[job], fast.Start[job], fast.Allocations.Of(job),
					plain.State[job], plain.Start[job], plain.Allocations.Of(job))
			}
		}
		expectCausesToAddUp(t, m, w, fast)
	})
}

// expectCausesToAddUp compares them with each wait, and with the idle cores.
func expectCausesToAddUp(t *testing.T, m *nodes.Machine, w *model.Workload, schedule *model.Schedule) {
	t.Helper()
	sum := func(parts model.ByCause) (total float64) {
		for _, part := range parts {
			total += part
		}
		return total
	}
	busy, first, last, areAllRun := 0.0, math.Inf(1), 0.0, true
	for job, state := range schedule.State {
		if areAllRun = areAllRun && state.Ran(); !state.Ran() {
			continue
		}
		wait, explained := schedule.Start[job]-w.Submit[job], schedule.Explanation.Waits[job]
		if math.Abs(sum(explained)-wait) > 1e-6 || slices.Min(explained[:]) < -1e-9 {
			t.Errorf("job %d waited %v s, and the causes are %v", job, wait, explained)
		}
		busy += schedule.CoreSeconds[job]
		first, last = min(first, w.Submit[job]), max(last, schedule.End[job])
	}
	for _, lost := range schedule.Lost {
		busy += lost.CoreSeconds
	}
	idle := float64(m.Cores())*(last-first) - busy
	if explained := sum(schedule.Explanation.Idle); areAllRun && math.Abs(explained-idle) > 1e-6*busy {
		t.Errorf("%v core-seconds were idle, and the causes add up to %v", idle, explained)
	}
}
