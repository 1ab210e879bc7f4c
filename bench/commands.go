//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
)

func wholeCommands(b *bench) error {
	header("Command", "CPU s", "Wall s", "Peak MB")
	show := func(name string, run func() (usage, error)) error {
		if !b.only.MatchString(name) {
			return nil
		}
		u, err := run()
		if err == nil {
			row(name, u.cpu, u.wall, u.peak)
		}
		return err
	}
	for _, line := range []string{
		"--version", "list", "schema", "papers grouping", "papers tree rules market", "papers heuristics", "papers",
		"run tournament", "run cluster", "check",
	} {
		if err := show("`"+line+"`", func() (usage, error) { return b.gridsweep(strings.Fields(line)...) }); err != nil {
			return err
		}
	}
	const tenMillion = "workload: {jobs: 10000000, deviation: 0.9, in_bytes: 1MB"
	large := [][2]string{
		{"10M jobs on 10,000 resources, at 90% load", tenMillion + ", gap: 0.0002}, platform: {kind: random, resources: 10000}"},
		{"10M jobs on 10,000 resources, all at once", "workload: {jobs: 10000000, deviation: 0.9}, platform: {kind: random, resources: 10000}"},
		{"1M-job trace under EASY, 100k jobs waiting", "workload: {kind: trace, jobs: 1000000, load: 1.3}, platform.policy: easy"},
	}
	if kth := filepath.Join(b.checkout, "..", "shared", "data", "traces", "KTH-SP2-1996.swf.gz"); exists(kth) {
		large = append(large, [2]string{"KTH-SP2 under EASY", "platform.policy: easy, workload.file: " + kth})
	}
	for _, c := range large {
		if err := show(c[0], func() (usage, error) { return b.simulate(c[1]) }); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
