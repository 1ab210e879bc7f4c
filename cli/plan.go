package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

func (a *app) planCommand() *cobra.Command {
	var f sweepFlags
	command := &cobra.Command{
		Use:   "plan SWEEP...",
		Short: "Validate a sweep, and show its axes, its size and what is left to do",
		Long: `Check a sweep and its input files, show its axes and how many runs are already
done. Estimate a run's memory, and the time and disk space for the rest by
sampling them for up to a second. It writes nothing and starts no command.`,
		Example: "  gridsweep plan mine.yaml --set replications=100",
		Args:    needs("one or more sweeps", 1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			all, err := a.load(command.Context(), args, &f)
			if err != nil {
				return err
			}
			for _, s := range all {
				o := f.options(s)
				estimate, err := execute.Plan(command.Context(), a.library, s.Sweep, o)
				if err != nil {
					return err
				}
				a.printGrid(&s.Description)
				a.printEstimate(o.Dir, estimate)
			}
			return nil
		},
	}
	f.addTo(command)
	command.Flags().BoolVar(&f.allowExec, "allow-exec", false,
		"accepted so that run's flags can be reused; plan starts no command")
	return command
}

func (a *app) printGrid(d *sweep.Description) {
	a.printf("%s\n", d.Title)
	for _, study := range d.Studies {
		if len(d.Studies) > 1 {
			a.printf("Study %s: %s\n", study.Name, count(study.Size, "run"))
		}
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, name := range study.Axes {
			listing := study.Values[name]
			if study.Samples[name] != nil {
				listing.Values = []string{"points of a sample, whose parameters vary together"}
			}
			fmt.Fprintf(table, "  %s\t%d\t%s\n", name, listing.Count, abridge(listing.Values))
		}
		if study.Size > study.Points {
			fmt.Fprintf(table, "  replications\t%d\t%s\n", study.Replications, "of each run that draws from the seed")
		}
		table.Flush()
	}
}

// abridge lists values, leaving out the middle of a long list.
func abridge(values []string) string {
	const most = 10
	if len(values) > most {
		values = slices.Concat(values[:most/2], []string{"..."}, values[len(values)-2:])
	}
	return strings.Join(values, ", ")
}

func (a *app) printEstimate(dir string, e execute.Estimate) {
	a.printf("%s", count(e.Runs, "run"))
	if e.Distinct < e.Runs {
		a.printf(" (%d distinct)", e.Distinct)
	}
	a.printf(": %d already done in %s, %d to do\n", e.Stored, dir, e.Distinct-e.Stored)
	if e.Sampled > 0 {
		about := "About"
		if e.AtLeast {
			about = "At least"
		}
		a.printf("%s %s (%s of CPU time) and %s of disk, judging by %s\n",
			about, roughly(e.Wall), roughly(e.CPU), humanize.Bytes(uint64(e.Disk)), count(e.Sampled, "sampled run"))
	}
	const withoutRuns = 30e6 // bytes
	if e.TooLarge > 0 {
		a.printf("%s would fail: %v\n", count(e.TooLarge, "run"), e.Memory.Err())
	} else {
		memory := withoutRuns + min(e.Memory.Most, e.Memory.Limit)
		a.printf("Up to about %s of memory for a run\n", humanize.Bytes(uint64(memory)))
	}
	a.printIndented(firstNotices(e.Notices))
	for _, command := range e.Commands {
		a.printf("Needs --allow-exec, to start %q\n", command)
	}
}

// roughly rounds an estimate to about two digits.
func roughly(d time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Minute, time.Second, 100 * time.Millisecond} {
		if d >= 10*unit {
			return d.Round(unit)
		}
	}
	return max(time.Millisecond, d.Round(time.Millisecond))
}
