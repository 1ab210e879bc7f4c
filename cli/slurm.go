package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/slurm"
)

// clusterFlags are those with which run spreads a sweep over machines.
type clusterFlags struct {
	slurm, detach bool
	shards        uint16
	shard         string
}

// addClusterFlags gives run its flags for Slurm and for shards, and acts on them.
func (a *app) addClusterFlags(command *cobra.Command, f *runFlags) {
	var c clusterFlags
	flags := command.Flags()
	flags.BoolVar(&c.slurm, "slurm", false,
		"run as a Slurm job array; options after -- go to sbatch, and --array=%N there throttles it to N tasks at once")
	flags.Uint16Var(&c.shards, "shards", slurm.DefaultShards, "with --slurm, divide the runs among `N` tasks")
	flags.BoolVar(&c.detach, "detach", false, "with --slurm, return once the jobs are queued; attach finishes the work")
	flags.StringVar(&c.shard, "shard", "", "simulate only share `I/N` of the runs, and leave the tables to merge")
	command.MarkFlagsMutuallyExclusive("slurm", "shard", "fresh")
	command.MarkFlagsMutuallyExclusive("shard", "prune")
	command.Example += "\n  gridsweep run mine.yaml --slurm --shards 100 -- --time=2:00:00 --cpus-per-task=8"

	locally := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		switch dash := command.ArgsLenAtDash(); {
		case c.slurm && dash == 0:
			return param.ErrorIn("--slurm", "name the sweep before --, and sbatch's options after it")
		case c.slurm && c.shards == 0:
			return param.ErrorIn("--shards", "there must be at least one")
		case c.slurm && dash > 0:
			return a.runOnSlurm(command.Context(), args[:dash], args[dash:], f, c)
		case c.slurm:
			return a.runOnSlurm(command.Context(), args, nil, f, c)
		case c.detach || flags.Changed("shards"):
			return param.ErrorIn("--slurm", "--shards and --detach need this flag")
		case flags.Changed("shard"):
			return a.runShard(command.Context(), args, f, c.shard)
		}
		return locally(command, args)
	}
}

func (a *app) runOnSlurm(ctx context.Context, args, sbatch []string, f *runFlags, c clusterFlags) error {
	all, err := a.loadToRun(ctx, args, &f.sweepFlags)
	if err != nil {
		return err
	}
	a.mustCleanUp.Store(true)
	var pending []string
	defer func() { a.leaveOrCancel(ctx, pending) }()
	for _, s := range all {
		o := slurm.Options{Options: f.options(s), Shards: int(c.shards), Sbatch: sbatch, Behind: len(pending) > 0}
		o.Notify = func(message string) { a.printf("%s: %s\n", s.Name, message) }
		underWay, err := slurm.Submit(ctx, a.library, s.Sweep, o)
		if underWay {
			pending = append(pending, o.Dir)
		}
		if err != nil {
			return err
		}
	}
	if c.detach && f.noReport {
		a.printf("Give --no-report to %s attach too, since that is what writes the report.\n", program)
	}
	if c.detach {
		return nil
	}
	a.printf("Ctrl-C cancels the jobs. If you log out they carry on, and %s attach follows them again.\n", program)
	return a.runEach(ctx, all, f, func(ctx context.Context, _ loaded, o execute.Options) (execute.Summary, error) {
		summary, err := a.follow(ctx, o.Dir)
		if ctx.Err() == nil {
			pending = pending[1:]
		}
		return summary, err
	})
}

// leaveOrCancel deals with the folders whose jobs are still queued as run ends.
// Only Ctrl-C cancels them: logging out sends the other signals.
func (a *app) leaveOrCancel(ctx context.Context, dirs []string) {
	interrupted := ctx.Err() != nil && strings.Contains(context.Cause(ctx).Error(), os.Interrupt.String())
	for _, dir := range dirs {
		if !interrupted {
			a.printAttachHint(dir)
		} else if err := a.cancel(context.WithoutCancel(ctx), dir); err != nil {
			fmt.Fprintln(a.stderr, err)
		}
	}
}

func (a *app) printAttachHint(dir string) {
	const hint = "The jobs of %s are on Slurm; give that folder to %s attach to finish, or to %[2]s cancel.\n"
	a.printf(hint, dir, program)
}

func (a *app) follow(ctx context.Context, dir string) (execute.Summary, error) {
	name := filepath.Base(dir)
	bar := a.progressBar(name)
	defer bar.clear()
	return slurm.Follow(ctx, a.library, dir, bar.draw, func(message string) {
		bar.clear()
		a.printf("%s: %s\n", name, message)
	})
}

func (a *app) attachCommand() *cobra.Command {
	var noReport bool
	command := &cobra.Command{
		Use:   "attach DIR",
		Short: "Follow a sweep that run --slurm submitted, and finish it",
		Long: `Follow the jobs that run --slurm submitted for a result folder, retry lost
shards, and make the tables and report. Ctrl-C leaves the jobs running.`,
		Example: "  gridsweep attach out/mine",
		Args:    needs("one result folder", 1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.attach(command.Context(), filepath.Clean(args[0]), noReport)
		},
	}
	command.Flags().BoolVar(&noReport, "no-report", false, "write the tables but no pages")
	return command
}

func (a *app) attach(ctx context.Context, dir string, noReport bool) error {
	a.mustCleanUp.Store(true)
	summary, err := a.follow(ctx, dir)
	if errors.Is(err, context.Canceled) {
		a.printAttachHint(dir)
	}
	if err != nil {
		return err
	}
	written, err := a.conclude(filepath.Base(dir), summary, noReport)
	if err == nil && !noReport {
		_, err = report.Index(filepath.Join(dir, ".."))
		a.printf("Report: %s\n", written.Page)
	}
	err = cmp.Or(err, written.Fault)
	if err == nil && summary.Failed > 0 {
		return errReported
	}
	return err
}

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "cancel DIR",
		Short:   "Cancel the jobs that run --slurm submitted",
		Long:    "Cancel the Slurm jobs of a result folder. Finished runs are kept, and run carries on from them.",
		Example: "  gridsweep cancel out/mine",
		Args:    needs("one result folder", 1, 1),
		RunE:    func(command *cobra.Command, args []string) error { return a.cancel(command.Context(), args[0]) },
	}
}

func (a *app) cancel(ctx context.Context, dir string) error {
	a.mustCleanUp.Store(true)
	err := slurm.Cancel(ctx, dir)
	if err == nil {
		a.printf("Cancelled the jobs of %s.\n", dir)
	}
	return err
}

func (a *app) slurmTaskCommand() *cobra.Command {
	return &cobra.Command{
		Use:    slurm.TaskCommand + " DIR OFFSET",
		Hidden: true,
		Args:   needs("a result folder and an offset", 2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			a.mustCleanUp.Store(true)
			return slurm.RunTask(command.Context(), a.library, args[0], args[1])
		},
	}
}
