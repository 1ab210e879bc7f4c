package form

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridsweep/gridsweep/internal/await"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// runEntries runs what is in the form, or returns nil if it has problems. A field
// that other choices have left with no effect is set aside, with a note.
func (s *server) runEntries(ctx context.Context, e *entries, applying []param.Param) (*result, error) {
	for {
		setup, err := e.files(applying)
		if err != nil || len(e.problems) > 0 {
			return nil, err
		}
		shown, err := s.run(ctx, setup)
		fault, ok := errors.AsType[*param.InputError](err)
		if !ok || !strings.HasPrefix(fault.Cause, sweep.NoEffect) || e.unused[fault.Key] != "" {
			return shown, err
		}
		e.unused[fault.Key] = fault.Cause
	}
}

// run simulates a set-up with the same runner and report as the command line.
func (s *server) run(ctx context.Context, setup map[string][]byte) (*result, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	// A library keeps the files that it has read, so each run gets its own.
	library, err := scenario.New(s.extensions)
	if err != nil {
		return nil, err
	}
	shown, files, err := newResult(setup)
	if err != nil {
		return nil, err
	}
	loaded, err := sweep.LoadFS(files, sweepName, library, sweep.Options{})
	if err == nil {
		err = spec.Check(loaded)
	}
	if err == nil {
		err = checkSize(loaded)
	}
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gridsweep-form-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	folder := filepath.Join(scratch, loaded.Name)
	options := execute.Options{Dir: folder, Version: s.version, Command: []string{"gridsweep", "run", sweepName}}
	simulate := func() (execute.Summary, error) { return execute.Run(ctx, library, loaded, options) }
	summary, err := await.Until(ctx, simulate)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("the run was stopped after %v; make it smaller, or use gridsweep run", s.timeout)
	case err != nil:
		return nil, err
	case summary.Failed == summary.Runs:
		return nil, fmt.Errorf("the run failed: %s", summary.Failures[0].Cause)
	}
	if _, err := report.BuildEmbedded(folder); err != nil {
		return nil, err
	}
	return shown, shown.addFolder(os.DirFS(folder))
}
