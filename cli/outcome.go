package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/diff/render"
	"github.com/gridsweep/gridsweep/report/page"
)

// outcome is what check or diff leaves behind: a page, and perhaps a JUnit file
// and a history. From the command's start to its end they say that it has not
// finished, so that however it stops, an earlier pass is not taken for its own.
type outcome struct {
	*app
	compareFlags
	// folder holds the page.
	folder  string
	started time.Time
	// history is nil if none is kept.
	history *diff.Attempt
	// sweeps names those that are being checked, once that is known.
	sweeps []string
}

// findings are what a comparison that ran to its end found.
type findings struct {
	// description says what was compared with what.
	description string
	checked     []diff.Checked
}

// comparer does the work of check or diff.
type comparer func(ctx context.Context, args []string, o *outcome) (findings, error)

// runComparison makes a command run work, and keeps its outcome true even if
// the command line is wrong. newOutcome is called once the flags have been read.
func (a *app) runComparison(command *cobra.Command, newOutcome func() *outcome, work comparer) {
	validate := cobra.MatchAll(command.Args, refuseEmptyFlags)
	command.Args = func(command *cobra.Command, args []string) error {
		if err := validate(command, args); err != nil {
			return newOutcome().stop(err)
		}
		return nil
	}
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		readPastFaults(command.Flags(), a.args)
		return newOutcome().stop(err)
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, o := command.Context(), newOutcome()
		if err := o.begin(); err != nil {
			return o.stop(err)
		}
		found, err := work(ctx, args, o)
		if err == nil {
			err = o.finish(ctx, found)
		}
		if err != nil && !errors.Is(err, errReported) {
			return o.stop(err)
		}
		return err
	}
}

// readPastFaults sets every flag that can be understood, wherever it stands.
func readPastFaults(flags *pflag.FlagSet, args []string) {
	flags.ParseErrorsAllowlist.UnknownFlags = true
	// The command has already failed, with the first fault.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_ = flag.Value.Set(value)
		return nil
	})
}

const unfinished = "It is still running, or was killed."

func (o *outcome) begin() error {
	return errors.Join(
		page.Remove(o.folder),
		o.writeStoppedJUnit(unfinished, true),
		o.updateHistory((*diff.Attempt).Begin),
	)
}

// stop records the cause, and returns it with any error in doing so.
func (o *outcome) stop(cause error) error {
	text := cause.Error()
	if errors.Is(cause, context.Canceled) {
		text = "It was interrupted."
	}
	err := page.Remove(o.folder)
	if err == nil && !o.noReport && exists(o.folder) {
		_, err = page.Write(o.folder, render.StoppedPage(text, o.started, o.provenance()))
	}
	stop := func(attempt *diff.Attempt) (*diff.History, error) { return attempt.Stop(o.sweeps) }
	for _, err := range []error{err, o.writeStoppedJUnit(text, false), o.updateHistory(stop)} {
		if err != nil && !strings.Contains(text, err.Error()) { // it may be the cause itself
			cause = errors.Join(cause, err)
		}
	}
	return cause
}

// finish fails unless every comparison passed.
func (o *outcome) finish(ctx context.Context, found findings) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var comparisons []*diff.Comparison
	for _, c := range found.checked {
		comparisons = append(comparisons, c.Comparison)
	}
	record := func(attempt *diff.Attempt) (*diff.History, error) { return attempt.Finish(found.checked) }
	if !o.noReport {
		path, err := page.Write(o.folder, render.Page(found.description, comparisons, o.started, o.provenance()))
		if err != nil {
			return err
		}
		o.printf("Report: %s\n", path)
	}
	if err := o.writeJUnit(render.JUnit(comparisons, o.started)); err != nil {
		return err
	}
	if err := o.updateHistory(record); err != nil {
		return err
	}
	if o.history != nil {
		o.printf("History: %s\n", filepath.Join(o.history.Dir, page.Name))
	}
	if slices.ContainsFunc(comparisons, func(c *diff.Comparison) bool { return !c.Passed() }) {
		return errReported
	}
	return nil
}

// writeStoppedJUnit leaves out a provisional document where it could not be replaced, as in a pipe.
func (o *outcome) writeStoppedJUnit(cause string, provisional bool) error {
	if provisional && isStream(o.junit) {
		return nil
	}
	return o.writeJUnit(render.StoppedJUnit(cause, o.started))
}

// writeJUnit replaces only JUnit XML. That protects the inputs even of a sweep that cannot be loaded.
func (o *outcome) writeJUnit(text []byte, err error) error {
	if o.junit == "" || err != nil {
		return err
	}
	if !isStream(o.junit) && !holdsJUnitOrNothing(o.junit) {
		return param.ErrorAt(o.junit, 0, "it is not JUnit XML, so --junit will not replace it; choose another name")
	}
	return writeOutput(o.junit, func(out io.Writer) error {
		_, err := out.Write(text)
		return err
	})
}

func holdsJUnitOrNothing(path string) bool {
	const longestProlog = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, os.ErrPermission)
	}
	defer file.Close()
	return render.IsJUnit(io.LimitReader(file, longestProlog))
}

func (o *outcome) updateHistory(update func(*diff.Attempt) (*diff.History, error)) error {
	if o.history == nil {
		return nil
	}
	if err := refuseManaged(filepath.Join(o.history.Dir, page.Name)); err != nil {
		return param.ErrorAt(o.history.Dir, 0, "it is a result folder; give --history a folder of its own")
	}
	// The page goes first, so that it cannot outlive a history that is damaged.
	if exists(filepath.Join(o.history.Dir, diff.NightsFile)) {
		if err := page.Remove(o.history.Dir); err != nil {
			return err
		}
	}
	history, err := update(o.history)
	if history == nil {
		return err
	}
	_, err = page.Write(o.history.Dir, render.HistoryPage(history, o.provenance()))
	return err
}

func (a *app) provenance() page.Provenance {
	command := shellescape.QuoteCommand(append([]string{program}, a.args...))
	return page.Provenance{Build: program + " " + version(), Command: command}
}
