package cli_test

import (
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
		if !strings.Contains(output(t, "list", "sweeps"), b.Name) {
			t.Errorf("%s is not listed", b.Name)
		}
	}
}
