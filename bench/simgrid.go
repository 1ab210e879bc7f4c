//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// setting is one comparison with SimGrid.
type setting struct {
	policy, network string
	jobs            int
	burst           bool
}

func (s setting) String() string {
	if s.burst {
		return fmt.Sprintf("%s, %s, burst of %d", s.policy, s.network, s.jobs)
	}
	return fmt.Sprintf("%s, %s, %d jobs", s.policy, s.network, s.jobs)
}

func againstSimGrid(b *bench) error {
	source := filepath.Join(b.checkout, "bench", "simgrid", "bag.cpp")
	if _, err := b.measure("g++", "-O2", "-std=c++17", source, "-o", "bag", "-lsimgrid"); err != nil {
		fmt.Println("Skipped: the SimGrid driver needs g++ and libsimgrid-dev.")
		fmt.Fprintln(os.Stderr, err)
		return nil
	}
	header("Policy, network, size", "CPU s", "Peak MB", "SimGrid CPU s", "SimGrid peak MB", "Times faster")
	var logSum, steady float64
	for _, kind := range []setting{
		{policy: "time", jobs: 1_000_000}, {policy: "space", jobs: 1_000_000},
		{policy: "time", jobs: 10_000, burst: true},
	} {
		for _, kind.network = range []string{"none", "links", "uplink"} {
			if !b.only.MatchString(kind.String()) {
				continue
			}
			ratio, err := b.compareWithSimGrid(kind)
			if err != nil {
				return fmt.Errorf("%s: %w", kind, err)
			}
			if !kind.burst {
				logSum, steady = logSum+math.Log(ratio), steady+1
			}
		}
	}
	row("Geometric mean of the steady settings", "", "", "", "", math.Exp(logSum/steady))
	return nil
}

// generate writes jobs.csv and resources.csv into a folder, unless they are there.
func (b *bench) generate(folder string, options ...string) error {
	if disk.Exists(filepath.Join(b.folder, folder)) {
		return nil
	}
	script := filepath.Join(b.checkout, "bench", "simgrid", "gen.py")
	_, err := b.measure(append([]string{"python3", script, folder}, options...)...)
	return err
}

func (b *bench) compareWithSimGrid(s setting) (ratio float64, err error) {
	folder, load := fmt.Sprint(s.policy, s.jobs), "0.9"
	if s.burst {
		load = "0"
	}
	if err := b.generate(folder, "--policy", s.policy, "--jobs", strconv.Itoa(s.jobs), "--load", load); err != nil {
		return 0, err
	}
	set := fmt.Sprintf("scheduler.name: fixed, workload.file: %s/jobs.csv, platform.file: %[1]s/resources.csv", folder)
	peer := []string{"./bag", folder + "/jobs.csv", folder + "/resources.csv"}
	switch s.network {
	case "none":
		set += ", network.model: none"
		peer = append(peer, "--no-network")
	case "uplink": // SimGrid would otherwise weight flows by their latency
		set += ", network: {bandwidth: 2.5e8, latency: 0.002}"
		peer = append(peer, "--uplink=2.5e8,0.002", "--equal-share")
	}
	theirs, err := b.fastestEngine(peer, s)
	if err != nil {
		return 0, err
	}
	ours, err := b.simulate(set)
	if err != nil {
		return 0, err
	}
	row(s, ours.cpu, ours.peak, theirs.cpu, theirs.peak, theirs.cpu/ours.cpu)
	return theirs.cpu / ours.cpu, b.checkAgreement(theirs.output)
}

// fastestEngine gives SimGrid its least time and, separately, its least memory.
func (b *bench) fastestEngine(command []string, s setting) (best usage, err error) {
	engines := [][]string{nil, {"--async"}}
	if s.burst && s.network == "uplink" {
		engines = [][]string{{"--async", "--cfg=network/optim:Full"}} // the others take several times as long
	}
	best = usage{cpu: math.Inf(1), peak: math.Inf(1)}
	for _, flags := range engines {
		u, err := b.measure(append(command, flags...)...)
		if err != nil {
			return best, err
		}
		best = usage{cpu: min(best.cpu, u.cpu), peak: min(best.peak, u.peak), output: u.output}
	}
	return best, nil
}

func (b *bench) checkAgreement(peerOutput string) error {
	for _, name := range []string{"makespan", "mean_turnaround"} {
		theirs, err := strconv.ParseFloat(regexp.MustCompile(name + `=(\S+)`).FindStringSubmatch(peerOutput)[1], 64)
		if err != nil {
			return err
		}
		ours, err := b.metric(name)
		if err != nil {
			return err
		}
		if math.Abs(ours-theirs) > 1e-9*theirs {
			return fmt.Errorf("%s is %v, but %v in SimGrid", name, ours, theirs)
		}
	}
	return nil
}
