package form

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/internal/await"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const archiveName = "setup.zip"

// framed hides the parts of a report that the form around it makes needless.
const framed = `<style>body.report { display: block; padding: 0 .25rem 1rem 0 } #top > :not(.findings), nav, #set-up { display: none } main > .item:nth-child(2) { margin-top: 0 }</style></head>`

// A result is a finished run's report, tables and set-up, held in memory.
type result struct {
	id    string
	files map[string][]byte
}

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
func (s *server) run(ctx context.Context, setup fs.FS) (*result, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	// A library keeps the files that it has read, so each run gets its own.
	library, err := scenario.New(s.schedulers)
	if err != nil {
		return nil, err
	}
	loaded, err := sweep.LoadFS(setup, sweepName, library, sweep.Options{})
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
	summary, err := await.Until(ctx, func() (execute.Summary, error) { return execute.Run(ctx, library, loaded, options) })
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("the run was stopped after %v; make it smaller, or use gridsweep run", s.patience)
	case err != nil:
		return nil, err
	case summary.Failed == summary.Runs:
		return nil, fmt.Errorf("the run failed: %s", summary.Failures[0].Cause)
	}
	if _, err := report.Build(folder); err != nil {
		return nil, err
	}
	return collect(os.DirFS(folder), setup)
}

func collect(folder, setup fs.FS) (*result, error) {
	r := &result{id: rand.Text(), files: map[string][]byte{}}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := cmp.Or(r.add(folder), r.add(setup), w.AddFS(setup), w.Close())
	r.files[archiveName] = archive.Bytes()
	r.files[page.Name] = bytes.Replace(r.files[page.Name], []byte("</head>"), []byte(framed), 1)
	return r, err
}

func (r *result) add(files fs.FS) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".") {
			r.files[path], err = fs.ReadFile(files, path)
		}
		return err
	})
}

// recent holds the last few results.
type recent struct {
	mu      sync.Mutex
	results []*result
}

func (r *recent) keep(latest *result) {
	const kept = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results = append(slices.Delete(r.results, 0, max(0, len(r.results)-kept+1)), latest)
}

// find returns nil for a result that is unknown or no longer kept.
func (r *recent) find(id string) *result {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.results, func(kept *result) bool { return kept.id == id }); i >= 0 {
		return r.results[i]
	}
	return nil
}
