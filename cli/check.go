package cli

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/data"
	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/diff/render"
	"github.com/gridsweep/gridsweep/sweeps"
)

const (
	// checkFolder lies in the output folder, and holds check's runs and page.
	checkFolder = "_check"
	// baselinesFolder lies beside a sweep file, or for built-in sweeps in data/.
	baselinesFolder = "baselines"
)

type checkFlags struct {
	sweepFlags
	baseline string
	update   bool
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check [SWEEP...]",
		Short: "Run sweeps afresh and compare with their accepted results",
		Long: `Run sweeps afresh, in OUT/_check, and compare every run and verdict with the
accepted baseline: the built-in one, or that in baselines/NAME beside the sweep
file. With no SWEEP, check the papers. The exit status is 1 if anything differs
or there is no baseline.`,
		Example: `  gridsweep check
  gridsweep check mine.yaml --update
  gridsweep check mine.yaml --junit check.xml --history history`,
		Args: cobra.ArbitraryArgs,
	}
	o := &outcome{app: a, out: &f.out, subfolder: checkFolder}
	o.description = "The old results are the accepted baselines, and the new ones were run afresh."
	o.addTo(command, func(ctx context.Context, args []string) ([]diff.Checked, error) {
		return a.check(ctx, args, &f, o)
	})
	f.addTo(command)
	f.addAllowExecTo(command)
	flags := command.Flags()
	flags.StringVar(&f.baseline, "baseline", "",
		"keep the baselines in `DIR`, each in a folder named after its sweep; a result folder serves too")
	flags.BoolVar(&f.update, "update", false, "accept the results as the new baseline, unless a run failed")
	flags.StringVar(&o.history.Dir, "history", "",
		"add to the history in `DIR`, whose page shows when each result last moved")
	return command
}

func (a *app) check(ctx context.Context, args []string, f *checkFlags, o *outcome) ([]diff.Checked, error) {
	if len(args) == 0 {
		args = []string{builtInPrefix + sweeps.Papers}
	}
	if f.update {
		o.description = "The new results were run afresh, and replace the old ones as the baselines."
	}
	all, err := a.loadToRun(ctx, args, &f.sweepFlags)
	if err != nil {
		return nil, err
	}
	metrics := a.library.Catalog().Metrics
	for _, s := range all {
		o.sweeps = append(o.sweeps, s.Name)
		metrics = slices.Concat(metrics, s.Metrics)
	}
	tolerances, err := diff.ParseTolerances(o.tolerances, metrics)
	if err != nil {
		return nil, err
	}
	baselines, err := f.baselinesOf(all)
	if err != nil {
		return nil, err
	}
	// Every sweep runs first, so that a check that stops has accepted nothing.
	sets, verdicts := make([]*diff.Set, len(all)), make([][]string, len(all))
	for i, s := range all {
		if sets[i], verdicts[i], err = a.runAfresh(ctx, s, f); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(ctx.Err(), tolerances.CheckUsed(sets)); err != nil {
		return nil, err
	}
	checked := make([]diff.Checked, len(all))
	for i, s := range all {
		c := &checked[i]
		c.Results = sets[i]
		if f.update {
			c.Comparison, err = a.accept(s.Name, c.Results, baselines[i], tolerances)
		} else if c.Comparison, err = baselines[i].Check(s.Name, c.Results, tolerances); err == nil {
			render.WriteText(a.stdout, c.Comparison)
		}
		if err != nil {
			return nil, err
		}
		a.printIndented(verdicts[i])
	}
	return checked, nil
}

func (f *checkFlags) baselinesOf(all []loaded) (baselines []diff.Baseline, err error) {
	if len(all) > 1 && f.baseline != "" && diff.BaselineIn(f.baseline, all[0].Name).Path == f.baseline {
		const cause = "it is the baseline of one sweep; for several, name a folder that holds one for each"
		return nil, param.ErrorAt(f.baseline, 0, cause)
	}
	for _, s := range all {
		baseline, err := f.baselineOf(s)
		if err != nil {
			return nil, err
		}
		if physicalPath(baseline.Path) == physicalPath(f.runsFolder(s)) {
			return nil, param.ErrorAt(baseline.Path, 0, "check writes its results here, so it cannot be the baseline")
		}
		baselines = append(baselines, baseline)
	}
	return baselines, nil
}

func (f *checkFlags) runsFolder(s loaded) string {
	return filepath.Join(f.out, checkFolder, "runs", s.Name)
}

// accept shows what changes, replaces the baseline, and compares with the new one.
func (a *app) accept(
	name string, now *diff.Set, baseline diff.Baseline, tolerances diff.Tolerances,
) (*diff.Comparison, error) {
	accepted, err := baseline.Check(name, now, tolerances)
	if err == nil && accepted.Compared+accepted.Failed.Count > 0 {
		render.WriteText(a.stdout, accepted)
	}
	if len(tolerances) > 0 { // what a tolerance excuses is accepted too
		accepted, err = baseline.Check(name, now, nil)
	}
	if err != nil {
		accepted = &diff.Comparison{Name: name, Problem: err.Error()}
	}
	if err := now.Accept(baseline.Path); err != nil {
		return nil, err
	}
	a.printf("%s: accepted as the baseline in %s\n", name, baseline.Path)
	after, err := baseline.Check(name, now, nil)
	if err == nil {
		after.Accepted = accepted
	}
	return after, err
}

// runAfresh also returns the counts of verdicts, in words.
func (a *app) runAfresh(ctx context.Context, s loaded, f *checkFlags) (*diff.Set, []string, error) {
	o := f.options(s)
	o.Dir = f.runsFolder(s)
	o.Scratch = true
	o.Prune = true
	summary, err := a.execute(ctx, s, o)
	if err != nil {
		return nil, nil, err
	}
	written, err := report.Judge(o.Dir)
	if err = cmp.Or(err, written.Fault); err != nil {
		return nil, nil, err
	}
	a.printIndented(firstNotices(summary.Folder.Manifest.Notices))
	set, err := diff.ReadFolder(summary.Folder)
	return set, written.Verdicts, err
}

// baselineOf finds a sweep's baseline. A built-in one is updated in a checkout.
func (f *checkFlags) baselineOf(s loaded) (diff.Baseline, error) {
	switch {
	case f.baseline != "":
		return diff.BaselineIn(f.baseline, s.Name), nil
	case !s.builtIn:
		return diff.BaselineIn(filepath.Join(filepath.Dir(s.File), baselinesFolder), s.Name), nil
	case !f.update:
		folder := baselinesFolder + "/" + s.Name
		files, err := fs.Sub(data.Files, folder)
		return diff.Baseline{Files: files, Path: "the built-in data/" + folder}, err
	case !disk.Exists(s.File):
		const advice = "update it at the top of a checkout, or keep your own with --baseline DIR"
		return diff.Baseline{}, param.ErrorAt("--update", 0, "the baseline of %s is built in; %s", s.Name, advice)
	}
	return diff.BaselineIn(filepath.Join("data", baselinesFolder), s.Name), nil
}
