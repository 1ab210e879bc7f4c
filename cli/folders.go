package cli

import (
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/results"
)

// resultFolders opens a result folder, or all those in an output folder.
func resultFolders(dir string) (folders []*results.Folder, isOutput bool, err error) {
	folder, err := results.Open(dir)
	if err == nil || hasTables(dir) {
		return []*results.Folder{folder}, false, err
	}
	entries, _ := os.ReadDir(dir) // err says what is wrong
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if folder, err := results.Open(path); err == nil {
			folders = append(folders, folder)
		} else if hasTables(path) {
			return nil, true, err // passing over it would hide a whole sweep
		}
	}
	if len(folders) == 0 {
		return nil, false, err
	}
	return folders, true, nil
}

// resultFolder opens a result folder, or the only one in an output folder.
func resultFolder(dir string) (*results.Folder, error) {
	folders, _, err := resultFolders(dir)
	if err != nil {
		return nil, err
	}
	if len(folders) > 1 {
		const cause = "it holds %d result folders; name one, such as %s"
		return nil, param.ErrorAt(dir, 0, cause, len(folders), folders[0].Dir)
	}
	return folders[0], nil
}

func hasTables(dir string) bool { return disk.Exists(filepath.Join(dir, results.RunsFile)) }

// refreshFront rewrites the front page beside a result folder, if there is one,
// so that it does not keep verdicts that the folder no longer has.
func refreshFront(dir string) error {
	out := filepath.Join(dir, "..")
	if !page.HasFront(out) {
		return nil
	}
	_, err := report.Index(out)
	return err
}
