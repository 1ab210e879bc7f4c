package page

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridsweep/gridsweep/internal/browser"
	"github.com/gridsweep/gridsweep/report/chart"
)

const visibleStills = `[...document.querySelectorAll(".still svg")]
	.filter(s => s.getBoundingClientRect().height > 20 && s.querySelector("text")).length`

// writeAndMove also shows that a folder works away from where it was made.
func writeAndMove(t *testing.T, p *Page) string {
	t.Helper()
	made, moved := filepath.Join(t.TempDir(), "made"), filepath.Join(t.TempDir(), "moved #1")
	if _, err := Write(made, p); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(made, moved); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(moved, Name)
}

// centre scrolls to the first element that an expression finds, and returns its middle.
func centre(tab *browser.Tab, expression string) (x, y float64) {
	at := browser.Eval[[2]float64](tab, `{const e = `+expression+`; e.scrollIntoView({block: "center"});
		const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2]}`)
	return at[0], at[1]
}

func expect[T comparable](t *testing.T, tab *browser.Tab, expression string, want T) {
	t.Helper()
	if got := browser.Eval[T](tab, expression); got != want {
		t.Errorf("%s is %v, want %v", expression, got, want)
	}
}

// The tests share one Chromium, which is slow to start. Each has a tab of its own.
func TestInChromium(t *testing.T) {
	first := browser.Open(t)
	try := func(name string, test func(*testing.T, *browser.Tab)) {
		t.Run(name, func(t *testing.T) { test(t, first.Another(t)) })
	}
	try("every kind of chart", drawsEveryKindOfChart)
	try("a heatmap of many rows", aHeatmapOfManyRowsFillsItsPanel)
	try("no script", pagesNeedNoScript)
	try("beside Firefox", firefoxDrawsTheSame)
	try("reading charts", chartsCanBeRead)
	try("row labels", rowLabelsStayBesideTheValues)
	try("links", eachLinkReachesItsOwnItem)
}

func drawsEveryKindOfChart(t *testing.T, tab *browser.Tab) {
	charts := len(everyChart(awkward))
	path := writeAndMove(t, gallery(awkward))
	tab.Visit(path)
	if drawn := tab.AwaitCharts(); drawn != charts {
		t.Fatalf("%d charts, want %d", drawn, charts)
	}
	expect(t, tab, `[...document.querySelectorAll(".plot")]
		.every(p => p.querySelector("svg text") && !p.innerHTML.includes("NaN"))`, true)
	expect(t, tab, visibleStills, 0)

	t.Run("text stays text", func(t *testing.T) {
		expect(t, tab, `document.title`, awkward[0])
		expect(t, tab, `document.querySelector("#line .query code").textContent`, "FROM 'runs.parquet' -- "+awkward[0])
		expect(t, tab, `document.querySelectorAll("#line .legend text")[1].textContent`, awkward[1])
		expect(t, tab, `[...document.querySelectorAll("#heatmap .plot text")]
			.map(e => e.textContent).includes("50% & $x_1$ {a} #1 \\input{x} ~^")`, true)
		for _, id := range []string{"line", "bar", "box", "scatter", "steps"} {
			expectAll(t, press(tab, id, kb.Home), awkward[0])
		}
		expectAll(t, press(tab, "gantt", kb.Home+kb.ArrowDown), awkward[0])
		expect(t, tab, `Boolean(window.broken || document.querySelector("img, a[href^=javascript]"))`, false)
	})
	t.Run("dark mode, phone and print", func(t *testing.T) {
		tab.Emulate("screen", "dark")
		for _, picture := range []string{".still", ".plot"} {
			expect(t, tab, `[...document.querySelectorAll("#line `+picture+` text")]
				.some(e => getComputedStyle(e).fill === getComputedStyle(document.body).color)`, true)
		}
		tab.Do(chromedp.EmulateViewport(380, 800))
		tab.Await(`document.documentElement.scrollWidth <= 380 &&
			document.querySelector("#line .plot svg").clientWidth < 380`)
		tab.Emulate("print", "dark")
		expect(t, tab, visibleStills, charts)
	})

	if errors := tab.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
	var want []string
	wantCopies := []string{Scripts + "/echarts.min.js"}
	if _, embedded := echarts(); embedded == nil {
		want, wantCopies = []string{echartsAddress}, nil
	}
	if copies, _ := fs.Glob(os.DirFS(filepath.Dir(path)), "*/*.js"); !slices.Equal(copies, wantCopies) {
		t.Errorf("the folder has the scripts %q, want %q", copies, wantCopies)
	}
	if got := tab.Outside(); !slices.Equal(got, want) {
		t.Errorf("the page asked for %q, want %q", got, want)
	}
}

func aHeatmapOfManyRowsFillsItsPanel(t *testing.T, tab *browser.Tab) {
	c := &chart.Chart{Kind: chart.Heatmap, Panels: []chart.Panel{{Cells: []chart.Cell{{Value: 1}}}}}
	c.X.Categories, c.Y.Categories = []string{"x"}, numbered("%d", 250)
	tab.Visit(writeAndMove(t, &Page{Items: []Item{{Title: "Tall", Chart: c}}}))
	tab.AwaitCharts()
	expect(t, tab, `echarts.getInstanceByDom(document.querySelector(".plot"))
		.convertToPixel({yAxisIndex: 0}, 0) < 30`, true)
}

func pagesNeedNoScript(t *testing.T, tab *browser.Tab) {
	charts := len(everyChart(schedulers))
	path := writeAndMove(t, gallery(schedulers))
	// Neither a linked nor an embedded ECharts can load now.
	tab.GoOffline()
	_ = os.Remove(filepath.Join(filepath.Dir(path), Scripts, "echarts.min.js"))
	tab.Visit(path)
	expect(t, tab, visibleStills, charts)

	tab.DisableScripts()
	tab.Visit(path)
	expect(t, tab, visibleStills, charts)
	const cell = `document.querySelector("#paper td.differs").innerText.replace(/\s/g, "")`
	expect(t, tab, cell, "9≠a(8)")
	tab.Do(chromedp.Focus(chromedp.CSS("#paper input")), chromedp.KeyEvent(kb.ArrowRight))
	expect(t, tab, cell, "8≠a")
	tab.Do(chromedp.KeyEvent(kb.ArrowRight))
	expect(t, tab, cell, "+1≠a")
}

func firefoxDrawsTheSame(t *testing.T, tab *browser.Tab) {
	if _, embedded := echarts(); embedded == nil {
		t.Skip("needs -tags echarts")
	}
	const sizes = `[...document.querySelectorAll(".chart .live")].map(live => [
		live.offsetHeight, live.querySelectorAll(".plot path, .plot polygon, .plot polyline").length])`
	path := writeAndMove(t, gallery(schedulers))
	got := browser.EvalInFirefox[[][2]int](t, filepath.Dir(path), sizes)
	tab.Visit(path)
	tab.AwaitCharts()
	want := browser.Eval[[][2]int](tab, sizes)
	// A legend may wrap at another word.
	alike := func(a, b [2]int) bool { return max(a[0]-b[0], b[0]-a[0]) < 30 && a[1] == b[1] }
	if len(got) == 0 || !slices.EqualFunc(got, want, alike) {
		t.Errorf("the charts' heights and numbers of shapes are %v, and %v in Chromium", got, want)
	}
}
