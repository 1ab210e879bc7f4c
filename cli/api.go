package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/cli/api"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers/external"
	"github.com/gridsweep/gridsweep/sweeps"
)

// dictName stands for the file of a sweep that was given as a dict.
const dictName = "sweep"

func (a *app) apiCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "api VERSION",
		Short:  "Serve one call of the Python package, over stdin and stdout",
		Hidden: true,
		Args:   needs("the package's version of the link", 1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] != strconv.Itoa(api.Version) {
				return param.ErrorAt(program, 0, "it speaks version %d of the link, and not %s", api.Version, args[0])
			}
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a write then fails, and programs are stopped
			ctx, link := api.NewLink(command.Context(), command.InOrStdin(), a.stdout)
			link.Send("hello", api.Message{})
			r, err := link.ReadRequest()
			if err == nil {
				err = a.answer(ctx, link, r)
			}
			if err == nil || ctx.Err() != nil {
				return ctx.Err()
			}
			_, isInput := errors.AsType[*param.InputError](err)
			link.Send("error", api.Message{"text": inCallersTerms(err, r), "input": isInput})
			return errReported
		},
	}
}

// inCallersTerms leaves out the lines of a dict, which nobody has seen, and names arguments instead of flags.
func inCallersTerms(err error, r api.Request) string {
	text := err.Error()
	if fault, ok := errors.AsType[*param.InputError](err); ok && r.Text != "" && fault.File == dictName {
		text = strings.Replace(text, fault.Error(), param.ErrorIn(fault.Key, "%s", fault.Cause).Error(), 1)
	}
	return strings.NewReplacer("--allow-exec", "allow_exec=True", "--set", "set=", "--name", "name=").Replace(text)
}

func (a *app) answer(ctx context.Context, link *api.Link, r api.Request) error {
	ctx = external.WithOutput(ctx, func(line string) { link.Send("print", api.Message{"text": line}) })
	ctx = external.WithHost(ctx, link)
	f := sweepFlags{Options: sweep.Options{Name: r.Name, Set: r.Set}, out: r.Out, workers: r.Workers}
	if r.Env != nil {
		return a.serveEpisodes(ctx, api.NewAgent(link, *r.Env), r, f.Options)
	}
	s, err := a.loadWithClasses(r, f.Options)
	if err != nil {
		return err
	}
	if err := spec.Check(s.Sweep); err != nil {
		return err
	}
	a.compareWithPaper(s)
	return a.runRequest(ctx, link, r, s, f.options(s))
}

func (a *app) serveEpisodes(ctx context.Context, agent *api.Agent, r api.Request, o sweep.Options) (err error) {
	extension, guest := agent.Part()
	if a.library, err = scenario.New(append(slices.Clip(a.extensions), extension)); err != nil {
		return err
	}
	o.Guests = []sweep.Guest{guest}
	s, err := a.loadRequest(r, o)
	if err != nil {
		return err
	}
	return agent.Serve(ctx, a.library, s.Sweep)
}

// loadWithClasses makes each of the caller's classes the sweep's external scheduler or policy.
func (a *app) loadWithClasses(r api.Request, o sweep.Options) (loaded, error) {
	if r.Scheduler != nil {
		g := sweep.Guest{Key: "scheduler.name", Name: "external", CommandKey: "scheduler.command", Command: r.Scheduler}
		o.Guests = append(o.Guests, g)
	}
	if r.Policy != nil {
		// A platform's file may say which resources have it.
		o.Guests = append(o.Guests, sweep.Guest{CommandKey: "platform.command", Command: r.Policy})
		if s, err := a.loadRequest(r, o); err == nil {
			return s, nil
		}
		g := &o.Guests[len(o.Guests)-1]
		g.Key, g.Name = "platform.policy", "external"
	}
	return a.loadRequest(r, o)
}

func (a *app) loadRequest(r api.Request, o sweep.Options) (s loaded, err error) {
	found := []loaded{{argument: dictName}}
	if r.Text != "" {
		found[0].Sweep, err = sweep.LoadText(dictName, []byte(r.Text), a.library, o)
	} else if found, err = a.loadArgument(r.Sweep, o); len(found) > 1 {
		group := strings.Join(sweeps.Names(sweeps.Find(r.Sweep)), ", ")
		err = param.ErrorAt(r.Sweep, 0, "this is a group of sweeps; take one of %s", group)
	}
	if err != nil {
		return s, err
	}
	commands := found[0].Commands()
	for _, g := range o.Guests {
		isUsed := slices.ContainsFunc(commands, func(c []string) bool { return slices.Equal(c, g.Command) })
		if g.Command != nil && !isUsed {
			return s, param.ErrorIn(g.Key, "it is external in no run, so %s would not be used", g.Command[1])
		}
	}
	if !r.AllowExec && len(slices.DeleteFunc(commands, external.IsHosted)) > 0 {
		return s, found[0].ForbidCommands()
	}
	return found[0], nil
}

// runRequest makes a sweep's tables, and leaves its page until that is asked for.
func (a *app) runRequest(ctx context.Context, link *api.Link, r api.Request, s loaded, o execute.Options) error {
	commands := s.Commands()
	o.AllowExec = true                     // loadRequest has seen to that
	a.mustCleanUp.Store(len(commands) > 0) // the package allows time for stopping them
	isHosted := slices.ContainsFunc(commands, external.IsHosted)
	if isHosted {
		o.Workers = 1 // the caller has one thread, and one set of global generators
	}
	if isHosted || r.Text != "" {
		o.Command = nil // no command line remakes these
	}
	hasJobs, hasDetails := true, true
	for i := range s.Studies {
		record := &s.Studies[i].Record
		if r.Detailed || len(commands) > 0 { // a program's runs are not made again just for these
			record.Jobs, record.Details = true, true
		}
		hasJobs = hasJobs && record.In(s.Studies[i].Replications-1).Jobs
		hasDetails = hasDetails && record.Details
	}
	o.Progress = func(p execute.Progress) {
		link.Send("progress", api.Message{"text": s.Name + ": " + progressLine(p)})
	}
	summary, err := execute.Run(ctx, a.library, s.Sweep, o)
	if err != nil {
		return err
	}
	remarks, err := remarksOn(summary, summary.Folder.Manifest.Notices)
	if err != nil {
		return err
	}
	judged, err := report.Judge(o.Dir)
	if err = cmp.Or(err, refreshFront(o.Dir)); err != nil {
		return err
	}
	if judged.Fault != nil && summary.Failed == 0 {
		return judged.Fault
	}
	link.Send("done", api.Message{
		"folder": o.Dir, "notices": remarks, "failures": failuresOf(s.Name, summary),
		"jobs": hasJobs, "details": hasDetails,
	})
	return nil
}
