// Package steady finds how many equal jobs a platform can finish in a second once
// its links and cores are full, and where they run. It is the push and pull of
// Selvarani, Sudha Sadhasivam and Kingsy Grace, with the links' limits added.
//
// Latencies, outputs and calendar load are left out, so no schedule of equal jobs is faster.
package steady

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// Job is the mean job: its work over all its cores, and its input.
type Job struct{ MI, Bytes float64 }

// MeanJob returns the mean of a workload's jobs.
func MeanJob(w *model.Workload) Job {
	var sum Job
	miPerLength := w.MIPerLength()
	for job, length := range w.Length {
		sum.MI += float64(float64(length*miPerLength) * float64(w.Width(job)))
	}
	for _, bytes := range w.InBytes {
		sum.Bytes += bytes
	}
	return sum.Over(w.Jobs())
}

// Over turns the sum of some jobs into their mean. Its MI is never 0, which keeps rates finite.
func (sum Job) Over(jobs int) Job {
	const leastMI = 1e-9
	count := float64(max(jobs, 1))
	return Job{MI: max(sum.MI/count, leastMI), Bytes: sum.Bytes / count}
}

// Rates are in mean jobs per second. Each slice has an entry for each resource.
type Rates struct {
	// Total is what the whole platform takes from the broker.
	Total float64
	// Own is what a node's cores could compute.
	Own []float64
	// Subtree is what a node and all below it could take if its own link, and all
	// above it, were no limit. A lone broker's serial channel counts as above it.
	Subtree []float64
	// Granted is the part of Subtree that the node's master can send it.
	Granted []float64
	// Share is what a node computes while the platform takes Total.
	Share []float64
}

// Push replaces each master and its children by one node of the same rate, from the
// leaves up, and then pulls the root's rate down again. A master serves its widest
// links first, and equal ones as declared.
//
// up may be nil, and is not asked about routers. A node that is down cuts off its
// subtree. brokerPerMaster gives each master a serial channel of its own; the other
// network models have no channels.
func Push(p *model.Platform, n model.Network, job Job, up func(r int) bool, brokerPerMaster bool) Rates {
	count := len(p.Resources)
	all := make([]float64, 5*count) // one allocation, as every run makes this call
	column := func(i int) []float64 { return all[i*count : (i+1)*count : (i+1)*count] }
	t := tree{
		Rates: Rates{Own: column(0), Subtree: column(1), Granted: column(2), Share: column(3)}, seconds: column(4),
		resources: p.Resources, network: n, job: job, up: up,
		oneChannel: n.Model == model.Serial && !brokerPerMaster,
	}
	t.timeLinks(p)
	t.listChildren()
	t.Total = t.push(model.AtBroker)
	if t.oneChannel {
		t.fillChannel()
	} else {
		t.pull(model.AtBroker, t.Total)
	}
	return t.Rates
}

type tree struct {
	Rates
	resources []model.Resource
	network   model.Network
	job       Job
	up        func(r int) bool
	// oneChannel says that every job waits its turn at the broker, and nowhere else.
	oneChannel bool
	// seconds is how long a job takes to reach each node from its master, or with oneChannel from the broker.
	seconds []float64
	// nodes is sorted by master and then by seconds. The children of master m start at first[m+1].
	nodes, first []int32
}

func (t *tree) timeLinks(p *model.Platform) {
	if t.job.Bytes == 0 || t.network.Model == model.NoNetwork {
		return
	}
	var routes model.Routes
	routes.Reset(p, t.network)
	for r := range t.resources {
		from := t.resources[r].Parent
		if t.oneChannel {
			from = model.AtBroker
		}
		t.seconds[r] = t.job.Bytes / routes.Path(from, r).Bandwidth
	}
}

func (t *tree) listChildren() {
	t.nodes, t.first = make([]int32, len(t.resources)), make([]int32, len(t.resources)+2)
	for r := range t.resources {
		t.nodes[r] = int32(r)
		t.first[t.resources[r].Parent+2]++
	}
	for i := 1; i < len(t.first); i++ {
		t.first[i] += t.first[i-1]
	}
	slices.SortFunc(t.nodes, func(a, b int32) int {
		return cmp.Or(t.resources[a].Parent-t.resources[b].Parent, t.widestFirst(a, b))
	})
}

func (t *tree) widestFirst(a, b int32) int {
	return cmp.Or(cmp.Compare(t.seconds[a], t.seconds[b]), int(a-b))
}

func (t *tree) children(master int) []int32 { return t.nodes[t.first[master+1]:t.first[master+2]] }

// push returns the rate that a master's children are granted.
func (t *tree) push(master int) (rate float64) {
	sending := sender{idle: 1}
	for _, child := range t.children(master) {
		r := &t.resources[child]
		if r.Cores > 0 && t.up != nil && !t.up(int(child)) {
			continue
		}
		t.Own[child] = float64(float64(r.Cores)*r.MIPS) / t.job.MI
		t.Subtree[child] = t.Own[child] + t.push(int(child))
		granted := t.Subtree[child]
		switch {
		case t.network.Model == model.Fair && t.seconds[child] > 0:
			granted = sending.grant(min(granted, 1/t.seconds[child]), t.job.Bytes/t.egress(master))
		case t.network.Model == model.Serial && !t.oneChannel:
			granted = sending.grant(granted, t.seconds[child])
		}
		t.Granted[child] = granted
		rate += granted
	}
	return rate
}

// egress returns the bandwidth that all a master's children share.
func (t *tree) egress(master int) float64 {
	bandwidth := t.network.Bandwidth
	if master != model.AtBroker {
		bandwidth = t.resources[master].Egress
	}
	return cmp.Or(bandwidth, math.Inf(1))
}

// pull passes a rate down to a master's children. Each keeps what it can compute.
func (t *tree) pull(master int, rate float64) {
	for _, child := range t.children(master) {
		received := min(rate, t.Granted[child])
		rate -= received
		t.Share[child] = min(received, t.Own[child])
		t.pull(int(child), received-t.Share[child])
	}
}

// fillChannel spends the broker's channel on the widest paths, wherever in the tree they lead.
func (t *tree) fillChannel() {
	slices.SortFunc(t.nodes, t.widestFirst)
	sending := sender{idle: 1}
	t.Total = 0
	for _, r := range t.nodes {
		t.Share[r] = sending.grant(t.Own[r], t.seconds[r])
		t.Total += t.Share[r]
	}
}

// sender is a channel or an egress cap, with the part of each second for which it is still idle.
type sender struct{ idle float64 }

// grant takes on as much of a rate as it can, of jobs that each keep it busy for some seconds.
func (s *sender) grant(rate, seconds float64) float64 {
	if seconds > 0 {
		rate = min(rate, s.idle/seconds)
		s.idle = max(0, s.idle-float64(rate*seconds))
	}
	return rate
}
