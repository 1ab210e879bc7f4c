package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/report"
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
		caveats, err := report.Caveats(folder)
		if err != nil {
			return err
		}
		a.printIndented(slices.Concat(caveats, written.Verdicts))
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
