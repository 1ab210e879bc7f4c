//go:build unix

// Bench times gridsweep through its command line, beside its peers, and prints
// the tables of docs/benchmarks.md.
//
//	go run ./bench [-program FILE] [-only REGEXP] [-python] [SUITE...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

type suite struct {
	name, title string
	run         func(b *bench) error
}

func suites() []suite {
	return []suite{
		{"simgrid", "Against SimGrid", againstSimGrid},
		{"sweeps", "Sweeping, against GNU parallel", againstParallel},
		{"textbook", "Against the textbook heuristics", againstTextbook},
		{"commands", "Whole commands", wholeCommands},
		{"queues", "Queue policies", queues},
		{"twin", "Replays under Slurm's rules", twin},
		{"python", "From Python", fromPython},
		{"growth", "Growth of every part", growth},
	}
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	program := flag.String("program", "./gridsweep", "the program to time")
	only := flag.String("only", "", "time only the rows whose names match this `regexp`")
	python := flag.Bool("python", false, "run each sweep through gridsweep.run, and not the command line")
	sites := flag.String("sites", "", "only write the inputs of the suite twin into this `folder`")
	flag.Parse()
	if *sites != "" {
		return saveSites(*sites)
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(suites(), func(s suite) bool { return s.name == name }) {
			return fmt.Errorf("no suite is named %s", name)
		}
	}
	b, err := newBench(*program, *only)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	b.throughPython = *python
	var faults []error
	for _, s := range suites() {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n## %s\n\n", s.title)
			faults = append(faults, s.run(b))
		}
	}
	return errors.Join(faults...)
}

// bench holds what the suites share. Commands run in its scratch folder.
type bench struct {
	program, checkout, folder string
	only                      *regexp.Regexp
	throughPython             bool
}

func newBench(program, only string) (b *bench, err error) {
	b = new(bench)
	if b.only, err = regexp.Compile(only); err != nil {
		return nil, err
	}
	if b.checkout, err = os.Getwd(); err != nil {
		return nil, err
	}
	if b.program, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	if b.folder, err = os.MkdirTemp("", "gridsweep-bench"); err != nil {
		return nil, err
	}
	return b, os.Symlink(b.program, filepath.Join(b.folder, "gridsweep")) // for the Python package to find
}
