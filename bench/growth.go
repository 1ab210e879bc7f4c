//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/schedulers"
)

// part is one thing to time at a small size, a large one and ten times that.
type part struct {
	name string
	// large is in jobs, or for a command in runs.
	large int
	run   func(size int) (usage, error)
}

const usualLarge = 100_000

func growth(b *bench) error {
	header("Part", "CPU s at a hundredth", "Large size", "CPU s", "CPU s at 10 times that",
		"Growth", "µs each", "Peak MB")
	var faults []error
	parts := slices.Concat(b.schedulerParts(), b.policyParts(), b.modelParts(), b.readerParts(), b.commandParts())
	for _, p := range parts {
		if b.only.MatchString(p.name) {
			faults = append(faults, p.time())
		}
	}
	return errors.Join(faults...)
}

func (p part) time() error {
	var u [3]usage
	for i, size := range []int{max(p.large/100, 10), p.large, 10 * p.large} {
		var err error
		if u[i], err = p.run(size); err != nil {
			return fmt.Errorf("%s at %d: %w", p.name, size, err)
		}
	}
	row(p.name, u[0].cpu, p.large, u[1].cpu, u[2].cpu, u[2].cpu/u[1].cpu, 1e5*u[2].cpu/float64(p.large), u[2].peak)
	return nil
}

// simulated is a part whose parameters take the number of jobs.
func (b *bench) simulated(name string, large int, set string) part {
	run := func(jobs int) (usage, error) { return b.simulate(set + ", workload.jobs: " + strconv.Itoa(jobs)) }
	return part{name, large, run}
}

const (
	mixedGrid = "platform: {kind: random, resources: 32}, workload.deviation: 0.9"
	// stream keeps the mixed grid about 80% busy.
	stream = mixedGrid + ", workload.gap: 0.07"
	files  = ", workload.in_bytes: 1MB, workload.out_bytes: 100kB"
)

func (b *bench) schedulerParts() (parts []part) {
	// These take work that grows faster than the jobs on a batch; docs/benchmarks.md says why.
	smaller := map[string]int{"sufferage": 10_000, "dual-beam": 10_000, "genetic": 100}
	for _, s := range schedulers.All() {
		if s.Program != nil || s.Cannot&model.UntargetedJobs != 0 {
			continue
		}
		large, set := usualLarge, ", scheduler.name: "+s.Name
		if size, ok := smaller[s.Name]; ok {
			large = size
		}
		parts = append(parts, b.simulated(s.Name+", bag", large, mixedGrid+set))
		parts = append(parts, b.simulated(s.Name+", stream", large, stream+set))
	}
	for _, name := range []string{"mct", "min-min", "max-min", "max-std", "sufferage", "dual-beam"} {
		set := "workload: {kind: etc, machines: 64}, scheduler.name: " + name
		parts = append(parts, b.simulated(name+", ETC", 3000, set))
	}
	for _, name := range []string{"mct", "heft", "cpop", "peft"} {
		set := "workload: {kind: dag, machines: 64}, scheduler.name: " + name
		parts = append(parts, b.simulated(name+", DAG", 10_000, set))
	}
	script := filepath.Join(b.checkout, "sweeps/examples/python/mct.py")
	python := fmt.Sprintf(", scheduler: {name: external, command: [python3, -B, %q]}", script)
	const eight = "platform: {kind: random, resources: 8}, workload.deviation: 0.9"
	return append(parts,
		b.simulated("external Python MCT, bag", 10_000, eight+python),
		b.simulated("external Python MCT, stream", 10_000, eight+", workload.gap: 0.3"+python))
}

func (b *bench) policyParts() (parts []part) {
	add := func(name string, large int, set string) {
		parts = append(parts, b.simulated("policy "+name, large, set))
	}
	for _, policy := range model.Policies() {
		if policy == model.Slurm { // it needs nodes
			continue
		}
		set := ", platform.policy: " + policy
		const eightByEight = "platform: {resources: 8, cores: 8}, workload: {deviation: 0.9, gap: 0.2}"
		add(policy+", stream", usualLarge, eightByEight+set)
		if !model.SharingOf(policy).ImitatesGridSim() { // which has no parallel jobs
			add(policy+", trace", usualLarge, "workload.kind: trace"+set)
		}
	}
	for _, variant := range queuePolicies[1:] {
		if strings.HasPrefix(variant.set, "policy: easy") {
			add(variant.name+", trace", usualLarge, "workload.kind: trace, platform: {"+variant.set+"}")
		}
	}
	add("conservative, overloaded trace", 3000, "workload: {kind: trace, load: 1.3}, platform.policy: conservative")
	for _, file := range []string{"fcfs_policy.py", "policy.py"} {
		script := filepath.Join(b.checkout, "sweeps/examples/python", file)
		set := fmt.Sprintf("workload.kind: trace, platform: {policy: external, command: [python3, -B, %q]}", script)
		add("external "+file, 10_000, set)
	}
	onNodes := []string{model.FCFS, model.TimeShared, model.EASY, model.Conservative, model.Predictive, model.Slurm}
	for _, policy := range onNodes {
		parts = append(parts, part{"policy " + policy + ", nodes", 10_000, func(jobs int) (usage, error) {
			site := madeUpSite{name: "site", jobs: jobs, nodes: 200, sharesNodes: true}
			if err := site.save(b.folder); err != nil {
				return usage{}, err
			}
			return b.simulate(site.parametersUnder(policy))
		}})
	}
	return parts
}

func (b *bench) modelParts() (parts []part) {
	add := func(name, set string) { parts = append(parts, b.simulated(name, usualLarge, set)) }
	add("energy", stream+", platform.idle_watts: 60, platform.busy_watts: 250")
	for _, network := range []string{model.Fair, model.Serial, model.Delay, model.NoNetwork} {
		add("network "+network, stream+files+", network.bandwidth: 20MB/s, network.model: "+network)
	}
	const tree = "platform: {kind: tree, resources: 32}"
	add("network fair, tree", tree+", workload: {deviation: 0.9, gap: 0.1}"+files)
	add("network fair, tree, bag", tree+", workload.bytes_deviation: 0.9"+files)
	add("network fair, DAG edges",
		"platform: {kind: random, resources: 32}, workload: {kind: dag, width: 100, edge_bytes: 10MB}")
	for _, layout := range []string{"user", "tree", "peers"} {
		set := tree + ", workload: {deviation: 0.9, gap: 0.1, users: 10}, brokers.layout: " + layout
		add("brokers "+layout+", stream", set+", scheduler: {name: shortest-queue, choices: 2}")
		add("brokers "+layout+", bag", tree+", workload.users: 10, scheduler.name: mct, brokers.layout: "+layout)
	}
	add("failures and local users",
		mixedGrid+", workload.gap: 0.2, grid: {mean_uptime: 1h, local_load: 0.1}, information.refresh: 60")
	return parts
}

func (b *bench) readerParts() (parts []part) {
	for _, f := range formats() {
		parts = append(parts, part{"reader " + f.name, usualLarge, func(jobs int) (usage, error) {
			if err := f.save(filepath.Join(b.folder, f.file), jobs); err != nil {
				return usage{}, err
			}
			return b.simulate("workload.file: " + f.file + f.set)
		}})
	}
	return append(parts, part{"reader Parquet", usualLarge, b.replayRecordedJobs})
}

// replayRecordedJobs has the program write its own input. A child's peak memory counts from its parent's,
// so this process must stay small.
func (b *bench) replayRecordedJobs(jobs int) (usage, error) {
	if _, err := b.sweep(recorded(jobs), "--no-report"); err != nil {
		return usage{}, err
	}
	tables, _ := filepath.Glob(filepath.Join(b.folder, "out", "sweep", "jobs", "*.parquet"))
	if len(tables) != 1 {
		return usage{}, fmt.Errorf("the run's jobs are in %d files", len(tables))
	}
	if err := os.Rename(tables[0], filepath.Join(b.folder, "jobs.parquet")); err != nil {
		return usage{}, err
	}
	return b.simulate("workload: {file: jobs.parquet, map: {runtime: end_time - starting_time}, " +
		"ignore: [run_id, due_time, requested_time]}, platform.cores: 256")
}

func recorded(jobs int) string {
	return fmt.Sprintf("record: [jobs]\nset: {%s, workload.jobs: %d}", stream, jobs)
}

func (b *bench) commandParts() []part {
	measured := func(jobs int) string {
		const metric = "metrics: {late: {jobs: 'wait > 60 ? cores : 0', where: 'submit > 100', statistic: mean}}"
		return fmt.Sprintf("%s\nset: {%s, workload.jobs: %d}", metric, stream, jobs)
	}
	// running times a sweep, and after a command on its results.
	running := func(name string, sweep func(size int) string) part {
		return part{name, usualLarge, func(size int) (usage, error) { return b.sweep(sweep(size), "--no-report") }}
	}
	after := func(name string, sweep func(size int) string, args ...string) part {
		return part{name, usualLarge, func(size int) (usage, error) {
			if _, err := b.sweep(sweep(size), "--no-report"); err != nil {
				return usage{}, err
			}
			return b.measure(append([]string{b.program}, args...)...)
		}}
	}
	return []part{
		running("run, recording jobs", recorded),
		running("run, with a metric of jobs", measured),
		after("why", recorded, "why", "out/sweep", "7"),
		after("report of jobs", recorded, "report", "out/sweep"),
		after("export of jobs", recorded, "export", "out/sweep", "--table", "jobs", "-o", "out/jobs.csv"),
		running("run of many runs", tinySweep),
		after("run again, all stored", tinySweep, "run", "sweep.yaml", "--no-report"),
		after("plan", tinySweep, "plan", "sweep.yaml"),
		after("report of runs", tinySweep, "report", "out/sweep"),
		after("export of runs", tinySweep, "export", "out/sweep", "-o", "out/runs.csv"),
		after("diff", tinySweep, "diff", "out/sweep", "out/sweep"),
	}
}
