package cli

import (
	"cmp"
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

	"github.com/gridsweep/gridsweep/internal/disk"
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
	started    time.Time
	tolerances []string
	junit      string
	noReport   bool
	// The page lies in a subfolder of the output folder, which a flag sets.
	out       *string
	subfolder string
	// history has no Dir if none is kept.
	history diff.Attempt
	// sweeps names those that are being checked, once that is known.
	sweeps []string
	// description says what was compared with what.
	description string
}

// comparer does the work of check or diff.
type comparer func(ctx context.Context, args []string) ([]diff.Checked, error)

// addTo makes a command run work, and keeps the outcome true even if the command line is wrong.
func (o *outcome) addTo(command *cobra.Command, work comparer) {
	o.started = time.Now()
	o.history.Started = o.started
	o.history.Version = version()
	flags := command.Flags()
	flags.StringSliceVar(&o.tolerances, "tolerance", nil,
		"let a metric move by `[METRIC=]AMOUNT`, such as makespan=0.5 or 1%; may be repeated (default: exact)")
	flags.StringVar(&o.junit, "junit", "", "also write the outcome to `FILE`, as JUnit XML")
	flags.BoolVar(&o.noReport, "no-report", false, "write no page of the differences")

	validate := cobra.MatchAll(command.Args, refuseEmptyFlags) // early, so that the outcome records it
	command.Args = func(command *cobra.Command, args []string) error { return o.stopOn(validate(command, args)) }
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		readPastFaults(flags, o.args)
		return o.stopOn(err)
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := o.begin(); err != nil {
			return o.stopOn(err)
		}
		checked, err := work(command.Context(), args)
		if err = cmp.Or(err, command.Context().Err()); err == nil {
			err = o.finish(checked)
		}
		return o.stopOn(err)
	}
}

func (o *outcome) folder() string { return filepath.Join(*o.out, o.subfolder) }

// readPastFaults sets every flag that can be understood, wherever it stands.
func readPastFaults(flags *pflag.FlagSet, args []string) {
	flags.ParseErrorsAllowlist.UnknownFlags = true
	// The command has already failed, with the first fault.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_ = flag.Value.Set(value)
		return nil
	})
}

func (o *outcome) begin() error {
	err := page.Remove(o.folder())
	if !isStream(o.junit) { // where a provisional document could not be replaced
		err = errors.Join(err, o.writeJUnit(render.StoppedJUnit("It is still running, or was killed.", o.started)))
	}
	return errors.Join(err, o.updateHistory((*diff.Attempt).Begin))
}

// stopOn records any cause that keeps the comparison from finishing, and returns it with any error in doing so.
func (o *outcome) stopOn(cause error) error {
	if cause == nil || errors.Is(cause, errReported) {
		return cause
	}
	text := cause.Error()
	if errors.Is(cause, context.Canceled) {
		text = "It was interrupted."
	}
	err := page.Remove(o.folder())
	if err == nil && !o.noReport && disk.Exists(o.folder()) {
		_, err = page.Write(o.folder(), render.StoppedPage(text, o.started, o.provenance()))
	}
	stop := func(attempt *diff.Attempt) (*diff.History, error) { return attempt.Stop(o.sweeps) }
	for _, err := range []error{err, o.writeJUnit(render.StoppedJUnit(text, o.started)), o.updateHistory(stop)} {
		if err != nil && !strings.Contains(text, err.Error()) { // it may be the cause itself
			cause = errors.Join(cause, err)
		}
	}
	return cause
}

// finish fails unless every comparison passed.
func (o *outcome) finish(checked []diff.Checked) error {
	var comparisons []*diff.Comparison
	for _, c := range checked {
		comparisons = append(comparisons, c.Comparison)
	}
	record := func(attempt *diff.Attempt) (*diff.History, error) { return attempt.Finish(checked) }
	if !o.noReport {
		path, err := page.Write(o.folder(), render.Page(o.description, comparisons, o.started, o.provenance()))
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
	if o.history.Dir != "" {
		o.printf("History: %s\n", filepath.Join(o.history.Dir, page.Name))
	}
	if slices.ContainsFunc(comparisons, func(c *diff.Comparison) bool { return !c.Passed() }) {
		return errReported
	}
	return nil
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
	if o.history.Dir == "" {
		return nil
	}
	if err := refuseManaged(filepath.Join(o.history.Dir, page.Name)); err != nil {
		return param.ErrorAt(o.history.Dir, 0, "it is a result folder; give --history a folder of its own")
	}
	// The page goes first, so that it cannot outlive a history that is damaged.
	if disk.Exists(filepath.Join(o.history.Dir, diff.NightsFile)) {
		if err := page.Remove(o.history.Dir); err != nil {
			return err
		}
	}
	history, err := update(&o.history)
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
