package engine_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/basic"
	"github.com/gridsweep/gridsweep/schedulers/copies"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// poweredPart is a pool, or one node of a resource.
type poweredPart struct {
	resource, firstCore, cores int
	idle, busy                 float64
	// down has its outages, and held what attempts held of it.
	down, held []heldSpan
}

type heldSpan struct {
	from, to float64
	cores    int
}

// poweredCase is a run given as files, with what those say kept aside for the naive sum.
type poweredCase struct {
	scenario.Trial
	parts       []poweredPart
	onNodes     bool
	isTimeShare bool
	// steps has the carbon intensity in each ten seconds. The last holds for good.
	steps []float64
	// localSpans gives each running local job's place in held. No table has those, so the case listens for them.
	localSpans map[model.AttemptID]int
}

func anyOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func (c *poweredCase) setFile(key string, text *strings.Builder) {
	c.Set[key] = input.Memory(key+".csv", []byte(text.String()))
}

func drawPoweredCase(seed uint64) *poweredCase {
	r := rand.New(rand.NewPCG(seed, 17))
	policy := anyOf(r, append(model.Policies(), model.Slurm, model.Slurm)...)
	c := &poweredCase{localSpans: map[model.AttemptID]int{}, isTimeShare: model.SharingOf(policy).Oversubscribes()}
	isGridSim := model.SharingOf(policy).ImitatesGridSim()
	c.onNodes = policy == model.Slurm || !isGridSim && r.IntN(2) == 0
	c.Trial = scenario.Trial{
		Scheduler: anyOf(r, basic.RoundRobin(), mapping.MCT(), copies.WQR(), copies.Redundant()),
		Seed:      random.Seed{Seed: int64(seed)},
		Set: map[string]any{
			"platform.policy": policy, "brokers.layout": anyOf(r, "one", "one", "user", "peers"),
			"launcher.max_attempts": anyOf(r, 1, 100), "network.bandwidth": 50,
		},
	}
	c.drawPlatform(r)
	c.drawChanges(r)
	// The jobs table does not say how many cores a time-shared job has on each node.
	c.drawJobs(r, isGridSim || c.isTimeShare && c.onNodes)
	var table strings.Builder
	table.WriteString("time,g_per_kwh\n")
	for step := range 1 + r.IntN(30) {
		c.steps = append(c.steps, 500*r.Float64())
		fmt.Fprintf(&table, "%d,%v\n", 10*step, c.steps[step])
	}
	fmt.Fprintf(&table, "1e9,%v\n", c.steps[len(c.steps)-1]) // so that the table outlasts the run
	c.setFile("platform.carbon", &table)
	return c
}

func (c *poweredCase) drawPlatform(r *rand.Rand) {
	var resources, nodes, events strings.Builder
	resources.WriteString("name,mips,peak_load,holiday_load,off_peak_load,cores,idle_watts,busy_watts\n")
	nodes.WriteString("name,resource,cores,idle_watts,busy_watts\n")
	events.WriteString("NodeName|TimeStart|TimeEnd|State\n")
	for resource := range 3 {
		fmt.Fprintf(&resources, "R%d,%d,0,0,%v,", resource, 5+r.IntN(10), anyOf(r, 0, 0, 0.5))
		for node, firstCore := 0, 0; node == 0 || c.onNodes && node < 3; node++ {
			p := poweredPart{resource: resource, firstCore: firstCore, cores: 1 + r.IntN(4), idle: 50 * r.Float64()}
			p.busy, firstCore = p.idle+200*r.Float64(), firstCore+p.cores
			if !c.onNodes {
				fmt.Fprintf(&resources, "%d,%v,%v\n", p.cores, p.idle, p.busy)
			}
			fmt.Fprintf(&nodes, "n%d%d,R%d,%d,%v,%v\n", resource, node, resource, p.cores, p.idle, p.busy)
			for c.Set["platform.policy"] == model.Slurm && r.IntN(3) == 0 {
				from, state := float64(r.IntN(150)), anyOf(r, "DOWN", "DOWN", "DRAIN")
				to := from + float64(1+r.IntN(90))
				fmt.Fprintf(&events, "n%d%d|%v|%v|%s\n", resource, node, from, to, state)
				c.setFile("platform.node_events", &events)
				if state == "DOWN" {
					p.down = append(p.down, heldSpan{from, to, 1})
				}
			}
			c.parts = append(c.parts, p)
		}
		if c.onNodes {
			resources.WriteString(",,\n")
			c.setFile("platform.nodes", &nodes)
		}
	}
	c.setFile("platform.file", &resources)
}

func (c *poweredCase) drawChanges(r *rand.Rand) {
	if r.IntN(4) == 0 {
		return
	}
	var changes strings.Builder
	changes.WriteString("time,resource,event,runtime,cores\n")
	for resource := range 3 {
		for from := float64(r.IntN(100)); from < 200; from += 60 + float64(r.IntN(100)) {
			to := from + float64(1+r.IntN(50))
			fmt.Fprintf(&changes, "%v,R%d,%s,,\n%v,R%[2]d,join,,\n", from, resource, anyOf(r, "fail", "leave"), to)
			for i := range c.parts {
				if p := &c.parts[i]; p.resource == resource {
					p.down = append(p.down, heldSpan{from, to, 1})
				}
			}
		}
		for !c.onNodes && r.IntN(3) > 0 {
			fmt.Fprintf(&changes, "%d,R%d,local,%d,1\n", r.IntN(150), resource, 1+r.IntN(90))
			c.Listeners = []model.Listener{c}
		}
	}
	c.setFile("grid.changes", &changes)
	c.Set["grid.times_from"] = "zero"
}

func (c *poweredCase) drawJobs(r *rand.Rand, oneCore bool) {
	var jobs strings.Builder
	jobs.WriteString("submit,mi,cores,limit,in_bytes,user,exclusive\n")
	submit, widest := 20*r.Float64(), anyOf(r, 1, 4)
	if oneCore {
		widest = 1
	}
	for range 3 + r.IntN(30) {
		submit += anyOf(r, 0, 0, 1.25, 11)
		fmt.Fprintf(&jobs, "%v,%d,%d,%s,%d,u%d,%v\n", submit, 9*r.IntN(40), 1+r.IntN(widest), anyOf(r, "", "", "7"),
			anyOf(r, 0, 100), r.IntN(3), c.onNodes && !oneCore && r.IntN(8) == 0)
	}
	c.setFile("workload.file", &jobs)
}

func (c *poweredCase) Listen(e *model.AttemptEvent) {
	p := &c.parts[e.Resource]
	switch _, isRunning := c.localSpans[e.ID]; {
	case len(e.Jobs) > 0:
	case e.Kind == model.OnStart:
		c.localSpans[e.ID] = len(p.held)
		p.held = append(p.held, heldSpan{e.Time, math.Inf(1), 1})
	case e.Kind == model.OnEnd && isRunning:
		p.held[c.localSpans[e.ID]].to = e.Time
		delete(c.localSpans, e.ID)
	}
}

// hold notes one row of the jobs table or of the lost attempts.
func (c *poweredCase) hold(resource, width int, cores model.Allocation, from, to float64) {
	for i := range c.parts {
		p, held := &c.parts[i], 0
		for _, r := range cores {
			held += max(min(int(r.End), p.firstCore+p.cores)-max(int(r.First), p.firstCore), 0)
		}
		if c.isTimeShare && held > 0 {
			held = width
		}
		if p.resource == resource && held > 0 {
			p.held = append(p.held, heldSpan{from, to, held})
		}
	}
}

func heldAt(spans []heldSpan, time float64) (cores int) {
	for _, s := range spans {
		if s.from <= time && time < s.to {
			cores += s.cores
		}
	}
	return cores
}

// naiveSums cuts time at every change, and looks at the middle of each piece. It returns kWh and kg by resource.
func (c *poweredCase) naiveSums(o *scenario.Outcome) (energy, carbon [3]float64) {
	w, s, last := o.Workload, o.Schedule, 0.0
	for job, state := range s.State {
		if state.Ran() {
			c.hold(int(s.Resource[job]), w.Width(job), s.Allocations.Of(job), s.Start[job], s.End[job])
			last = max(last, s.Finish[job])
		}
	}
	for _, lost := range s.Lost {
		c.hold(lost.Resource, w.Width(lost.Job), lost.Cores, lost.Start, lost.Loss)
	}
	for _, p := range c.parts {
		cuts := []float64{w.SubmitTime(0), last}
		for step := range c.steps {
			cuts = append(cuts, float64(10*step))
		}
		for _, span := range slices.Concat(p.down, p.held) {
			cuts = append(cuts, span.from, span.to)
		}
		cuts = slices.DeleteFunc(cuts, func(time float64) bool { return time < w.SubmitTime(0) || time > last })
		slices.Sort(cuts)
		for i := 1; i < len(cuts); i++ {
			if middle := (cuts[i-1] + cuts[i]) / 2; heldAt(p.down, middle) == 0 {
				load := min(float64(heldAt(p.held, middle))/float64(p.cores), 1)
				kWh := (p.idle*(1-load) + p.busy*load) / 1000 * (cuts[i] - cuts[i-1]) / 3600
				energy[p.resource] += kWh
				carbon[p.resource] += kWh * c.steps[min(int(middle/10), len(c.steps)-1)] / 1000
			}
		}
	}
	return energy, carbon
}

func TestEnergyAndCarbonAgreeWithANaiveSumOverTheTables(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(600) {
		c := drawPoweredCase(seed)
		o, err := c.Run()
		if _, skip := errors.AsType[*model.NotApplicableError](err); skip {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		} else if math.IsNaN(o.Value("makespan")) {
			continue
		}
		energy, carbon := c.naiveSums(o)
		for name, want := range map[string][3]float64{"energy": energy, "carbon": carbon} {
			expect := func(what string, got, want float64) {
				if !(math.Abs(got-want) <= 1e-10*want+1e-18) {
					t.Errorf("seed %d: %s of %s is %v, want %v", seed, name, what, got, want)
				}
			}
			expect("the run", o.Value(name), want[0]+want[1]+want[2])
			for _, d := range o.Details {
				if d.Scope == param.PerResource && d.Metric == name {
					expect(d.Name, d.Value, want[int(d.Position)])
					seen["details"]++
				}
			}
		}
		for _, metric := range []string{"lost_work", "cancelled_work", "preemptions", "failed", "killed", "forwards"} {
			if o.Value(metric) > 0 {
				seen[metric]++
			}
		}
	}
	if len(seen) < 7 {
		t.Errorf("the cases had only %v", seen)
	}
}
