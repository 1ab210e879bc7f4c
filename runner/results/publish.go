package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Wanted is a distinct run of a sweep, and all that its studies record of it.
type Wanted struct {
	ID     sweep.ID
	Record sweep.Record
}

// Generation is what to make a folder's tables from.
type Generation struct {
	Schema *Schema
	// Runs are in grid order, and must all be stored.
	Runs []Wanted
	// Grid is a hash of every row's ID, in order.
	Grid    string
	Build   Build
	Command []string
	Notices []string
	Workers int
	// Prune forgets every other run.
	Prune bool
}

// Publish replaces the folder's tables, together, and removes the report of
// the old ones. Tables that would not change stay, with their report. Only
// Close may follow.
func (s *Store) Publish(ctx context.Context, g Generation) (*Manifest, error) {
	last, _ := readManifest(s.dir) // a damaged one is replaced
	manifest := last
	if !s.isCurrent(last, g.Grid) {
		var err error
		if manifest, err = s.replaceTables(ctx, g, last); err != nil {
			return nil, err
		}
	}
	var keep []Wanted
	if g.Prune {
		keep = g.Runs
	}
	return manifest, errors.Join(s.tidy(keep), os.RemoveAll(filepath.Join(s.dir, unpublishedFile)))
}

// unpublishedFile exists while the store has results that are newer than the tables.
const unpublishedFile = storeFolder + "/unpublished"

func (s *Store) isCurrent(m *Manifest, grid string) bool {
	if m == nil || s.mode != Resume || exists(filepath.Join(s.dir, unpublishedFile)) {
		return false
	}
	sameSweep := m.Origin == s.origin && m.Grid == grid && slices.Equal(m.Sources, s.sources)
	return sameSweep && m.Build.ID == s.build && m.Counts.Failed == 0 && m.intact(s.dir)
}

func (m *Manifest) intact(dir string) bool {
	return !slices.ContainsFunc(m.Files, func(f File) bool { return !f.intact(filepath.Join(dir, f.Path)) })
}

func (s *Store) replaceTables(ctx context.Context, g Generation, last *Manifest) (*Manifest, error) {
	change, err := beginChange(s.dir)
	if err != nil {
		return nil, err
	}
	defer change.discard()
	m := &Manifest{
		Program: program, Format: format, Build: g.Build, Command: g.Command,
		Origin: s.origin, Grid: g.Grid, Sweep: g.Schema.sweep.Description, Catalog: g.Schema.catalog,
		Sources: s.sources,
	}
	var runs File
	var others []File
	tables, effects := s.newOtherTables(change.staging), newEffects(g.Schema.sweep)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(g.Workers)
	group.Go(func() (err error) {
		others, err = tables.write(ctx, g.Runs)
		return err
	})
	group.Go(func() (err error) {
		runs, m.Counts, err = s.writeRuns(ctx, change.staging, g.Schema, g.Workers, effects)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	m.Files = append([]File{runs}, others...)
	m.Notices = slices.Concat(g.Notices, effects.notices(), tables.noticesOfRuns())
	if err := writeJSON(filepath.Join(change.staging, ManifestFile), m); err != nil {
		return nil, err
	}

	old := generationFiles(s.dir, last)
	if m.Counts.Failed == 0 {
		old = append(old, lastCleanFiles(s.dir)...)
	} else if last != nil && last.Counts.Failed == 0 && last.intact(s.dir) {
		if err := stageLastClean(change, old); err != nil {
			return nil, err
		}
	}
	return m, change.commit(swap{Anchor: RunsFile, Old: old})
}

// generationFiles lists a folder's tables and report. Without a manifest, it
// knows the tables by their names.
func generationFiles(dir string, m *Manifest) []string {
	files := append(reportFiles(dir), ManifestFile)
	if m != nil {
		for _, file := range m.Files {
			files = append(files, file.Path)
		}
		return files
	}
	jobFiles, _ := os.ReadDir(filepath.Join(dir, JobsFolder)) // there may be none
	for _, file := range jobFiles {
		if ok, _ := path.Match(strings.Repeat("[0-9a-f]", 2*len(sweep.ID{}))+".parquet", file.Name()); ok {
			files = append(files, JobsFolder+"/"+file.Name())
		}
	}
	return append(files, RunsFile, DetailsFile, TimingsFile, LostAttemptsFile, packedJobsFile)
}

func lastCleanFiles(dir string) (files []string) {
	dir = filepath.Join(dir, LastCleanFolder)
	if m, err := readManifest(dir); err == nil {
		for _, file := range append(generationFiles(dir, m), lockFile) {
			files = append(files, LastCleanFolder+"/"+file)
		}
	}
	return files
}

// stageLastClean makes the folder's present files a result folder within it.
func stageLastClean(c *change, files []string) error {
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		err := link(filepath.Join(c.dir, file), filepath.Join(c.staging, LastCleanFolder, file))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("keep the last clean results: %w", err)
		}
	}
	return nil
}
