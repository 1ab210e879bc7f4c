package chart

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/param"
)

var kinds = []Kind{Line, Bar, Box, Steps, Heatmap, Scatter, Gantt, Tree}

// filled returns a chart with n of everything, whatever its kind reads.
func filled(kind Kind, n int, value func() float64) *Chart {
	c := &Chart{Kind: kind, X: Axis{Label: "x", Better: param.Lower}, Y: Axis{Label: "y", Better: param.Lower}}
	panel := Panel{Series: []Series{{Name: "a"}, {Name: "b"}}, Marks: []Mark{{"mark", value(), n%2 == 0}}}
	panel.Schedule = &Schedule{Lanes: []Lane{{"one", 4}, {"two", 0}}}
	side := int(math.Sqrt(float64(n))) + 1
	for i := range n {
		series := &panel.Series[i%2]
		x := value()
		name := fmt.Sprint(i)
		switch kind {
		case Bar, Box:
			x = float64(i)
			c.X.Categories = append(c.X.Categories, name)
			series.Boxes = append(series.Boxes, Quartiles{i, value(), value(), value(), value(), value()})
		case Heatmap:
			panel.Cells = append(panel.Cells, Cell{i % side, i / side, value()})
			if i < side {
				c.X.Categories = append(c.X.Categories, name)
				c.Y.Categories = append(c.Y.Categories, name)
			}
		case Gantt:
			job := Job{Name: name, Lane: i%3 - 1, Cores: i % 5, Ending: Ending(i % 13 / 3)}
			job.Allocation = []CoreRange{{i % 6, i%6 + i%4}}
			for _, t := range []*float64{&job.Submit, &job.Dispatch, &job.Arrival, &job.Start, &job.End, &job.Finish} {
				*t = value()
			}
			panel.Schedule.Jobs = append(panel.Schedule.Jobs, job)
		case Tree:
			panel.Nodes = append(panel.Nodes, Node{Name: name, Parent: fmt.Sprint(i/2 - 1)})
			panel.Moves = append(panel.Moves, Move{Step: i, From: name, To: fmt.Sprint(i / 3)})
		}
		series.Points = append(series.Points, Point{X: x, Y: value(), Low: value(), High: value()})
	}
	c.Panels = []Panel{panel}
	return c
}

func mustDraw(t testing.TB, c *Chart) *Drawing {
	t.Helper()
	f, err := Draw(c, Palette{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// texts parses an SVG strictly, and returns what is written in it.
func texts(t *testing.T, svg []byte) (all []string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestAnyValuesGiveAWellFormedFigure(t *testing.T) {
	pool := []float64{0, 1, -1, 1 + 1e-15, 1e-320, 1e-100, 1e100, -1e149, 1e308, 0.1, 7, 1e9}
	pool = append(pool, math.NaN(), math.Inf(1), math.Inf(-1))
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		variety := 1 + random.IntN(5)
		c := filled(kinds[seed%8], random.IntN(9), func() float64 { return pool[random.IntN(variety)] })
		c.X.Log = random.IntN(2) == 0
		c.Y.Log = random.IntN(2) == 0
		c.Scale.Log = random.IntN(2) == 0
		c.Stacked = random.IntN(2) == 0
		f, err := Draw(c, Palette{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		texts(t, f.SVG)
		if !json.Valid(f.Live) || bytes.Contains(f.SVG, []byte("NaN")) || bytes.Contains(f.SVG, []byte("Inf")) {
			t.Errorf("seed %d: a %s chart has a coordinate that is no number", seed, c.Kind)
		}
	}
}

func TestLargeDataIsAggregatedAndSaysSo(t *testing.T) {
	for _, kind := range kinds {
		f := mustDraw(t, filled(kind, 30_000, rand.New(rand.NewPCG(1, 1)).Float64))
		if size := len(f.SVG) + len(f.Live); size > 1<<20 || len(f.Notes) == 0 {
			t.Errorf("%s: %d bytes on the page, with the notes %q", kind, size, f.Notes)
		}
	}
}

func TestFiguresRepeatAndLeaveTheChartAlone(t *testing.T) {
	for _, kind := range kinds {
		c := filled(kind, 30, rand.New(rand.NewPCG(1, 1)).Float64)
		first, second := mustDraw(t, c), mustDraw(t, c)
		sameStills := bytes.Equal(first.SVG, second.SVG) && bytes.Equal(first.PDF, second.PDF)
		if !sameStills || !bytes.Equal(first.Live, second.Live) {
			t.Errorf("%s differs when drawn again", kind)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	names := []string{"</script>", "__f__1+1__f__", `50% & $x_1$ (a\b)`, "Планировщик αβ", "調😀"}
	c := &Chart{Kind: Line, Panels: []Panel{{}}}
	for _, name := range names {
		c.Panels[0].Series = append(c.Panels[0].Series, Series{Name: name, Points: []Point{{X: 1, Y: 1}}})
	}
	f := mustDraw(t, c)
	if bytes.Contains(f.Live, []byte("</")) {
		t.Error("the JSON can close its script element")
	}
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "pdftotext"), "-", "-")
	command.Stdin = bytes.NewReader(f.PDF)
	printed, err := command.CombinedOutput()
	if err != nil || bytes.Contains(printed, []byte("Error")) || len(f.PDF) > 30_000 {
		t.Fatalf("a PDF of %d bytes: %v: %s", len(f.PDF), err, printed)
	}
	for _, name := range names {
		if !slices.Contains(texts(t, f.SVG), name) {
			t.Errorf("the SVG lacks %q", name)
		}
		if want := strings.Replace(name, "調😀", "[U+8ABF][U+1F600]", 1); !bytes.Contains(printed, []byte(want)) {
			t.Errorf("the PDF lacks %q: %s", want, printed)
		}
	}
}

func TestASeriesKeepsItsLookAcrossCharts(t *testing.T) {
	palette := Palette{}
	swatches := func(names ...string) map[string]string {
		c := &Chart{Kind: Line, Legend: "Scheduler", Panels: []Panel{{}}}
		for _, name := range names {
			c.Panels[0].Series = append(c.Panels[0].Series, Series{Name: name, Points: []Point{{X: 1, Y: 1}}})
		}
		l, err := arrange(c, palette)
		if err != nil {
			t.Fatal(err)
		}
		looks := map[string]string{}
		for _, key := range l.keys() {
			looks[key.name] = fmt.Sprint(key.line.style)
		}
		return looks
	}
	first, second := swatches("met", "mct"), swatches("mct", "olb")
	if first["mct"] != second["mct"] || second["olb"] == first["met"] || second["olb"] == first["mct"] {
		t.Error("mct changed its look, or olb took another's")
	}
}

func TestEachKindIsItsOwnSeriesInECharts(t *testing.T) {
	for kind, want := range map[Kind]string{
		Line: "line", Steps: "line", Bar: "bar", Box: "boxplot",
		Scatter: "scatter", Heatmap: "heatmap", Gantt: "custom",
	} {
		var live struct {
			Panels []struct{ Option struct{ Series []liveSeries } }
		}
		drawn := mustDraw(t, filled(kind, 12, rand.New(rand.NewPCG(1, 1)).Float64))
		if err := json.Unmarshal(drawn.Live, &live); err != nil {
			t.Fatal(err)
		}
		tipped := slices.DeleteFunc(live.Panels[0].Option.Series, func(s liveSeries) bool { return s.Silent })
		if len(tipped) == 0 || tipped[0].Type != want {
			t.Errorf("a %s chart has the series %+v, want %s", kind, tipped, want)
		}
	}
}

func TestLiveChartsKeepTheFractionsOfUnixTimes(t *testing.T) {
	const start, end = 1_700_000_000.1, 1_700_000_000.3
	schedule := &Schedule{Lanes: []Lane{{"one", 1}}, Jobs: []Job{
		{Cores: 1, Submit: start, Dispatch: start, Arrival: start, Start: start, End: end, Finish: end},
	}}
	live := mustDraw(t, &Chart{Kind: Gantt, Panels: []Panel{{Schedule: schedule}}}).Live
	if !bytes.Contains(live, []byte(`"rest":[1700000000.3,`)) {
		t.Errorf("no box ends at %f: %s", end, live)
	}
}

func TestHuesGiveWayOnlyWithinAChart(t *testing.T) {
	palette := Palette{}
	series := []Series{{Name: "a", Hue: 4}, {Name: "b", Hue: 14}, {Name: "c", Hue: 1}, {Name: "d"}}
	palette.admit("", series)
	var got []string
	for _, s := range series {
		got = append(got, colours[palette.look("", s).colour])
	}
	if want := []string{vermilion, orange, blue, green}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestManyVariantsOfOneSchedulerDifferInColour(t *testing.T) {
	palette := Palette{}
	var series []Series
	for i := range 12 {
		series = append(series, Series{Name: fmt.Sprint(i), Hue: 1})
	}
	palette.admit("", series)
	for i, s := range series {
		if got := palette.look("", s).colour; got != i%len(colours) {
			t.Errorf("series %d has the colour %d", i, got)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, kind := range kinds {
		for _, n := range []int{40, 1_000_000} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				c := filled(kind, n, rand.New(rand.NewPCG(1, 1)).Float64)
				for b.Loop() {
					mustDraw(b, c)
				}
			})
		}
	}
}
