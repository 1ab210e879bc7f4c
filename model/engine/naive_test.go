package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

// naive is a second simulator of the fair network and the time and fcfs policies.
// It shares no code with the engine: at every event it works out every rate anew.
type naive struct {
	grid
	uplink, uplinkLatency float64
	now                   float64
	stage                 []int
	left, finish          []float64
	queues                [][]int
}

const (
	unsent = iota
	inLatency
	inTransfer
	queued
	computing
	outLatency
	outTransfer
	done
)

// path lists the capacities that a transfer uses, by name, and its latency.
func (n *naive) path(j int, inbound bool) (links map[string]float64, latency float64) {
	links = map[string]float64{fmt.Sprint("uplink", inbound): n.uplink}
	latency = n.uplinkLatency
	for r := n.jobs[j].resource; r != model.AtBroker; {
		parent := model.AtBroker
		if n.parents != nil {
			parent = n.parents[r]
		}
		links[fmt.Sprint(r, inbound)] = n.resources[r].Bandwidth
		latency += n.resources[r].Latency
		switch {
		case inbound && parent != model.AtBroker:
			links[fmt.Sprint("egress", parent)] = n.resources[parent].Egress
		case !inbound && (n.parents == nil || parent != model.AtBroker):
			links[fmt.Sprint("egress", r)] = n.resources[r].Egress
		}
		r = parent
	}
	return links, latency
}

// transferRates raises all rates together, and freezes the flows of each link that fills.
func (n *naive) transferRates(rates []float64) {
	spare, users := map[string]float64{}, map[string][]int{}
	for j, stage := range n.stage {
		if stage != inTransfer && stage != outTransfer {
			continue
		}
		links, _ := n.path(j, stage == inTransfer)
		for name, bandwidth := range links {
			if bandwidth > 0 {
				spare[name] = bandwidth
				users[name] = append(users[name], j)
			}
		}
	}
	for {
		share, flows := math.Inf(1), []int(nil)
		for name, on := range users {
			if len(on) > 0 && spare[name]/float64(len(on)) < share {
				share, flows = spare[name]/float64(len(on)), slices.Clone(on)
			}
		}
		if flows == nil {
			return
		}
		for name, on := range users {
			users[name] = slices.DeleteFunc(on, func(j int) bool { return slices.Contains(flows, j) })
			spare[name] -= share * float64(len(on)-len(users[name]))
		}
		for _, j := range flows {
			rates[j] = share
		}
	}
}

func (n *naive) demand(r int) (cores int) {
	for j, stage := range n.stage {
		if stage == computing && n.jobs[j].resource == r {
			cores += n.jobs[j].cores
		}
	}
	return cores
}

func (n *naive) rates() []float64 {
	rates := make([]float64, len(n.jobs))
	n.transferRates(rates)
	for j, stage := range n.stage {
		switch r := n.jobs[j].resource; stage {
		case unsent, inLatency, outLatency:
			rates[j] = 1
		case computing:
			rates[j] = n.resources[r].MIPS * min(1, float64(n.resources[r].Cores)/float64(n.demand(r)))
		}
	}
	return rates
}

func (n *naive) nextStage(j int) {
	n.stage[j]++
	job := n.jobs[j]
	_, latency := n.path(j, true)
	n.left[j] = []float64{
		inLatency: latency, inTransfer: job.in, computing: job.mi,
		outLatency: latency, outTransfer: job.out, done: 0,
	}[n.stage[j]]
	switch n.stage[j] {
	case queued:
		n.queues[job.resource] = append(n.queues[job.resource], j)
	case done:
		n.finish[j] = n.now
	}
}

func (n *naive) run() []float64 {
	n.stage = make([]int, len(n.jobs))
	n.finish = make([]float64, len(n.jobs))
	n.queues = make([][]int, len(n.resources))
	for _, j := range n.jobs {
		n.left = append(n.left, j.submit)
	}
	for {
		rates, step, first := n.rates(), math.Inf(1), -1
		for j, rate := range rates {
			if rate > 0 && n.left[j]/rate < step {
				step, first = n.left[j]/rate, j
			}
		}
		if first < 0 {
			return n.finish
		}
		n.now += step
		for j, rate := range rates {
			n.left[j] = max(0, n.left[j]-rate*step)
		}
		n.nextStage(first)
		r := n.jobs[first].resource
		isShared := n.resources[r].Policy == model.TimeShared
		for len(n.queues[r]) > 0 && (isShared || n.demand(r)+n.jobs[n.queues[r][0]].cores <= n.resources[r].Cores) {
			n.nextStage(n.queues[r][0])
			n.queues[r] = n.queues[r][1:]
		}
	}
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func randomNetworkedGrid(r *rand.Rand) naive {
	n := naive{uplink: pick(r, 0.0, 10, 25, 60), uplinkLatency: pick(r, 0, 0.1)}
	n.set = settings{"network.latency": n.uplinkLatency}
	if n.uplink > 0 {
		n.set["network.bandwidth"] = n.uplink
	}
	tree := r.IntN(2) == 0
	for i := range 1 + r.IntN(7) {
		n.resources = append(n.resources, model.Resource{
			Cores: 1 + r.IntN(4), MIPS: pick(r, 1.0, 2.5, 7), Policy: pick(r, model.FCFS, model.TimeShared),
			Bandwidth: pick(r, 5.0, 10, 10, 40), Latency: pick(r, 0, 0.2, 1), Egress: pick(r, 0.0, 0, 8, 30),
		})
		if tree {
			n.parents = append(n.parents, min(r.IntN(i+1), i-1))
		}
	}
	span := pick(r, 0.0, 10, 200)
	for range 1 + r.IntN(30) {
		at := r.IntN(len(n.resources))
		n.jobs = append(n.jobs, job{
			submit: span * r.Float64(), mi: 20 * r.Float64(), in: 50 * r.Float64(), out: 30 * r.Float64(),
			resource: at, cores: pick(r, 1, 1, n.resources[at].Cores),
		})
	}
	return n
}

func TestAgreesWithANaiveSimulator(t *testing.T) {
	for seed := range uint64(200) {
		n := randomNetworkedGrid(rand.New(rand.NewPCG(seed, 0)))
		expectTimes(t, fmt.Sprint("seed ", seed, ": finish"), n.grid.run(t).Schedule.Finish, n.run())
	}
}
