package results

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/results/transaction"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// ReplaceTables replaces a folder's tables and manifest, together, and removes the
// report of the old ones. The function write is given an empty folder to fill with
// tables, which it describes. The caller must have taken a Claim that is not shared.
func ReplaceTables(dir string, write func(staging string) (*Manifest, error)) (*Manifest, error) {
	tx, err := transaction.Begin(dir)
	if err != nil {
		return nil, err
	}
	defer tx.Discard()
	m, err := write(tx.Staging)
	if err != nil {
		return nil, err
	}
	m.Program = program
	m.Format = format
	if err := disk.WriteJSON(filepath.Join(tx.Staging, ManifestFile), m); err != nil {
		return nil, err
	}
	last, _ := ReadManifest(dir) // a damaged one is replaced
	old := publishedFiles(dir, last)
	if m.Counts.Failed == 0 {
		old = append(old, lastCleanFiles(dir)...)
	} else if last != nil && last.Counts.Failed == 0 && last.Intact(dir) {
		if err := stageLastClean(dir, tx.Staging, old); err != nil {
			return nil, err
		}
	}
	return m, tx.Commit(RunsFile, old)
}

// publishedFiles lists a folder's tables and report. Without a manifest, it
// knows the tables by their names.
func publishedFiles(dir string, m *Manifest) []string {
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
	return append(files, RunsFile, DetailsFile, TimingsFile, LostAttemptsFile, PackedJobsFile)
}

func lastCleanFiles(dir string) (files []string) {
	dir = filepath.Join(dir, LastCleanFolder)
	if m, err := ReadManifest(dir); err == nil {
		for _, file := range append(publishedFiles(dir, m), transaction.LockFile) {
			files = append(files, LastCleanFolder+"/"+file)
		}
	}
	return files
}

// stageLastClean makes the folder's present files a result folder within it.
func stageLastClean(dir, staging string, files []string) error {
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		err := disk.Link(filepath.Join(dir, file), filepath.Join(staging, LastCleanFolder, file))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("keep the last clean results: %w", err)
		}
	}
	return nil
}
