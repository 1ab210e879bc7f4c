package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/runner/execute"
)

func (a *app) runShard(ctx context.Context, args []string, f *runFlags, which string) error {
	shard, err := execute.ParseShard(which)
	if err != nil {
		return err
	}
	all, err := a.loadToRun(ctx, args, &f.sweepFlags)
	if err != nil {
		return err
	}
	var outcome error
	for _, s := range all {
		o, bar := f.options(s), a.progressBar(s.Name)
		o.Progress = bar.draw
		progress, err := execute.RunShard(ctx, a.library, s.Sweep, o, shard)
		bar.clear()
		if err != nil {
			return err
		}
		a.printf("%s: shard %s simulated %s in %s; when all have ended, %s merge makes the tables\n",
			s.Name, which, count(progress.Done, "run"), o.Dir, program)
		if progress.Failed > 0 {
			fmt.Fprintf(a.stderr, "%s: %s failed; the tables will say why\n", s.Name, count(progress.Failed, "run"))
			outcome = errReported
		}
	}
	return outcome
}

func (a *app) mergeCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "merge SWEEP...",
		Short: "Make the tables and report from what run --shard has stored",
		Long: `Make a sweep's tables and report from the runs that its shards have stored. Give
it the same --out, --name and --set as the shards. It simulates nothing, and fails
if a run is missing.`,
		Example: `  gridsweep run mine.yaml --shard 1/2
  gridsweep run mine.yaml --shard 2/2
  gridsweep merge mine.yaml`,
		Args: needs("one or more sweeps", 1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			all, err := a.load(command.Context(), args, &f.sweepFlags)
			if err != nil {
				return err
			}
			return a.runEach(command.Context(), all, &f, a.merge)
		},
	}
	f.sweepFlags.addTo(command)
	f.addTableFlagsTo(command)
	command.Flags().BoolVar(&f.allowExec, "allow-exec", false,
		"accepted so that run's flags can be reused; merge starts no command")
	return command
}

func (a *app) merge(ctx context.Context, s loaded, o execute.Options) (execute.Summary, error) {
	summary, err := execute.Merge(ctx, a.library, s.Sweep, o)
	if _, incomplete := errors.AsType[*execute.Missing](err); incomplete {
		err = fmt.Errorf("%s: %w\nRun the unfinished shards again, or finish here with %s run", o.Dir, err, program)
	}
	return summary, err
}
