//go:build unix

package main

import (
	"path/filepath"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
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
		run := func() (usage, error) { return b.gridsweep(strings.Fields(line)...) }
		if err := show("`"+line+"`", run); err != nil {
			return err
		}
	}
	const tenMillion = "platform: {kind: random, resources: 10000}, workload: {jobs: 10000000, deviation: 0.9"
	const overloaded = "workload: {kind: trace, jobs: 1000000, load: 1.3}"
	large := [][2]string{
		{"10M jobs on 10,000 resources, at 90% load", tenMillion + ", in_bytes: 1MB, gap: 0.0002}"},
		{"10M jobs on 10,000 resources, all at once", tenMillion + "}"},
		{"1M-job trace under EASY, 100k jobs waiting", overloaded + ", platform.policy: easy"},
	}
	if kth := filepath.Join(b.checkout, "..", "shared", "data", "traces", "KTH-SP2-1996.swf.gz"); disk.Exists(kth) {
		large = append(large, [2]string{"KTH-SP2 under EASY", "platform.policy: easy, workload.file: " + kth})
	}
	for _, c := range large {
		if err := show(c[0], func() (usage, error) { return b.simulate(c[1]) }); err != nil {
			return err
		}
	}
	return nil
}
