//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/model"
)

// madeUpSite is a Slurm cluster of 128-core nodes with Fair Tree and the default timers, and its jobs.
type madeUpSite struct {
	name        string
	jobs, nodes int
	// sharesNodes adds nodes with more memory or with GPUs, and makes most jobs smaller than a node.
	sharesNodes bool
}

const (
	hour, day                  = 3600, 86400
	nodeCores                  = 128
	siteUsers, siteAccounts    = 400, 40
	offeredLoad                = 0.92
	gpuNodeShare, bigNodeShare = 20, 10 // one in so many
)

func (s madeUpSite) title() string {
	use := "whole"
	if s.sharesNodes {
		use = "shared"
	}
	return fmt.Sprintf("%s jobs on %s %s nodes", humanize.Comma(int64(s.jobs)), humanize.Comma(int64(s.nodes)), use)
}

func (s madeUpSite) parameters() string {
	const set = "platform.slurm_conf: %[1]s.conf, platform.accounts: %[1]s-accounts.txt, workload.file: %[1]s.csv"
	return fmt.Sprintf(set, s.name)
}

// parametersUnder leaves out the accounts for a policy that would not use them.
func (s madeUpSite) parametersUnder(policy string) string {
	if policy == model.Slurm {
		return s.parameters()
	}
	return fmt.Sprintf("platform.slurm_conf: %[1]s.conf, workload.file: %[1]s.csv, platform.policy: %s", s.name, policy)
}

func (s madeUpSite) save(folder string) error {
	path := filepath.Join(folder, s.name)
	return errors.Join(
		format{write: s.writeConfiguration}.save(path+".conf", 0),
		format{write: writeAssociations}.save(path+"-accounts.txt", 0),
		format{write: s.writeJobs}.save(path+".csv", s.jobs),
	)
}

func (s madeUpSite) gpuNodes() int {
	if s.sharesNodes {
		return s.nodes / gpuNodeShare
	}
	return 0
}

func (s madeUpSite) writeConfiguration(w io.Writer, _ int, _ *rand.Rand) {
	fmt.Fprint(w, `SchedulerType=sched/backfill
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
AccountingStorageEnforce=associations,limits
PriorityType=priority/multifactor
PriorityDecayHalfLife=2-0
PriorityMaxAge=14-0
PriorityWeightAge=5000
PriorityWeightFairshare=3000
PriorityWeightJobSize=1000
`)
	big, last := s.nodes/bigNodeShare, s.nodes-s.gpuNodes()
	fmt.Fprintf(w, "NodeName=n[0001-%04d] CPUs=%d RealMemory=262144\n", last-big, nodeCores)
	fmt.Fprintf(w, "NodeName=n[%04d-%04d] CPUs=%d RealMemory=524288 Weight=10\n", last-big+1, last, nodeCores)
	fmt.Fprintf(w, "PartitionName=standard Nodes=n[0001-%04d] Default=YES MaxTime=1-0 DefMemPerCPU=1024\n", last)
	if s.sharesNodes {
		fmt.Fprintln(w, "GresTypes=gpu")
		fmt.Fprintf(w, "NodeName=g[001-%03d] CPUs=%d RealMemory=524288 Gres=gpu:4\n", s.gpuNodes(), nodeCores)
		fmt.Fprintf(w, "PartitionName=gpu Nodes=g[001-%03d] MaxTime=1-0 DefMemPerCPU=1024\n", s.gpuNodes())
	}
}

func writeAssociations(w io.Writer, _ int, r *rand.Rand) {
	fmt.Fprint(w, "Account|User|ParentName|Share\nroot|||1\nroot|root||1\n")
	for account := range siteAccounts {
		fmt.Fprintf(w, "project%d||root|%d\n", account, 1+r.IntN(20))
		for user := account; user < siteUsers; user += siteAccounts {
			fmt.Fprintf(w, "project%d|user%d||1\n", account, user)
		}
	}
}

// madeUpJob has whole nodes unless it has gigabytes, which are for each node.
type madeUpJob struct {
	user, nodes, cores, gpus, gigabytes int
	run, limit                          float64
	// arrival counts the submissions before it. A user submits several like jobs at once.
	arrival float64
}

func (s madeUpSite) writeJobs(w io.Writer, count int, r *rand.Rand) {
	const repeatShare = 0.6
	jobs := make([]madeUpJob, count)
	var typical madeUpJob
	var coreSeconds, arrivals float64
	for i := range jobs {
		if i == 0 || typical.nodes > 16 || r.Float64() > repeatShare {
			arrivals += r.ExpFloat64()
			typical = s.drawJob(r)
			typical.arrival = arrivals
		}
		job := &jobs[i]
		*job = typical
		job.run = min(math.Ceil(typical.run*(0.8+0.4*r.Float64())), typical.limit)
		if job.gpus == 0 {
			coreSeconds += float64(job.run * float64(job.cores))
		}
	}
	span := coreSeconds / (offeredLoad * nodeCores * float64(s.nodes-s.gpuNodes()))
	fmt.Fprintln(w, "id,submit,runtime,limit,user,account,partition,nodes,cores,memory,gpus,exclusive")
	for i, job := range jobs {
		partition, memory := "standard", ""
		if job.gpus > 0 {
			partition = "gpu"
		}
		if job.gigabytes > 0 {
			memory = fmt.Sprintf("%dG", job.gigabytes)
		}
		fmt.Fprintf(w, "%d,%.0f,%.0f,%.0f,user%d,project%d,%s,%d,%d,%s,%d,%t\n",
			i+1, withDailyCycle(job.arrival/arrivals*span), job.run, job.limit, job.user, job.user%siteAccounts,
			partition, job.nodes, job.cores, memory, job.gpus, job.gigabytes == 0)
	}
}

// withDailyCycle crowds times into one half of each day, and keeps their order.
func withDailyCycle(time float64) float64 {
	const swing, turn = 0.4, 2 * math.Pi / day
	return time + float64(swing/turn*math.Sin(time*turn))
}

func (s madeUpSite) drawJob(r *rand.Rand) madeUpJob {
	job := madeUpJob{user: int(math.Pow(siteUsers+1, math.Sqrt(r.Float64()))) - 1, nodes: 1}
	job.run = min(math.Exp(7.7+float64(1.9*r.NormFloat64())), 0.95*day)
	limits := []float64{600, 1200, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day}
	limit, _ := slices.BinarySearch(limits, 1.2*job.run*math.Pow(10, r.Float64()))
	job.limit = limits[min(limit, len(limits)-1)]
	// Each doubling of the nodes is a little over half as common, up to nearly half of the machine.
	for 2*job.nodes < s.nodes/2 && r.Float64() < 0.55 {
		job.nodes *= 2
	}
	if job.nodes > 2 && r.IntN(4) == 0 {
		job.nodes -= r.IntN(job.nodes / 2)
	}
	job.cores = job.nodes * nodeCores
	switch kind := r.Float64(); {
	case !s.sharesNodes || kind < 0.3:
	case kind < 0.42:
		job.nodes, job.gpus = 1, 1<<r.IntN(3)
		job.cores, job.gigabytes = job.gpus*(8<<r.IntN(3)), job.gpus*(32<<r.IntN(3))
	default:
		job.nodes, job.cores = 1, 1<<r.IntN(7)
		job.gigabytes = job.cores * []int{1, 1, 2, 2, 2, 4}[r.IntN(6)]
	}
	return job
}
