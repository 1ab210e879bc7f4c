package cli_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/schedulers"
)

// output runs a command that must succeed.
func output(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := cli.Run(t.Context(), args, &stdout, &stderr, schedulers.All()...); status != 0 {
		t.Fatalf("gridsweep %s: exit status %d\n%s%s", strings.Join(args, " "), status, &stdout, &stderr)
	}
	return stdout.String()
}

func projectFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestReferenceIsCurrent(t *testing.T) {
	if output(t, "list", "--markdown") != projectFile(t, "docs/reference.md") {
		t.Error("docs/reference.md is out of date; run: go run . list --markdown > docs/reference.md")
	}
}

// The first example of sweeps.md claims to give Tables 3 and 4, and the second 24 runs.
const sweepsEpilogue = `
gridsweep plan axes.yaml
stdout '^24 runs'
gridsweep new paper.yaml --from grouping
gridsweep run printed.yaml --no-report
stdout 'Published values: 77 of 80 match to the printed digit, and 3 only within a tolerance'
-- printed.yaml --
include: [grouping.yaml]
report:
  - table: Tables 3 and 4
    metric: [total_time, cost]
    rows: workload.jobs
    columns: [scheduler.granularity, scheduler.bundle]
    published:
      file: paper-data/published/grouping.csv
      where: {table: [3, 4], quantity: [total_time, cost]}
      columns: {jobs: workload.jobs, granularity: scheduler.granularity, grouped: scheduler.bundle, quantity: metric}
      tolerance: 0.02%
`

// logOfThreeWeeks stands in for the log that cluster.md has its reader download.
func logOfThreeWeeks(t *testing.T) []byte {
	var log bytes.Buffer
	zipped := gzip.NewWriter(&log)
	fmt.Fprintln(zipped, "; MaxProcs: 32")
	for job := range 1500 {
		seconds, cores := 60+job*7919%7000, 1<<(job*31%6)
		const line = "%d %d 5 %d %d -1 -1 %[4]d %d -1 1 %d 1 -1 1 -1 -1 -1\n"
		fmt.Fprintf(zipped, line, job+1, job*1500, seconds, cores, 2*seconds, 1+job%5)
	}
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	return log.Bytes()
}

func TestExamplesInTheDocs(t *testing.T) {
	epilogues := map[string]string{
		"sweeps":  sweepsEpilogue,
		"cluster": "grep 'Queue length' out/more-cores/index.html\n",
	}
	inputs := map[string][]byte{"log.swf.gz": logOfThreeWeeks(t)}
	for _, name := range []string{
		"papers", "cluster", "nightly", "sweeps", "model", "reports", "metrics", "schedulers", "policies", "nodes",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			commands, files := scriptOf(projectFile(t, "docs/"+name+".md"))
			if commands == "" {
				t.Fatal("the page has no examples")
			}
			runScript(t, commands+epilogues[name]+files, inputs, nil)
		})
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^  ([a-z]+) {2,}[A-Z]`).FindAllStringSubmatch(output(t, "--help"), -1)
	if len(commands) < 10 {
		t.Fatalf("the help lists only %v", commands)
	}
	for _, command := range commands {
		name := command[1]
		_, examples, _ := strings.Cut(output(t, name, "--help"), "Examples:\n")
		if name != "help" && name != "completion" && !strings.Contains(examples, "gridsweep "+name) {
			t.Errorf("%s --help shows no example", name)
		}
	}
}
