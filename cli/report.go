package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/results"
)

func (a *app) reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Rebuild the pages from stored results",
		Long: `Rebuild the pages of a result folder, or of all those in an output folder, from
the results alone. After editing a sweep's report section, use run instead: it
simulates nothing that is already stored.`,
		Example: `  gridsweep report out/mine
  gridsweep report out`,
		Args: needs("one folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.report(args[0]) },
	}
}

func (a *app) report(dir string) error {
	folders, isOutput, err := resultFolders(dir)
	if err != nil {
		return err
	}
	var written report.Summary
	var faults error
	for _, folder := range folders {
		if written, err = report.Build(folder.Dir); err != nil {
			return err
		}
		a.printf("%s: %s\n", filepath.Base(folder.Dir), count(folder.Manifest.Counts.Runs, "run"))
		if err := a.printCaveats(folder); err != nil {
			return err
		}
		a.printVerdicts(written.Verdicts)
		faults = errors.Join(faults, written.Fault)
	}
	shown := written.Page
	if isOutput {
		shown, err = report.Index(dir)
	} else {
		err = refreshFront(dir)
	}
	if err != nil {
		return err
	}
	a.printf("Report: %s\n", shown)
	return faults
}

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
