package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
)

func count(n int, noun string) string { return fmt.Sprint(n, " ", english.PluralWord(n, noun, "")) }

// printRuns says how many runs there were, and flags those that need a look.
func (a *app) printRuns(name string, s execute.Summary) error {
	var repeats string
	if n := s.Runs - s.Simulated - s.Reused; n > 0 {
		repeats = fmt.Sprintf(", %d equal to another", n)
	}
	a.printf("%s: %s (%d simulated, %d reused%s) in %s\n",
		name, count(s.Runs, "run"), s.Simulated, s.Reused, repeats, s.Folder.Dir)
	if s.Failed > 0 {
		fmt.Fprintln(a.stderr, failuresOf(name, s))
	}
	remarks, err := remarksOn(s, firstNotices(s.Folder.Manifest.Notices))
	a.printIndented(remarks)
	return err
}

func (a *app) printIndented(lines []string) {
	for _, line := range lines {
		a.printf("  %s\n", line)
	}
}

// failuresOf lists the runs that failed, with their causes, or returns "".
func failuresOf(name string, s execute.Summary) string {
	if s.Failed == 0 {
		return ""
	}
	text := fmt.Sprintf("%s: %s failed", name, count(s.Failed, "run"))
	for _, failure := range s.Failures {
		text += fmt.Sprintf("\n  %.12s: %s", failure.RunID, strings.ReplaceAll(failure.Cause, "\n", "\n    "))
	}
	return text
}

// remarksOn returns what a user should know before relying on a sweep's results, the given notices among it.
func remarksOn(s execute.Summary, notices []string) (remarks []string, _ error) {
	if s.LastClean != "" {
		remarks = append(remarks, "The last results without failures are in "+s.LastClean)
	}
	if s.Damaged > 0 {
		remarks = append(remarks, count(s.Damaged, "stored file")+" had been damaged, and made again")
	}
	if s.NotApplicable > 0 {
		remarks = append(remarks, count(s.NotApplicable, "run")+" not applicable; the error column says why")
	}
	caveats, err := report.Caveats(s.Folder)
	if err != nil {
		return nil, err
	}
	shortfalls, err := shortfallsIn(s.Folder)
	return slices.Concat(remarks, notices, caveats, shortfalls), err
}

// firstNotices shortens a long list of notices for the terminal.
func firstNotices(notices []string) []string {
	const shown = 10
	if len(notices) <= shown {
		return notices
	}
	return append(notices[:shown:shown], fmt.Sprintf("... and %d more such; the report lists them", len(notices)-shown))
}

// shortfallsIn tells of jobs that a reader dropped, and of runs that ended early.
func shortfallsIn(folder *results.Folder) (remarks []string, _ error) {
	var mostDropped float64
	endings := map[string]int{}
	err := folder.Scan(results.RunsFile, []string{"dropped", "end_reason"}, func(t *frame.Table) error {
		dropped, reason := t.Column("dropped"), t.Column("end_reason")
		for row := range t.Rows {
			if !dropped.IsNull(row) {
				mostDropped = max(mostDropped, dropped.Float(row))
			}
			if !reason.IsNull(row) {
				endings[reason.Text(row)]++
			}
		}
		return nil
	})
	if mostDropped > 0 {
		const remark = "Up to %s dropped from a whole trace as it was read; the report and %s give the reasons"
		remarks = append(remarks, fmt.Sprintf(remark, count(int(mostDropped), "job"), results.DetailsFile))
	}
	const reasonsShown = 3
	reasons := slices.Sorted(maps.Keys(endings))
	for _, reason := range reasons[:min(len(reasons), reasonsShown)] {
		remarks = append(remarks, count(endings[reason], "run")+" ended early: "+reason)
	}
	if len(reasons) > reasonsShown {
		remarks = append(remarks, "More runs ended early; the end_reason column says why")
	}
	return remarks, err
}
