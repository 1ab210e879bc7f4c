package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/sweeps"
)

// runFlags are those of run and papers.
type runFlags struct {
	sweepFlags
	noReport, fresh, prune bool
}

func (f *runFlags) addTo(command *cobra.Command) {
	f.sweepFlags.addTo(command)
	f.addTableFlagsTo(command)
	command.Flags().BoolVar(&f.fresh, "fresh", false, "simulate every run again, even if it is stored")
}

// addTableFlagsTo adds the flags that merge has too.
func (f *runFlags) addTableFlagsTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.noReport, "no-report", false, "write the tables but no pages")
	flags.BoolVar(&f.prune, "prune", false, "forget stored runs that are no longer in the sweep")
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run SWEEP...",
		Short: "Run sweeps and write their report",
		Long: `Run sweeps and write their tables and report to OUT/NAME.

A SWEEP is a file, or the name of a built-in sweep (see gridsweep list sweeps).
Runs that are already stored are not simulated again. With --set, the results go
to a folder of their own.`,
		Example: `  gridsweep run mine.yaml
  gridsweep run mine.yaml --set workload.jobs=5000 --set replications=30
  gridsweep run tournament`,
		Args: needs("one or more sweeps", 1, -1),
		RunE: func(command *cobra.Command, args []string) error { return a.run(command.Context(), args, &f) },
	}
	f.addTo(command)
	f.addAllowExecTo(command)
	a.addClusterFlags(command, &f)
	return command
}

func (a *app) papersCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "papers [NAME...]",
		Short: "Regenerate the papers' tables and figures",
		Long:  "Run the built-in paper sweeps, all or those named, and set each result beside the printed one.",
		Example: `  gridsweep papers
  gridsweep papers grouping tree --out results`,
		RunE: func(command *cobra.Command, args []string) error {
			papers := sweeps.Names(sweeps.Find(sweeps.Papers))
			if len(args) == 0 {
				args = papers
			}
			named := make([]string, len(args))
			for i, name := range args {
				named[i] = builtInPrefix + name
				if !slices.Contains(papers, name) {
					return param.ErrorAt(name, 0, "no such paper; the papers are %s", strings.Join(papers, ", "))
				}
			}
			return a.run(command.Context(), named, &f)
		},
	}
	f.addTo(command)
	command.ValidArgsFunction = completeWith(sweeps.Papers)
	return command
}

func (a *app) run(ctx context.Context, args []string, f *runFlags) error {
	all, err := a.loadToRun(ctx, args, &f.sweepFlags)
	if err != nil {
		return err
	}
	return a.runEach(ctx, all, f, a.execute)
}

func (f *runFlags) options(s loaded) execute.Options {
	o := f.sweepFlags.options(s)
	o.Fresh, o.Prune = f.fresh, f.prune
	return o
}

// A tableMaker makes a sweep's tables: here, on Slurm, or from its shards.
type tableMaker func(context.Context, loaded, execute.Options) (execute.Summary, error)

// runEach makes each sweep's tables, and reports on them.
func (a *app) runEach(ctx context.Context, all []loaded, f *runFlags, run tableMaker) error {
	var outcome, faults error
	var shown string
	for i, s := range all {
		name, o := s.Name, f.options(s)
		all[i] = loaded{} // its memory can then go to the report
		summary, err := run(ctx, s, o)
		if err != nil {
			return err
		}
		if summary.Failed > 0 {
			outcome = errReported
		}
		written, err := a.conclude(name, summary, f.noReport)
		if err != nil {
			return err
		}
		shown, faults = written.Page, errors.Join(faults, written.Fault)
		if len(all) > 1 {
			a.printf("\n")
		}
	}
	outcome = cmp.Or(faults, outcome)
	if f.noReport {
		return outcome
	}
	front, err := report.Index(f.out)
	if err != nil {
		return err
	}
	if len(all) > 1 {
		shown = front
	}
	a.printf("Report: %s\n", shown)
	return outcome
}

// execute runs a sweep on this machine, showing its progress.
func (a *app) execute(ctx context.Context, s loaded, o execute.Options) (execute.Summary, error) {
	bar := a.progressBar(s.Name)
	defer bar.clear()
	bar.say("checking")
	o.Progress = bar.draw
	return execute.Run(ctx, a.library, s.Sweep, o)
}

// conclude sums up a sweep that has run, and writes its verdicts and report.
func (a *app) conclude(name string, summary execute.Summary, noReport bool) (report.Summary, error) {
	if err := cmp.Or(refreshFront(summary.Folder.Dir), a.printRuns(name, summary)); err != nil {
		return report.Summary{}, err
	}
	write := report.Build
	if noReport {
		write = report.Judge
	}
	bar := a.progressBar(name)
	bar.say("writing the report")
	written, err := write(summary.Folder.Dir)
	bar.clear()
	if err != nil {
		return report.Summary{}, err
	}
	a.printIndented(written.Verdicts)
	return written, refreshFront(summary.Folder.Dir)
}
