package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
	"github.com/gridsweep/gridsweep/sweeps"
)

func TestACopyOfABuiltInSweepHasTheSameRuns(t *testing.T) {
	library, err := scenario.New(schedulers.All())
	if err != nil {
		t.Fatal(err)
	}
	ids := func(s *sweep.Sweep, err error) (all []sweep.ID) {
		if err != nil {
			t.Fatal(err)
		}
		for run := range s.Runs() {
			all = append(all, run.ID)
		}
		return all
	}
	listed := output(t, "list", "sweeps")
	for _, b := range sweeps.All() {
		path := filepath.Join(t.TempDir(), "my "+b.Name+".yaml")
		output(t, "new", path, "--from", b.Name)
		if b.Group == sweeps.Templates {
			continue // it has no data to run on
		}
		original := ids(sweep.LoadFS(sweeps.Checkout{}, b.Path, library, sweep.Options{}))
		if !slices.Equal(ids(sweep.Load(path, library, sweep.Options{})), original) {
			t.Errorf("the copy of %s has other runs", b.Name)
		}
		if !strings.Contains(listed, b.Name) {
			t.Errorf("%s is not listed", b.Name)
		}
	}
}

func TestEveryStudyOfABuiltInSweepRunsAlone(t *testing.T) {
	fewerJobs := map[string]string{"queues/main": "300", "baselines/matrices": "16", "baselines/effort": "16"}
	library, err := scenario.New(schedulers.All())
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range sweeps.All() {
		if b.Group == sweeps.Templates {
			continue // it has no data to run on
		}
		whole, err := sweep.LoadFS(sweeps.Checkout{}, b.Path, library, sweep.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, study := range whole.Studies {
			t.Run(b.Name+"/"+study.Name, func(t *testing.T) {
				out := t.TempDir()
				// Less work changes nothing that the report is checked against.
				args := []string{"run", b.Name, "--set", "study=" + study.Name, "--set", "replications=1"}
				if jobs, isLarge := fewerJobs[b.Name+"/"+study.Name]; isLarge {
					args = append(args, "--set", "workload.jobs="+jobs)
				}
				output(t, append(args, "--out", out, "--name", "r")...)
				html, err := os.ReadFile(filepath.Join(out, "r", "index.html"))
				text, _, _ := strings.Cut(string(html), "</main>") // the script follows
				if err != nil || strings.Contains(text, "${") {
					t.Errorf("there is no page, or it has a number that was not filled in: %v", err)
				}
			})
		}
	}
}
