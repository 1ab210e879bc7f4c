package policy_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/internal/randomnodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/policy"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
)

const hours = 3600.0

// plainPredictive follows the manual's rules word for word. It sorts and walks the whole queue in each pass.
type plainPredictive struct {
	// isFixed fixes the guard time at 72 hours, and leaves out the caution.
	isFixed bool
	// lateness was that of an arrival at the time since.
	guard, lateness, since     float64
	arrival, charge, predicted map[model.AttemptID]float64
	// finished has each user's requests and run times.
	finished   map[string][][2]float64
	taught     map[string]bool
	backfiller policy.Backfiller
}

func plainPredictiveType(isFixed bool) model.PolicyType {
	return model.PolicyType{Name: "plain", New: func(param.Values) model.Policy {
		return &plainPredictive{
			isFixed: isFixed, guard: map[bool]float64{true: 72 * hours, false: hours}[isFixed],
			arrival: map[model.AttemptID]float64{}, charge: map[model.AttemptID]float64{},
			predicted: map[model.AttemptID]float64{},
			finished:  map[string][][2]float64{}, taught: map[string]bool{},
		}
	}}
}

func (p *plainPredictive) predict(c model.Cluster, id model.AttemptID) float64 {
	request, all := c.Attempt(id).Estimate, p.finished[c.User(id)]
	if len(all) == 0 {
		return request
	}
	sum, weights := request, 1.0
	for _, job := range all[max(len(all)-16, 0):] {
		weight := map[bool]float64{true: 10, false: 1}[job[0] == request]
		sum, weights = sum+float64(weight*min(job[1], request)), weights+weight
	}
	if sum < weights {
		return sum / weights
	}
	return math.Floor(sum / weights)
}

type plainKind struct {
	user    string
	request float64
	cores   int32
}

func kindOf(c model.Cluster, id model.AttemptID) plainKind {
	return plainKind{c.User(id), c.Attempt(id).Estimate, c.Attempt(id).Demand.Cores}
}

func (p *plainPredictive) Queued(c model.Cluster, id model.AttemptID) {
	p.arrival[id], p.predicted[id] = c.Now(), p.predict(c, id)
	for other := range c.Queue() {
		if c.Nodes() == nil && kindOf(c, other) == kindOf(c, id) {
			p.predicted[id] = p.predicted[other]
			break
		}
	}
	p.charge[id] = p.lateness + 6*(c.Now()-p.since)/p.guard
	backlog := 0.0
	for other := range c.Queue() {
		backlog += p.cautious(c, other) * float64(c.Attempt(other).Demand.Cores) / float64(c.Resource().Cores)
	}
	if guard := min(math.Round(2*backlog), 72*hours); guard > p.guard {
		p.guard, p.lateness, p.since = guard, p.charge[id], c.Now()
	}
}

func (p *plainPredictive) cautious(c model.Cluster, id model.AttemptID) float64 {
	if p.isFixed {
		return p.predicted[id]
	}
	return math.Sqrt(p.predicted[id] * math.Sqrt(p.predicted[id]*c.Attempt(id).Estimate))
}

func (p *plainPredictive) Left(c model.Cluster, id model.AttemptID) {
	if a, user := c.Attempt(id), c.User(id); c.HasFinished(id) && user != "" {
		p.finished[user] = append(p.finished[user], [2]float64{a.Estimate, c.Now() - a.Start})
		p.taught[user] = true
	}
}

func (p *plainPredictive) Down(model.Cluster) []model.AttemptID { return nil }

func (p *plainPredictive) renew(c model.Cluster) {
	kinds, counts := map[plainKind]bool{}, map[string]int{}
	for id := range c.Queue() {
		if k := kindOf(c, id); !kinds[k] {
			kinds[k] = true
			counts[k.user]++
		}
	}
	for id := range c.Queue() {
		if p.taught[c.User(id)] && counts[c.User(id)] <= 32 {
			p.predicted[id] = p.predict(c, id)
		}
	}
	clear(p.taught)
}

func (p *plainPredictive) sorted(c model.Cluster, jobs []model.AttemptID) []model.AttemptID {
	type rankedJob struct {
		id   model.AttemptID
		rank float64
	}
	var all []rankedJob
	for _, id := range jobs {
		share := float64(c.Attempt(id).Demand.Cores) / float64(c.Resource().Cores)
		all = append(all, rankedJob{id, portable.Log(p.predicted[id]*math.Sqrt(math.Sqrt(share))) + p.charge[id]})
	}
	slices.SortStableFunc(all, func(a, b rankedJob) int { return cmp.Compare(a.rank, b.rank) })
	for i := range all {
		jobs[i] = all[i].id
	}
	return jobs
}

// plainPromise is a shadow time, the spare cores then, and how long a job is taken to run against them.
type plainPromise struct {
	shadow  float64
	spare   int32
	runTime func(id model.AttemptID) float64
}

func promiseTo(c model.Cluster, id model.AttemptID, runTime func(model.AttemptID) float64) *plainPromise {
	best := &plainPromise{shadow: math.Inf(1), runTime: runTime}
	for _, last := range c.Running() {
		time := max(c.Now(), c.Attempt(last).Start+c.Attempt(last).Estimate)
		spare := c.FreeCores() - c.Attempt(id).Demand.Cores
		for _, other := range c.Running() {
			if a := c.Attempt(other); a.Start+a.Estimate <= time {
				spare += a.Demand.Cores
			}
		}
		if spare >= 0 && time < best.shadow {
			best.shadow, best.spare = time, spare
		}
	}
	return best
}

func waitsOnlyForOverruns(c model.Cluster, id model.AttemptID) bool {
	if c.Nodes() == nil {
		return promiseTo(c, id, nil).shadow == c.Now()
	}
	state := c.Resource().Nodes.NewState()
	for _, other := range c.Running() {
		if a := c.Attempt(other); a.Start+a.Estimate > c.Now() {
			state.Take(c.Placement(other))
		}
	}
	return state.FirstFit(c.Shape(id), nil) != nil
}

func (p *plainPredictive) Schedule(c model.Cluster) {
	queue, overdue := slices.Collect(c.Queue()), 0
	for overdue < len(queue) && c.Now()-p.arrival[queue[overdue]] >= p.guard {
		overdue++
	}
	if c.Nodes() == nil {
		p.renew(c)
	}
	for ; overdue > 0 && c.Fits(queue[0]); overdue, queue = overdue-1, queue[1:] {
		c.Start(queue[0])
	}
	var promises []*plainPromise
	switch {
	case overdue > 0 && waitsOnlyForOverruns(c, queue[0]):
		return
	case c.Nodes() != nil:
		p.sorted(c, queue[overdue:])
		p.backfiller.Pass(c, queue)
		return
	case overdue > 0:
		request := func(id model.AttemptID) float64 { return c.Attempt(id).Estimate }
		promises, queue = append(promises, promiseTo(c, queue[0], request)), queue[1:]
	}
	hasLeader := false
	for _, id := range p.sorted(c, queue) {
		cores := c.Attempt(id).Demand.Cores
		isLate := func(r *plainPromise) bool { return c.Now()+r.runTime(id) > r.shadow }
		isDelayed := func(r *plainPromise) bool { return isLate(r) && cores > r.spare }
		switch {
		case !c.Fits(id) && !hasLeader:
			hasLeader = true
			cautious := func(id model.AttemptID) float64 { return p.cautious(c, id) }
			promises = append(promises, promiseTo(c, id, cautious))
		case c.Fits(id) && !slices.ContainsFunc(promises, isDelayed):
			for _, r := range promises {
				if isLate(r) {
					r.spare -= cores
				}
			}
			c.Start(id)
		}
	}
}

// drawUsersJobs returns jobs of a few users, some unknown, in whole units of time.
func drawUsersJobs(s *random.Stream, widest int, unit float64) *model.Workload {
	w := &model.Workload{InSeconds: true}
	span, users, requests := []int{1, 60, 600}[s.Int(3)], 1+s.Int(4), []int{2, 5, 40}[s.Int(3)]
	w.User.Names = []string{"ann", "", "bob", "cy"}
	for range 10 + s.Int(150) {
		w.Submit = append(w.Submit, unit*float64(s.Int(span)))
		w.Length = append(w.Length, unit*float64(s.Int(1+s.Int(30))))
		w.Estimate = append(w.Estimate, unit*float64((1+s.Int(requests))*(40/requests)))
		w.Cores = append(w.Cores, int32(1+s.Int(1+s.Int(widest))))
		w.User.Index = append(w.User.Index, int32(s.Int(users)))
	}
	if slices.Sort(w.Submit); s.Int(2) == 0 {
		w.Limit = w.Estimate
	}
	return w
}

// drawUnit returns a time in which no job, some jobs or most jobs become overdue.
func drawUnit(s *random.Stream) float64 { return []float64{0.25, 60, 600, hours, 6 * hours}[s.Int(5)] }

func agreesWithPlainPredictive(t *testing.T, seed int64, trial scenario.Trial) {
	t.Helper()
	var outcomes []*scenario.Outcome
	trial.Extensions = []model.Extension{plainPredictiveType(false)}
	for _, name := range []string{"plain", model.Predictive} {
		for r := range trial.Platform.Resources {
			trial.Platform.Resources[r].Policy = name
		}
		o, err := trial.Run()
		if err != nil {
			t.Fatalf("seed %d, %s: %v", seed, name, err)
		}
		outcomes = append(outcomes, o)
	}
	if err := conformance.SameSchedule(outcomes[0], outcomes[1]); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
}

func TestPredictiveAgreesWithItsPlainRules(t *testing.T) {
	for seed := range int64(500) {
		s := random.Seed{Seed: seed}.Stream("predictive")
		cores, unit := 1+s.Int(16), drawUnit(s)
		trial := scenario.Trial{
			Scheduler: conformance.Feeder(), Workload: drawUsersJobs(s, cores, unit), Platform: &model.Platform{},
			Set: map[string]any{"scheduler.feed": []string{"jobs", "copies"}[s.Int(2)]},
		}
		for r := range 1 + s.Int(2) {
			trial.Platform.Resources = append(trial.Platform.Resources,
				model.Resource{Name: fmt.Sprint("R", r), Cores: cores + r, MIPS: 1, Parent: model.AtBroker})
		}
		if s.Int(3) == 0 {
			changes := fmt.Appendf(nil, "time,resource,event\n%v,0,fail\n%v,0,join\n", 50*unit, 55*unit)
			trial.Set["grid.changes"] = input.Memory("changes.csv", changes)
		}
		agreesWithPlainPredictive(t, seed, trial)
	}
}

func TestPredictiveAgreesWithItsPlainRulesOnNodes(t *testing.T) {
	for seed := range int64(200) {
		s := random.Seed{Seed: seed}.Stream("predictive on nodes")
		m := randomnodes.Machine(s)
		w := drawUsersJobs(s, m.Cores(), drawUnit(s))
		randomnodes.AddRequests(w, s, randomnodes.Request)
		r := model.Resource{Name: "R", Cores: m.Cores(), MIPS: 1, Parent: model.AtBroker, Nodes: m}
		agreesWithPlainPredictive(t, seed, scenario.Trial{
			Scheduler: toFirst(), Workload: w, Platform: &model.Platform{Resources: []model.Resource{r}},
		})
	}
}

func TestPredictiveConforms(t *testing.T) {
	for _, c := range conformance.PolicyCases(model.Predictive) {
		if err := c.Check(conformance.Feeder(), nil); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

// Each narrow job runs for far longer than it asked, so its cores always seem about to be free.
func TestJobsThatOutrunTheirRequestsStarveNobodyUnderPredictive(t *testing.T) {
	const wide, length = 3, 11400
	w := &model.Workload{InSeconds: true}
	for i := range 24 * 30 {
		w.Submit, w.Length = append(w.Submit, float64(i)*hours), append(w.Length, length)
		w.Estimate, w.Cores = append(w.Estimate, 3000), append(w.Cores, 2)
	}
	w.Cores[wide] = 8
	for where, o := range map[string]*scenario.Outcome{
		"a pool": simulate(t, model.Predictive, nil, 10, w, nil),
		"nodes":  simulate(t, model.Predictive, equalNodes(5, 2), 10, w, nil),
	} {
		if wait := o.Schedule.Start[wide] - w.Submit[wide]; wait > 72*hours+length {
			t.Errorf("on %s, the wide job waits %v hours", where, wait/hours)
		}
	}
}

// The stream's user has taught the policy to expect a second, and from then on runs for the whole request.
func TestPredictiveStarvesNobody(t *testing.T) {
	const wide, request = 1, 2 * hours
	for _, days := range []int{10, 30} {
		w := &model.Workload{InSeconds: true}
		w.User.Names = []string{"wide"}
		add := func(submit, length, estimate float64, cores, user int32) {
			w.Submit, w.Length = append(w.Submit, submit), append(w.Length, length)
			w.Estimate, w.Cores = append(w.Estimate, estimate), append(w.Cores, cores)
			w.User.Index = append(w.User.Index, user)
		}
		add(0, request, request, 1, 0)
		add(1, 1000*hours, 1000*hours, 8, 0)
		for i := range int32(2 * 24 * days) {
			w.User.Names = append(w.User.Names, fmt.Sprint(i))
			add(60+float64(i)*hours/2, 1, request, 1, i+1)
			add(70+float64(i)*hours/2, request, request, 1, i+1)
		}
		for where, o := range map[string]*scenario.Outcome{
			"a pool": simulate(t, model.Predictive, nil, 8, w, nil),
			"nodes":  simulate(t, model.Predictive, equalNodes(2, 4), 8, w, nil),
		} {
			if wait := o.Schedule.Start[wide] - 1; wait < 72*hours || wait > 72*hours+request {
				t.Errorf("on %s, in a stream of %d days, the wide job waits %v hours", where, days, wait/hours)
			}
		}
	}
}

// If the jobs that have not ended by some time ran for longer, all would be the same until then.
func TestPredictiveUsesNoRunTimeBeforeItsEnd(t *testing.T) {
	changedLater := 0
	for seed := range int64(200) {
		s := random.Seed{Seed: seed}.Stream("no foresight")
		cores, unit := 2+s.Int(14), drawUnit(s)
		w, m := drawUsersJobs(s, cores, unit), equalNodes(cores, 1)
		if seed%2 == 0 {
			m = nil
		}
		before := simulate(t, model.Predictive, m, cores, w, nil).Schedule
		time, other := before.Start[s.Int(w.Jobs())], *w
		other.Length = slices.Clone(w.Length)
		for job, finish := range before.Finish {
			if finish > time {
				other.Length[job] += unit * float64(s.Int(30))
			}
		}
		after := simulate(t, model.Predictive, m, cores, &other, nil).Schedule
		for job, start := range before.Start {
			if start != after.Start[job] && min(start, after.Start[job]) <= time {
				t.Fatalf("seed %d: ends after %v move job %d from %v to %v", seed, time, job, start, after.Start[job])
			}
		}
		if !slices.Equal(before.Start, after.Start) {
			changedLater++
		}
	}
	if changedLater < 100 {
		t.Errorf("the longer run times changed only %d schedules", changedLater)
	}
}
