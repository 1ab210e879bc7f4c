package sweeps_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/schedulers"
)

func runSweep(t *testing.T, name, out string, settings ...string) (status int, output string) {
	args, text := []string{"run", name, "--out", out}, new(strings.Builder)
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	return cli.Run(t.Context(), args, text, text, schedulers.All()...), text.String()
}

// runTemplate copies a template into a folder with some logs, and runs it as a user would.
func runTemplate(t *testing.T, name string, logs map[string][]byte, settings ...string) (string, int, string) {
	t.Helper()
	dir, text := t.TempDir(), new(strings.Builder)
	for log, contents := range logs {
		if err := os.WriteFile(filepath.Join(dir, log), contents, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join(dir, "mine.yaml")
	if cli.Run(t.Context(), []string{"new", file, "--from", name}, text, text, schedulers.All()...) != 0 {
		t.Fatal(text)
	}
	status, output := runSweep(t, file, dir, settings...)
	folders, err := filepath.Glob(filepath.Join(dir, "mine*", "index.html")) // settings change the folder's name
	if err != nil || folders == nil {
		return "", status, output
	}
	return filepath.Dir(folders[0]), status, output
}

func readCSV(t *testing.T, file string) [][]string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// papers is the outcome of "gridsweep papers", which is run once for all the tests.
var papers struct {
	sync.Once
	out, output string
	status      int
}

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(papers.out)
}

// runPapers returns the output folder of all the papers, which a test must not change, and what was printed.
func runPapers(t *testing.T) (out, output string) {
	t.Helper()
	papers.Do(func() {
		var err error
		if papers.out, err = os.MkdirTemp("", "papers"); err != nil {
			papers.status, papers.output = -1, err.Error()
			return
		}
		args, text := []string{"papers", "--out", papers.out}, new(strings.Builder)
		papers.status = cli.Run(t.Context(), args, text, text, schedulers.All()...)
		papers.output = text.String()
	})
	if papers.status != 0 {
		t.Fatalf("exit status %d:\n%s", papers.status, papers.output)
	}
	return papers.out, papers.output
}

// runPaper returns a paper's results, and groups its checks by verdict. The page
// must expect exactly the claims that do not hold, and give a reason for those and for each value that differs.
func runPaper(t *testing.T, paper string) (*results.Folder, map[results.Verdict][]results.Check) {
	t.Helper()
	out, _ := runPapers(t)
	folder, err := results.Open(filepath.Join(out, paper))
	if err != nil {
		t.Fatal(err)
	}
	checks, err := folder.Checks()
	if err != nil || len(checks) == 0 {
		t.Fatalf("%d checks: %v", len(checks), err)
	}
	verdicts := map[results.Verdict][]results.Check{}
	for _, c := range checks {
		verdicts[c.Verdict] = append(verdicts[c.Verdict], c)
		isMiss := c.Verdict != results.Match && c.Verdict != results.Holds
		if isMiss && c.Because == "" || c.Verdict != results.Differs && isMiss != (c.Expected == results.Fails) {
			t.Errorf("%s: %s, expected to be %q with the reason %q", c.Item, c.Verdict, c.Expected, c.Because)
		}
	}
	return folder, verdicts
}

// expectValues checks how many published values match, and which differ.
func expectValues(t *testing.T, verdicts map[results.Verdict][]results.Check, matches int, differing ...float64) {
	t.Helper()
	isPrinted := func(c results.Check, printed float64) bool { return c.Published == printed }
	if len(verdicts[results.Match]) != matches || !slices.EqualFunc(verdicts[results.Differs], differing, isPrinted) {
		t.Errorf("%d values match, and these differ: %v; want %d and %v",
			len(verdicts[results.Match]), verdicts[results.Differs], matches, differing)
	}
}

// expectClaims checks how many verdicts hold, and by the starts of their titles which fail. None is undecided.
func expectClaims(t *testing.T, verdicts map[results.Verdict][]results.Check, holds int, fails ...string) {
	t.Helper()
	hasTitle := func(c results.Check, title string) bool { return strings.HasPrefix(c.Item, title) }
	others := slices.Concat(verdicts[results.Fails], verdicts[results.Undecided])
	if len(verdicts[results.Holds]) != holds || !slices.EqualFunc(others, fails, hasTitle) ||
		verdicts[results.Undecided] != nil {
		t.Errorf("%d verdicts hold, and these do not: %v; want %d and %q",
			len(verdicts[results.Holds]), others, holds, fails)
	}
}

func TestTheGroupingPaperReproduces(t *testing.T) {
	_, verdicts := runPaper(t, "grouping")
	expectValues(t, verdicts, 446, 152.04, 70860.3, 260, 2403.28)
	expectClaims(t, verdicts, 13,
		"The higher the granularity", "Grouping changes the cost little", "The Gridlets that Tables 8 to 10",
		"Grouping uses the resources fully", "More resources reduce SimTime", "More resources cost more")
}

func TestTheHeuristicsPapersClaims(t *testing.T) {
	_, verdicts := runPaper(t, "heuristics")
	expectClaims(t, verdicts, 25, "MCT is much more successful than MET: inconsistent",
		"Min-Min balances", "Min-Min balances", "Min-Min balances")
}
