package page

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridsweep/gridsweep/internal/browser"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
)

// press types keys in an item's chart, and returns what a screen reader then says.
func press(tab *browser.Tab, id, keys string) string {
	tab.Do(chromedp.Focus(chromedp.CSS("#"+id+" .frame")), chromedp.KeyEvent(keys))
	return browser.Eval[string](tab, `document.querySelector("#`+id+` [role=status]").textContent`)
}

// eachPlot is an expression that maps the ECharts instances of an item.
func eachPlot(id, function string) string {
	return `[...document.querySelectorAll("#` + id + ` .plot")]
		.map(e => echarts.getInstanceByDom(e)).map(` + function + `)`
}

// zoomOf is an expression for the share of its x axis that each panel of an item shows, in whole percent.
func zoomOf(id string) string {
	return eachPlot(id, `p => (z => Math.round(z.end - z.start))(p.getOption().dataZoom[0])`) + ".join()"
}

func chartsToRead() *Page {
	x, y := chart.Axis{Label: "Jobs", Better: param.Lower}, chart.Axis{Label: "Makespan (s)", Better: param.Lower}
	line := func(name string, ys ...float64) chart.Series {
		series := chart.Series{Name: name}
		for i, y := range ys {
			series.Points = append(series.Points, chart.Point{X: float64(i), Y: y})
		}
		return series
	}
	exact := []chart.Series{line("a", 1, 1234.56789012345, 3), line("b", 4, 5, 6)}
	exact[1].FullName = "size = b"
	exact[1].Points[1].Low, exact[1].Points[1].High = 4.5, 5.5
	multiples := []chart.Panel{
		{Title: "left", Series: []chart.Series{line("small", 1, 2, 3), line("large", 900, 950, 1000)}},
		{Title: "right", Series: []chart.Series{line("small", 10, 20, 30), line("large", 500, 600, 700)}},
	}
	tied := []chart.Series{{Points: []chart.Point{
		{X: 1, Y: 9, Label: "quick"}, {X: 5, Y: 5, Label: "one"},
		{X: 5, Y: 5, Label: "other"}, {X: 9, Y: 9, Label: "poor"},
	}}}
	sizes := chart.Axis{Label: "Size", Categories: []string{"s", "m", "l"}}
	one := func(kind chart.Kind, x chart.Axis, series ...chart.Series) *chart.Chart {
		return &chart.Chart{Kind: kind, X: x, Y: y, Panels: []chart.Panel{{Series: series}}}
	}
	return &Page{Items: []Item{
		{Title: "Line", Chart: one(chart.Line, x, exact...)},
		{Title: "Bar", Chart: one(chart.Bar, sizes, exact...)},
		{Title: "Multiples", Chart: &chart.Chart{Kind: chart.Line, X: x, Y: y, Panels: multiples}},
		{Title: "Tied", Chart: one(chart.Scatter, x, tied...)},
		{Title: "Gap", Chart: one(chart.Line, x, line("only", 1, math.NaN(), .25))},
		{Title: "Steps", Chart: one(chart.Steps, x, line("only", .25, 1))},
		{Title: "Log", Chart: one(chart.Line, chart.Axis{Label: "x", Log: true}, chart.Series{
			Points: []chart.Point{{X: .004, Y: 1}, {X: 37, Y: 2}, {X: 8000, Y: 3}},
		})},
		{Title: "Names", Chart: one(chart.Bar, chart.Axis{Categories: numbered(strings.Repeat("W", 30)+"%d", 9)},
			line("", 1, 2, 3, 4, 5, 6, 7, 8, 9))},
		{Title: "Long", Chart: one(chart.Line, x, curves([]string{"long"}, 700)...)},
	}}
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func chartsCanBeRead(t *testing.T, tab *browser.Tab) {
	var path string
	// Each subtest gets a new page with the charts that it names. They share the tab, which ends them all if it fails.
	try := func(name, ids string, steps func(t *testing.T)) {
		p := chartsToRead()
		p.Items = slices.DeleteFunc(p.Items, func(it Item) bool {
			return !slices.Contains(strings.Fields(ids), slug(it.Title))
		})
		path = writeAndMove(t, p)
		tab.Visit(path)
		tab.AwaitCharts()
		t.Run(name, steps)
	}
	tip := func(id string) string {
		element := `document.querySelector("#` + id + ` .tip")`
		tab.Await(element + "?.innerText")
		return browser.Eval[string](tab, element+".innerText")
	}
	plot := func(id string) string { return `document.querySelector("#` + id + ` .plot")` }
	file := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), Downloads, name))
		return string(text)
	}

	try("a tip has the exact value and the names", "line bar long", func(t *testing.T) {
		for _, id := range []string{"line", "long"} {
			x, y := centre(tab, plot(id))
			tab.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
			expectAll(t, tip(id), "Jobs: ", "Makespan (s)")
		}
		expectAll(t, press(tab, "line", kb.ArrowRight+kb.ArrowRight), "a; Jobs: 1; Makespan (s): 1234.56789012345")
		expectAll(t, tip("line"), "Jobs: 1", "1234.56789012345", "size = b", "5 (4.5 to 5.5)")
		expectAll(t, press(tab, "bar", kb.End+kb.ArrowLeft), "a; ", "Size: m", "Makespan (s): 1234.56789012345")
		expectAll(t, press(tab, "bar", kb.ArrowDown), "size = b; ", "Size: m", "5 (4.5 to 5.5)")
		expect(t, tab, `[...document.querySelectorAll("#line .legend text")].map(e => e.textContent).join()`, "a,b")
	})
	try("a tip names a series once, after a gap or on a step", "gap steps", func(t *testing.T) {
		for id, keys := range map[string]string{"gap": kb.End, "steps": kb.Home} {
			press(tab, id, keys)
			if said := tip(id); strings.Count(said, "only") != 1 || !strings.Contains(said, "0.25") {
				t.Errorf("the tip of %s is %q", id, said)
			}
		}
	})
	try("a log axis keeps ticks when it is zoomed", "log", func(t *testing.T) {
		press(tab, "log", kb.Home+kb.ArrowRight)
		for range 8 {
			press(tab, "log", "+")
			ticks := browser.Eval[[]string](tab, `[...document.querySelectorAll("#log .plot text[text-anchor=middle]")]
				.map(e => e.textContent).filter(text => /^[\d.,]+$/.test(text))`)
			if len(ticks) < 2 {
				t.Errorf("the ticks are %q", ticks)
			}
		}
	})
	try("the data is a table and a file", "line long", func(t *testing.T) {
		tab.Do(chromedp.Click(chromedp.CSS("#line .data summary")))
		expectAll(t, browser.Eval[string](tab, `document.querySelector("#line .data").innerText`), "234.56789012345")
		const want = "Series,Jobs,Makespan (s),Makespan (s) / low,Makespan (s) / high\n" +
			"a,0,1,,\na,1,1234.56789012345,,\na,2,3,,\nb,0,4,,\nb,1,5,4.5,5.5\nb,2,6,,\n"
		if got := file("line.csv"); got != want {
			t.Errorf("the file is %q", got)
		}
		if rows := strings.Count(file("long.csv"), "\n") - 1; rows != 700 {
			t.Errorf("a thinned line has %d rows", rows)
		}
	})
	try("panels share their y axis when a series is hidden", "multiples", func(t *testing.T) {
		tops := eachPlot("multiples", `p => Math.round(p.getOption().yAxis[0].max)`) + ".join()"
		expect(t, tab, tops, "1000,1000")
		tab.Do(chromedp.MouseClickXY(centre(tab, `document.querySelectorAll("#multiples .legend text")[1]`)))
		tab.Await(tops + ` === "31,31"`)
		expect(t, tab, `document.querySelectorAll("#multiples .plot [stroke='#E69F00']").length`, 0)
		expectAll(t, press(tab, "multiples", kb.Home+kb.ArrowDown), "large is hidden")
		expectAll(t, press(tab, "multiples", kb.Enter), "left; large", "900")
		expect(t, tab, tops, "1000,1000")
		expect(t, tab, `document.querySelectorAll("#multiples .plot [stroke='#E69F00']").length > 1`, true)
	})
	try("pointing at a name fades the other series", "line", func(*testing.T) {
		x, y := centre(tab, `document.querySelector("#line .legend text")`)
		tab.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
		const faded = `[...document.querySelectorAll("#line .plot path[fill=none][stroke-opacity]")]`
		tab.Await(`[...new Set(` + faded + `.map(line => line.getAttribute("stroke")))].join() === "#E69F00"`)
	})
	try("a whisker stays on its bar", "bar", func(t *testing.T) {
		const middle = `(r => r.x + r.width / 2)(
			document.querySelectorAll("#bar .plot %s")[%d].getBoundingClientRect())`
		apart := fmt.Sprintf("Math.abs("+middle+" - "+middle+") < 1", "path[stroke='#1F2933']", 0,
			"path[fill='#E69F00']", 1)
		expect(t, tab, apart, true)
		press(tab, "bar", kb.Enter)
		expect(t, tab, apart, true)
	})
	try("keys and dragging zoom all the panels", "multiples", func(t *testing.T) {
		press(tab, "multiples", kb.End+"++")
		expect(t, tab, zoomOf("multiples"), "25,25")
		expectAll(t, press(tab, "multiples", kb.Home), "Jobs: 0")
		press(tab, "multiples", "0")
		expect(t, tab, zoomOf("multiples"), "100,100")
		x, y := centre(tab, plot("multiples"))
		tab.Do(chromedp.DragAndDropXY(x, y, x+100, y))
		tab.Await(`/^([23]\d),\1$/.test(` + zoomOf("multiples") + ")")
		tab.Do(chromedp.Click(chromedp.CSS("#multiples .unzoom")))
		expect(t, tab, zoomOf("multiples"), "100,100")
	})
	try("tied points are both on the front", "tied", func(t *testing.T) {
		expectAll(t, file("tied.csv"), "quick,1,9,yes\none,5,5,yes\nother,5,5,yes\npoor,9,9,no\n")
		expectAll(t, press(tab, "tied", kb.Home+kb.ArrowRight), "one; ", "Tied with other")
		labels := browser.Eval[[]string](tab, `[...document.querySelectorAll("#tied .plot text")]
			.map(e => e.textContent)`)
		if !slices.Contains(labels, "one and other") {
			t.Errorf("the chart reads %q", labels)
		}
	})
	tab.EmulatePhone()
	try("long names leave room for their bars", "names", func(t *testing.T) {
		expect(t, tab, `[...document.querySelectorAll("#names .plot [fill='#0072B2']")]
			.at(-1).getBBox().width > 120`, true)
	})
	try("fingers read, scroll and zoom", "line bar tied", func(t *testing.T) {
		x, y := centre(tab, plot("bar"))
		top := browser.Eval[float64](tab, "scrollY")
		tab.Touch(browser.Stroke{X: x, Y: y, Down: -120})
		tab.Await(fmt.Sprint("scrollY > ", top+60))
		tab.Visit(path)
		tab.AwaitCharts()
		x, y = centre(tab, plot("line"))
		tab.Do(chromedp.TapXY(x, y))
		expectAll(t, tip("line"), "1234.56789012345")
		tab.Touch(browser.Stroke{X: x - 20, Y: y, Right: -80}, browser.Stroke{X: x + 20, Y: y, Right: 80})
		tab.Await(zoomOf("line") + " < 80")
		expect(t, tab, "visualViewport.scale", 1.0)
		tab.Do(chromedp.TapXY(centre(tab, `document.querySelector("#line .unzoom")`)))
		tab.Await(zoomOf("line") + " == 100")
	})
	if errors := tab.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
