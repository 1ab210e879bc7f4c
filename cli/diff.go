package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/diff/render"
)

// diffFolder lies in the output folder, and holds diff's page.
const diffFolder = "_diff"

// compareFlags are those of check and diff.
type compareFlags struct {
	tolerances []string
	junit      string
	noReport   bool
}

func (f *compareFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.tolerances, "tolerance", nil,
		"let a metric move by `[METRIC=]AMOUNT`, such as makespan=0.5 or 1%; may be repeated (default: exact)")
	flags.StringVar(&f.junit, "junit", "", "also write the outcome to `FILE`, as JUnit XML")
	flags.BoolVar(&f.noReport, "no-report", false, "write no page of the differences")
}

func (a *app) diffCommand() *cobra.Command {
	var f compareFlags
	var out string
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two result folders",
		Long: `Compare two result folders, or all the sweeps of two output folders, matching runs
by their parameters. The exit status is 1 if anything differs or nothing matches.`,
		Example: `  gridsweep diff before/mine out/mine
  gridsweep diff before out --tolerance makespan=1%`,
		Args: needs("two folders", 2, 2),
	}
	newOutcome := func() *outcome {
		return &outcome{app: a, compareFlags: f, folder: filepath.Join(out, diffFolder), started: time.Now()}
	}
	a.runComparison(command, newOutcome, func(_ context.Context, args []string, _ *outcome) (findings, error) {
		return a.diff(args[0], args[1], &f)
	})
	f.addTo(command)
	command.Flags().StringVar(&out, "out", "out", "write the page under `DIR`")
	return command
}

func (a *app) diff(oldDir, newDir string, f *compareFlags) (found findings, err error) {
	old, _, err := resultFolders(oldDir)
	if err != nil {
		return found, err
	}
	now, _, err := resultFolders(newDir)
	if err != nil {
		return found, err
	}
	metrics := slices.Clone(a.library.Catalog().Metrics)
	for _, folder := range now {
		metrics = append(metrics, folder.Manifest.Catalog.Metrics...) // another program may have made it
	}
	tolerances, err := diff.ParseTolerances(f.tolerances, metrics)
	if err != nil {
		return found, err
	}
	comparisons, err := diff.Folders(old, now, tolerances)
	if err != nil {
		return found, err
	}
	for _, c := range comparisons {
		render.WriteText(a.stdout, c)
		found.checked = append(found.checked, diff.Checked{Comparison: c})
	}
	const sides = "The old results are those in `%s`, and the new ones those in `%s`."
	found.description = fmt.Sprintf(sides, oldDir, newDir)
	return found, nil
}
