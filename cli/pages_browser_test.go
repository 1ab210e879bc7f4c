package cli_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/internal/browser"
	"github.com/gridsweep/gridsweep/schedulers"
)

// A reader runs sweeps in a folder, and looks at their pages.
type reader struct {
	*testing.T
	*browser.Tab
	folder string
}

func TestReadingPagesInChromium(t *testing.T) {
	first := browser.Open(t)
	for _, step := range []struct {
		name string
		test func(*testing.T, reader)
	}{
		{"a point of a figure", testAPointOfThePapersFigure},
		{"a heatmap's digits", testAHeatmapsDigits},
		{"waits by user", testWaitsByUser},
		{"the tournament", testChoosingFromTheTournament},
		{"a ratio of means", testARatioOfMeansSaysSo},
		{"a check", testThePageOfACheck},
		{"a phone", testThePagesOfATwinAndOfPoliciesOnAPhone},
	} {
		t.Run(step.name, func(t *testing.T) { step.test(t, reader{t, first.Another(t), t.TempDir()}) })
	}
}

func (r reader) write(name, text string) string {
	path := filepath.Join(r.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
	return path
}

// open runs a command, whatever its exit status, and opens the page in a folder of its output.
func (r reader) open(folder string, args ...string) {
	var output bytes.Buffer
	out := filepath.Join(r.folder, "out")
	if cli.Run(r.Context(), append(args, "--out", out), &output, &output, schedulers.All()...) > 1 {
		r.Fatal(&output)
	}
	r.Visit(filepath.Join(out, folder, "index.html"))
	r.AwaitCharts()
}

func (r reader) text(selector string) string {
	return browser.Eval[string](r.Tab, `document.querySelector("`+selector+`").innerText`)
}

func (r reader) sees(selector string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if text := r.text(selector); !strings.Contains(text, part) {
			r.Errorf("%s lacks %q: %s", selector, part, text)
		}
	}
}

// rows returns the first line of each label and cell in an item's table.
func (r reader) rows(id string) [][]string {
	return browser.Eval[[][]string](r.Tab, `[...document.querySelectorAll("#`+id+` tbody tr")]
		.map(row => [...row.cells].map(cell => cell.innerText.split("\n")[0]))`)
}

func (r reader) file(folder, name string) [][]string {
	text, _ := os.ReadFile(filepath.Join(r.folder, "out", folder, "figures", name))
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 {
		r.Fatalf("%s has %q: %v", name, text, err)
	}
	return rows
}

func (r reader) number(text string) float64 {
	r.Helper()
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		r.Fatal(err)
	}
	return number
}

func testAPointOfThePapersFigure(_ *testing.T, r reader) {
	r.open("grouping", "papers", "grouping")
	const figure = "figure-15-cost-and-simtime-of-100-gridlets"
	r.Do(chromedp.Focus(chromedp.CSS("#"+figure+" .frame")), chromedp.KeyEvent(kb.ArrowRight+kb.ArrowDown))
	table := r.file("grouping", "table-1-100-gridlets-with-different-lengths.csv")
	isTime := func(heading string) bool { return strings.HasSuffix(heading, "SimTime (s)") }
	exact := table[1][slices.IndexFunc(table[0], isTime)]
	r.sees("#"+figure+" .panels > :last-child .tip", "Mean length (MI): 10", "SimTime (s)", exact)
}

func testAHeatmapsDigits(t *testing.T, r reader) {
	r.open("heat", "run", r.write("heat.yaml", `
set: {workload.kind: bag, platform.kind: random}
vary: {workload.jobs: [10, 20], scheduler.name: [mct, olb]}
report:
  - {chart: Heat, kind: heatmap, metric: makespan, x: workload.jobs, y: scheduler.name, digits: 4}
`))
	for _, picture := range []string{".plot", ".still"} {
		texts := browser.Eval[[]string](r.Tab, `[...document.querySelectorAll("`+picture+` text")]
			.map(e => e.textContent)`)
		for _, row := range r.file("heat", "heat.csv")[1:] {
			if want := fmt.Sprintf("%.4f", r.number(row[2])); !slices.Contains(texts, want) {
				t.Errorf("%s lacks %s: %q", picture, want, texts)
			}
		}
	}
}

func testWaitsByUser(t *testing.T, r reader) {
	const jobs, users = 1500, 460
	log := "; MaxProcs: 16\n"
	for i := range jobs {
		user := i % users
		if i%50 == 0 {
			user = -1
		}
		log += fmt.Sprintf("%d %d -1 %d %d -1 -1 -1 400 -1 1 %d -1 -1 -1 -1 -1 -1\n",
			i+1, 40*i, 10+i*i%290, 1<<(i%4), user)
	}
	r.write("log.swf", log)
	r.open("log", "run", r.write("log.yaml", "set: {workload.file: log.swf, platform.policy: fcfs}"))
	counted, last, names := 0.0, math.Inf(1), map[string]bool{}
	for _, row := range r.rows("waits-by-user") {
		if r.number(row[2]) > last {
			t.Errorf("%q comes after a wait of %v", row, last)
		}
		counted, last, names[row[0]] = counted+r.number(row[1]), r.number(row[2]), true
	}
	if counted != jobs || len(names) != users+1 || !names["(none)"] || names[""] {
		t.Errorf("%d rows hold %v jobs", len(names), counted)
	}
}

func testChoosingFromTheTournament(t *testing.T, r reader) {
	r.open("tournament", "run", "tournament")
	scenarios := browser.Eval[[]string](r.Tab, `[...document.querySelectorAll(".item")]
		.filter(item => / wins on .* The margin over /.test(item.innerText)).map(item => item.id)`)
	if len(scenarios) != 13 {
		t.Errorf("these have a winner and a margin: %q", scenarios)
	}
	rows := r.file("tournament", "fine-grained-bag.csv")[1:]
	slices.SortFunc(rows, func(a, b []string) int { return int(1e6 * (r.number(a[1]) - r.number(b[1]))) })
	margin := 100 * (1 - r.number(rows[0][1])/r.number(rows[1][1]))
	r.sees("#fine-grained-bag", "1000 tiny jobs", rows[0][0]+" wins",
		fmt.Sprintf("over %s is %.3g%%", rows[1][0], margin))
	r.sees("#mean-rank-and-total-time-against-mct", "Each ratio is the geometric mean")
}

func testARatioOfMeansSaysSo(_ *testing.T, r reader) {
	r.open("waits", "run", r.write("waits.yaml", `
set: {workload.kind: bag, platform.kind: random}
vary: {workload.jobs: [1, 200], scheduler.name: [mct, olb, round-robin]}
report:
  - {table: Waits, metric: mean_wait, rows: scheduler.name, over: workload.jobs, baseline: {scheduler.name: mct}}
`))
	r.sees("#waits", "ratio of the two plain means")
}

func testThePageOfACheck(t *testing.T, r reader) {
	sweep := func(overhead, jobs int) string {
		return r.write("night.yaml", fmt.Sprintf(`
set: {workload: {kind: bag, jobs: %d}, platform: {kind: random, resources: 2, max_cores: 1, overhead: %d}}
vary: {workload.mean_mi: {from: 1000, to: 120000, step: 1000}}
`, jobs, overhead))
	}
	before := time.Now().UTC().Format(time.DateOnly)
	r.open("_check", "check", sweep(0, 2), "--update")
	r.sees("header", "Results accepted", "120 runs accepted")

	r.open("_check", "check", sweep(1, 30))
	date := regexp.MustCompile(`\d{4}-\d\d-\d\d`).FindString(r.text("header"))
	if date < before || date > time.Now().UTC().Format(time.DateOnly) {
		t.Errorf("the page is dated %q", date)
	}
	changed := r.rows("night-changed-runs")
	for i := range 120 {
		isRun := func(row []string) bool {
			return strings.HasSuffix(row[0], fmt.Sprint("mean_mi=", 1000*(i+1))) &&
				strings.Contains(row[len(row)-1], "workload.jobs: 2 → 30")
		}
		if !slices.ContainsFunc(changed, isRun) {
			t.Fatalf("run %d is not among %q", i, changed)
		}
	}
	if largest := changed[0]; largest[3] != "from 0" || r.number(largest[4]) != 0 {
		t.Errorf("a run's largest change is %q", largest)
	}
	if largest := r.rows("night-what-changed")[0]; largest[2] != "from 0" || largest[4] != changed[119][5] {
		t.Errorf("the largest change is %q", largest)
	}

	r.open("_check", "check", sweep(1, 30), "--update")
	r.sees("header", "Results accepted")
	if accepted := r.rows("night-changed-runs"); len(accepted) != 120 {
		t.Errorf("%d changes are shown as accepted", len(accepted))
	}
}

func testThePagesOfATwinAndOfPoliciesOnAPhone(t *testing.T, r reader) {
	r.EmulatePhone()
	for name, smaller := range map[string][]string{
		"twin": nil, "queues": {"--set", "workload.jobs=500", "--set", "replications=2", "--name", "queues"},
	} {
		r.open(name, append([]string{"run", name}, smaller...)...)
		r.Await(`document.documentElement.scrollWidth <= 380`)
		complete := browser.Eval[[]bool](r.Tab, `[...document.querySelectorAll(".item:has(.chart)")].map(item =>
			[".plot svg text", ".data tbody td", "[href$='.csv']"].every(part => item.querySelector(part)))`)
		if len(complete) == 0 || slices.Contains(complete, false) {
			t.Errorf("whether each chart of %s is live and has its data: %v", name, complete)
		}
	}
	if errors := r.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
