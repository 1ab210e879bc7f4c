package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/cli/changes"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/compare"
)

// compareFlags are those of check and diff.
type compareFlags struct {
	tolerances []string
	junit      string
	noReport   bool
}

func (f *compareFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVar(&f.tolerances, "tolerance", nil, "let a metric move by `[METRIC=]AMOUNT`, such as makespan=0.5 or 1%; may be repeated (default: exact)")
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
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(args[0], args[1], out, &f) },
	}
	f.addTo(command)
	command.Flags().StringVar(&out, "out", "out", "write the page under `DIR`")
	return command
}

func (a *app) diff(oldDir, newDir, out string, f *compareFlags) error {
	old, _, err := resultFolders(oldDir)
	if err != nil {
		return err
	}
	now, _, err := resultFolders(newDir)
	if err != nil {
		return err
	}
	metrics := slices.Clone(a.library.Catalog().Metrics)
	for _, folder := range now {
		metrics = append(metrics, folder.Manifest.Catalog.Metrics...) // another program may have made it
	}
	tolerances, err := compare.ParseTolerances(f.tolerances, metrics)
	if err != nil {
		return err
	}
	comparisons, err := compare.Folders(old, now, tolerances)
	if err != nil {
		return err
	}
	for _, c := range comparisons {
		changes.WriteText(a.stdout, c)
	}
	description := fmt.Sprintf("The old results are those in `%s`, and the new ones those in `%s`.", oldDir, newDir)
	return a.publishComparisons(filepath.Join(out, "_diff"), description, comparisons, f)
}

// publishComparisons writes the JUnit file and the page, and fails unless every comparison passed.
func (a *app) publishComparisons(folder, description string, comparisons []*compare.Comparison, f *compareFlags) error {
	if f.junit != "" {
		text, err := changes.JUnit(comparisons)
		if err == nil {
			err = writeOutput(f.junit, func(out io.Writer) error {
				_, err := out.Write(text)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	if !f.noReport {
		path, err := page.Write(folder, changes.Page(description, comparisons, a.provenance()))
		if err != nil {
			return err
		}
		a.printf("Report: %s\n", path)
	}
	if slices.ContainsFunc(comparisons, func(c *compare.Comparison) bool { return !c.Passed() }) {
		return errReported
	}
	return nil
}

func (a *app) provenance() page.Provenance {
	return page.Provenance{Build: program + " " + version(), Command: shellescape.QuoteCommand(append([]string{program}, a.args...))}
}
