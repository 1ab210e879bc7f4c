package store

import (
	"context"
	"errors"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Wanted is a distinct run of a sweep, and all that its studies record of it.
type Wanted struct {
	ID     sweep.ID
	Record sweep.Record
}

// Publication is what to make a folder's tables from.
type Publication struct {
	Schema *results.Schema
	// Runs are in grid order, and must all be stored.
	Runs []Wanted
	// Grid is a hash of every row's ID, in order.
	Grid    string
	Build   results.Build
	Command []string
	Notices []string
	Workers int
	// Prune forgets every other run.
	Prune bool
}

// Publish replaces the folder's tables, together, and removes the report of
// the old ones. Tables that would not change stay, with their report. Only
// Close may follow.
func (s *Store) Publish(ctx context.Context, p Publication) (*results.Manifest, error) {
	manifest, err := results.ReadManifest(s.dir)
	if err != nil || !s.isCurrent(manifest, p.Grid) {
		manifest, err = results.ReplaceTables(s.dir, func(staging string) (*results.Manifest, error) {
			return s.writeTables(ctx, staging, p)
		})
		if err != nil {
			return nil, err
		}
	}
	var keep []Wanted
	if p.Prune {
		keep = p.Runs
	}
	return manifest, errors.Join(s.compact(keep), os.RemoveAll(s.path(unpublishedFile)))
}

// unpublishedFile exists while the store has results that are newer than the tables.
const unpublishedFile = "unpublished"

func (s *Store) isCurrent(m *results.Manifest, grid string) bool {
	if s.mode != Resume || disk.Exists(s.path(unpublishedFile)) {
		return false
	}
	sameSweep := m.Origin == s.origin && m.Grid == grid && slices.Equal(m.Sources, s.sources)
	return sameSweep && m.Build.ID == s.build && m.Counts.Failed == 0 && m.Intact(s.dir)
}

func (s *Store) writeTables(ctx context.Context, dir string, p Publication) (*results.Manifest, error) {
	m := &results.Manifest{
		Build: p.Build, Command: p.Command, Origin: s.origin, Grid: p.Grid,
		Sweep: p.Schema.Sweep.Description, Catalog: p.Schema.Catalog, Sources: s.sources,
	}
	var runs parquet.File
	var others []parquet.File
	tables := &otherTables{store: s, dir: dir, writers: map[string]*parquet.Writer{}, notices: map[string]int{}}
	effects := newEffects(p.Schema.Sweep)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.Workers)
	group.Go(func() (err error) {
		others, err = tables.write(ctx, p.Runs)
		return err
	})
	group.Go(func() (err error) {
		runs, m.Counts, err = s.writeRuns(ctx, dir, p, effects)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	m.Files = append([]parquet.File{runs}, others...)
	m.Notices = slices.Concat(p.Notices, effects.notices(), tables.noticesOfRuns())
	return m, nil
}
