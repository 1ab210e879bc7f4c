package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// randomItem deals the axes of everyForm to the roles of a random kind of item. Many are not valid.
func randomItem(random *rand.Rand, title int) string {
	one := func(options ...string) string { return options[random.IntN(len(options))] }
	form := strings.Split(one("table;;rows columns", "table;;rows columns",
		"chart;;x series panels", "chart;kind: box,;x series", "chart;kind: ecdf,;series panels",
		"chart;kind: heatmap,;x y", "chart;kind: profile,;series", "chart;stack: true,;x series",
		"claim;less: {order: [steady, tuned]}, than: {scheduler.name: a},;",
		"claim;less: {scheduler.knob: 1}, than: 7,;"), ";")
	axes := []string{"order", "scheduler.knob", "workload.jobs"}
	text := form[1] + " metric: " + one("score", "[score, makespan]")
	if random.IntN(4) == 0 {
		axes = append(axes, "resource")
		text = form[1] + " scope: resource, metric: jobs"
	}
	random.Shuffle(len(axes), func(i, j int) { axes[i], axes[j] = axes[j], axes[i] })
	roles := append(strings.Fields(form[2]), "each", "over", "none")
	dealt := map[string][]string{}
	for _, axis := range axes {
		role := one(roles...)
		dealt[role] = append(dealt[role], axis)
	}
	for _, role := range roles[:len(roles)-1] {
		if dealt[role] != nil {
			text += fmt.Sprintf(", %s: [%s]", role, strings.Join(dealt[role], ", "))
		}
	}
	text += one("", "", ", where: {workload.jobs: 8}", ", where: {scheduler.knob: 2}",
		", where: {order: [tuned, crashing, negative]}")
	text += one("", "", ", omit: {order: steady}", ", omit: {workload.jobs: 3, metric: score}")
	text += one("", "", ", baseline: {order: steady}", ", baseline: {scheduler.knob: 1}",
		", baseline: {workload.jobs: 5}")
	text += one("", "", ", show: [value, rank]", ", show: gain", ", statistic: [median, sd]")
	return fmt.Sprintf("  - {%s: item %d, %s}\n", form[0], title, text)
}

func TestAnyItemThatPassesItsCheckIsDrawnAndAgreesWithDuckDB(t *testing.T) {
	const items = 25
	python := testenv.Python(t, "duckdb")
	library := newLibrary(t)
	random := rand.New(rand.NewPCG(1, 1))
	grid, _, _ := strings.Cut(everyForm, "report:")
	var accepted []string
	for len(accepted) < items {
		item := randomItem(random, len(accepted))
		files := fstest.MapFS{"s.yaml": {Data: []byte(grid + "report:\n" + item)}}
		if s, err := sweep.LoadFS(files, "s.yaml", library, sweep.Options{}); err == nil && spec.Check(s) == nil {
			accepted = append(accepted, item)
		}
	}
	tr := run(t, grid+"report:\n"+strings.Join(accepted, ""))
	_, err := page.Render(tr.page)
	must(t, err)
	for i, answer := range answers(t, python, tr) {
		t.Run(accepted[i], func(t *testing.T) {
			answer.T = t
			answer.check()
		})
	}
}
