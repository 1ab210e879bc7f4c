// Package cli is gridsweep's command line. A program with a scheduler of its own
// gets all of it from one call:
//
//	func main() { cli.Main(append(schedulers.All(), Mine())...) }
//
// Policies and columns are added in the same way:
//
//	func main() { cli.Main(schedulers.With(Mine(), MyPolicy(), MyColumn())...) }
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/internal/await"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/external"
)

const program = "gridsweep"

// The exit statuses.
const (
	statusFine        = 0
	statusFailed      = 1
	statusBadInput    = 2
	statusInterrupted = 130
)

// errReported ends a command that has already said which runs failed or differ.
var errReported = errors.New("runs failed or results differ")

// release is set by the linker in a release build.
var release string

// Main runs the command that the process was started with, and exits. The extensions are
// the program's schedulers, of which the first is the default, and its own policies and columns.
func Main[T model.Extension](extensions ...T) {
	delayFirstCollection()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr, extensions...))
}

// Run runs one command, and returns its exit status: 0 if all is fine, 1 if a
// run failed or results differ, 2 for bad input or usage, 130 if ctx ended it.
// For each run of the form, serve starts the program again with the same os.Args, which must lead back to it.
func Run[T model.Extension](ctx context.Context, args []string, stdout, stderr io.Writer, extensions ...T) int {
	return run(ctx, args, stdout, stderr, scenario.Select[model.Extension](extensions))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, extensions []model.Extension) int {
	library, err := scenario.New(extensions)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return statusBadInput
	}
	a := &app{args: args, extensions: extensions, library: library, stdout: stdout, stderr: stderr}
	ctx = external.WithOutput(ctx, a.showPrinted)
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	// A user's scheduler, a large input or a large report may not notice an interruption.
	abandoning, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() {
		if !a.mustCleanUp.Load() {
			abandon()
		}
	})()
	command, err := await.Until(abandoning, func() (*cobra.Command, error) { return root.ExecuteContextC(ctx) })
	switch _, isInput := errors.AsType[*param.InputError](err); {
	case err == nil:
		return statusFine
	case errors.Is(err, errReported):
		return statusFailed
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "Interrupted. Finished runs are kept, and run and papers carry on from them.")
		return statusInterrupted
	case !a.started:
		fmt.Fprintf(stderr, "%v\nSee %s --help.\n", err, command.CommandPath())
		return statusBadInput
	case isInput:
		fmt.Fprintln(stderr, err)
		return statusBadInput
	}
	fmt.Fprintln(stderr, err)
	return statusFailed
}

// app holds what the commands share.
type app struct {
	args           []string
	extensions     []model.Extension
	library        *scenario.Library
	stdout, stderr io.Writer
	status         statusLine
	// started says that the arguments were understood.
	started bool
	// mustCleanUp says that the command is waited for after an interruption, since it
	// has jobs on a cluster, or programs, to see to.
	mustCleanUp atomic.Bool
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   program,
		Short: "Simulate job scheduling over sweeps of parameters, and report on the results",
		Example: `  gridsweep papers            regenerate the papers' tables and figures
  gridsweep new mine.yaml     start a sweep of your own
  gridsweep run mine.yaml     run it, then open out/mine/index.html`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			err := errors.Join(refuseEmptyFlags(command, args), command.ValidateFlagGroups())
			a.started = err == nil
			return err
		},
	}
	addGroup(root, "Run sweeps", a.papersCommand(), a.runCommand(), a.planCommand(), a.serveCommand())
	addGroup(root, "Write sweeps", a.newCommand(), a.conformCommand(), a.listCommand(), a.schemaCommand())
	addGroup(root, "Use results",
		a.reportCommand(), a.whyCommand(), a.exportCommand(), a.checkCommand(), a.diffCommand())
	addGroup(root, "Run on a cluster", a.attachCommand(), a.cancelCommand(), a.mergeCommand(), a.slurmTaskCommand())
	root.AddCommand(a.apiCommand())
	return root
}

// addGroup adds commands under one heading of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// version is that of the release, or else of the module that was built.
func version() string {
	const module = "github.com/gridsweep/gridsweep"
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
