package results_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gridsweep(t *testing.T, args ...string) string {
	t.Helper()
	var output bytes.Buffer
	if status := cli.Run(t.Context(), args, &output, &output, schedulers.All()...); status != 0 {
		t.Fatalf("%v ended with status %d:\n%s", args, status, &output)
	}
	return output.String()
}

// followPage runs the sweeps of docs/results.md, in a new working folder.
func followPage(t *testing.T) (path, page string) {
	path = filepath.Join(testenv.Root(t), "docs", "results.md")
	text, err := os.ReadFile(path)
	must(t, err)
	page = strings.ReplaceAll(string(text), "\r\n", "\n")
	t.Chdir(t.TempDir())
	for _, file := range regexp.MustCompile("(?s)```yaml (\\S+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		must(t, os.WriteFile(file[1], []byte(file[2]), 0o666))
		gridsweep(t, "run", file[1], "--no-report")
	}
	return path, page
}

func TestRecipesRun(t *testing.T) {
	python := testenv.Python(t, "duckdb", "pandas", "pyarrow")
	script := filepath.Join(testenv.Root(t), "runner", "results", "testdata", "recipes.py")
	path, _ := followPage(t)
	if output, err := exec.CommandContext(t.Context(), python, script, path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestPageExportsAndNamesEveryColumn(t *testing.T) {
	_, page := followPage(t)
	for _, command := range regexp.MustCompile("(?m)^gridsweep (export .*)$").FindAllStringSubmatch(page, -1) {
		gridsweep(t, strings.Fields(command[1])...)
	}
	library, err := scenario.New(schedulers.All())
	must(t, err)
	var declared []string
	for _, p := range library.Catalog().Params {
		declared = append(declared, param.Column(p.Key))
	}
	for _, m := range library.Catalog().Metrics {
		declared = append(declared, m.Name)
	}
	for _, m := range metrics.JobDeclarations(nil) {
		declared = append(declared, m.Name)
	}
	for _, table := range []string{"runs", "jobs", "lost_attempts", "details", "timings", "checks"} {
		_, section, _ := strings.Cut(page, "### "+table+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		var documented []string
		for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)`").FindAllStringSubmatch(section, -1) {
			documented = append(documented, row[1])
		}
		header, _, _ := strings.Cut(gridsweep(t, "export", "out/small", "--table", table), "\n")
		columns := strings.Split(header, ",")
		if len(documented) == 0 || !slices.Equal(columns[:min(len(columns), len(documented))], documented) {
			t.Fatalf("%s has the columns %v, and the page lists %v", table, columns, documented)
		}
		for _, column := range columns[len(documented):] {
			if !slices.Contains(declared, column) {
				t.Errorf("%s.%s is neither on the page nor declared", table, column)
			}
		}
	}
}
