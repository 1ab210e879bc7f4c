package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/gridsweep/gridsweep/model/param"
)

func TestParetoFrontMatchesTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var points, want []Point
		for range random.IntN(20) {
			points = append(points, Point{X: float64(random.IntN(6)), Y: float64(random.IntN(6))})
		}
		for _, p := range points {
			beaten := slices.ContainsFunc(points, func(q Point) bool { return q != p && q.X <= p.X && q.Y >= p.Y })
			if !beaten {
				want = append(want, p)
			}
		}
		slices.SortFunc(want, func(a, b Point) int { return int(a.X - b.X) })
		if got := paretoFront(points, param.Lower, param.Higher); !slices.Equal(got, want) {
			t.Fatalf("the front of %v is %v, want %v", points, got, want)
		}
	}
}

func TestThinningKeepsEndsAndPeaks(t *testing.T) {
	points := make([]Point, 50_000)
	for i := range points {
		points[i].X = float64(i)
	}
	points[12_345].Y, points[40_001].Y = 9, -9
	kept := (&layout{}).thin(&scene{}, points, 100)
	for _, i := range []int{0, 12_345, 40_001, 49_999} {
		if !slices.Contains(kept, points[i]) {
			t.Errorf("point %d was dropped", i)
		}
	}
	if len(kept) > 100 || !slices.IsSortedFunc(kept, func(a, b Point) int { return int(a.X - b.X) }) {
		t.Errorf("kept %v", kept)
	}
}

func TestScalesHoldTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 5000 {
		s := scale{Axis: Axis{Log: i%2 == 0}}
		low := math.Pow(10, 24*random.Float64()-12)
		high := low * (1 + math.Pow(10, 14*random.Float64()-7))
		if i%4 == 1 {
			low, high = -high, -low
		}
		s.fit([]float64{low, high}, 3+i%5)
		distinct := slices.CompactFunc(slices.Clone(s.ticks), func(a, b tick) bool { return a.label == b.label })
		holds := s.min <= low && s.max >= high && (!s.Log || s.min > 0)
		if !holds || len(s.ticks) < 2 || len(s.ticks) > 14 || len(distinct) < len(s.ticks) {
			t.Fatalf("%g to %g gives %+v", low, high, s)
		}
	}
}

func TestNumbers(t *testing.T) {
	for v, want := range map[float64]string{0: "0", .1 + .2: "0.3", -12500: "−12,500", 3.2e6: "3.2M", 2e-7: "2e−07"} {
		if got := number(v, 6); got != want {
			t.Errorf("%g is written %q, want %q", v, got, want)
		}
	}
}

func randomJobs(n int) (jobs []*Job) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range n {
		start := float64(i/2) + .5
		jobs = append(jobs, &Job{Cores: 1 + random.IntN(4), Start: start, End: start + float64(1+random.IntN(9))})
	}
	return jobs
}

func TestStackedJobsNeverOverlapOrWasteARow(t *testing.T) {
	jobs := randomJobs(200)
	rows, cores := stackJobs(jobs, 0)
	peak := 0
	for _, now := range jobs {
		busy, wanted := map[int]bool{}, 0
		for i, j := range jobs {
			if j.Start > now.Start || j.End <= now.Start {
				continue
			}
			wanted += j.Cores
			for _, r := range rows[i] {
				for core := r.From; core < r.To; core++ {
					busy[core] = true
				}
			}
		}
		peak = max(peak, wanted)
		if len(busy) != wanted {
			t.Fatalf("at %g, jobs that need %d cores sit on %d", now.Start, wanted, len(busy))
		}
	}
	if cores != peak {
		t.Errorf("%d rows hold a peak of %d", cores, peak)
	}
}

func TestOccupancyConservesWork(t *testing.T) {
	for _, n := range []int{10, 5000} {
		jobs, want := randomJobs(n), 0.0
		for _, j := range jobs {
			want += float64(j.Cores) * (j.End - j.Start)
		}
		table := &ganttPanel{layout: &layout{}, to: float64(n/2 + 10), bins: 37}
		steps := table.occupancy(computing, jobs, func(j *Job) float64 { return float64(j.Cores) })
		got := 0.0
		for i := 1; i < len(steps); i++ {
			got += steps[i-1].y * (steps[i].x - steps[i-1].x)
		}
		if math.Abs(got-want) > 1e-6 || (len(table.notes) > 0) != (n == 5000) {
			t.Errorf("%d jobs: %g core-seconds, want %g; notes %q", n, got, want, table.notes)
		}
	}
}

func TestStacksGrowAwayFromZero(t *testing.T) {
	c := &Chart{Kind: Bar, Stacked: true, X: Axis{Categories: []string{"a"}}, Panels: []Panel{{Series: []Series{
		{Name: "p", Points: []Point{{Y: 2}}},
		{Name: "q", Points: []Point{{Y: -1}}},
		{Name: "r", Points: []Point{{Y: 3}}},
	}}}}
	l, _ := arrange(c, Palette{})
	var got []float64
	for _, layer := range l.scenes[0].layers {
		if bar := layer.shapes[0]; layer.form == bars {
			got = append(got, bar.base, bar.base+bar.at[0].y)
		}
	}
	if want := []float64{0, 2, 0, -1, 2, 5}; !slices.Equal(got, want) {
		t.Errorf("bars span %v, want %v", got, want)
	}
}

func TestAMoveIsNumberedOnEveryLinkThatItCrosses(t *testing.T) {
	branches := linkNodes([]Node{
		{Name: "root"}, {Name: "a", Parent: "root"}, {Name: "b", Parent: "root"}, {Name: "c", Parent: "b"},
	})
	route(branches, []Move{{Step: 1, From: "root", To: "b"}, {Step: 2, From: "a", To: "c"}})
	var got []string
	for _, b := range branches {
		got = append(got, stepList(b.down, true)+"/"+stepList(b.up, true))
	}
	if want := []string{"/", "/2", "1, 2/", "2/"}; !slices.Equal(got, want) {
		t.Errorf("links have %q, want %q", got, want)
	}
}

func TestAJobIsDrawnOnItsRecordedCores(t *testing.T) {
	jobs := []*Job{
		{Name: "split", Cores: 2, Allocation: []CoreRange{{11, 12}, {13, 14}}, Start: 0, End: 5},
		{Name: "lost", Cores: 1, Start: 1, End: 6},
		{Name: "later", Cores: 1, Allocation: []CoreRange{{10, 11}}, Start: 3, End: 4},
		{Name: "last", Cores: 1, Allocation: []CoreRange{{13, 14}}, Start: 7, End: 8},
	}
	rows, height := stackJobs(jobs, 10)
	if got, want := fmt.Sprint(rows, height), "[[{1 2} {3 4}] [{2 3}] [{0 1}] [{3 4}]] 4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJobsThatShareCoresAreStacked(t *testing.T) {
	for _, cores := range []int{1, 2} {
		all := []CoreRange{{0, cores}}
		rows, height := stackJobs([]*Job{
			{Cores: 1, Allocation: all, Start: 0, End: 4}, {Cores: 1, Allocation: all, Start: 1, End: 2},
			{Cores: 1, Allocation: all, Start: 1, End: 5}, {Cores: 1, Allocation: all, Start: 2, End: 3},
		}, 0)
		if got, want := fmt.Sprint(rows, height), "[[{0 1}] [{1 2}] [{2 3}] [{1 2}]] 3"; got != want {
			t.Errorf("on %d cores: got %s, want %s", cores, got, want)
		}
	}
}

func TestAnIntervalBelowALogAxisReachesItsFloor(t *testing.T) {
	points := []Point{{X: 1, Y: 10, Low: -5, High: 25}, {X: 2, Y: 1000}}
	panel := Panel{Series: []Series{{Points: points}}}
	l, _ := arrange(&Chart{Kind: Line, Y: Axis{Log: true}, Panels: []Panel{panel}}, Palette{})
	s := l.scenes[0]
	whiskers := s.layers[slices.IndexFunc(s.layers, func(l layer) bool { return l.form == rules })]
	if got, want := whiskers.shapes[0].at, []point{{1, s.y.min}, {1, 25}}; !slices.Equal(got, want) {
		t.Errorf("the whisker is %v, want %v", got, want)
	}
}

func TestASampleCoversEveryValueOfAnInnerAxis(t *testing.T) {
	const inner, oneIn = 10, 500
	var counts [inner]int
	for i := range 250_000 {
		if sampled(i, oneIn) {
			counts[i%inner]++
		}
	}
	if slices.Min(counts[:]) < 45 || slices.Max(counts[:]) > 55 {
		t.Errorf("the values are sampled %v times, want about 50 each", counts)
	}
}

func TestAHeatmapNumbersAllItsCellsOrNone(t *testing.T) {
	for columns, want := range map[int]string{3: "1", 30: ""} {
		c := &Chart{Kind: Heatmap, Panels: []Panel{{Cells: []Cell{{Value: 1}, {X: 1, Value: 0.0123}}}}}
		c.X.Categories, c.Y.Categories = make([]string, columns), []string{"y"}
		l, _ := arrange(c, Palette{})
		if got := l.scenes[0].layers[0].shapes[0].text; got != want {
			t.Errorf("of %d columns, the first reads %q, want %q", columns, got, want)
		}
	}
}

func TestALabelCoversNoOtherAndIsNearestItsOwnDot(t *testing.T) {
	random, placed := rand.New(rand.NewPCG(7, 8)), 0
	for range 100 {
		board := &labelBoard{room: vg.Point{X: 300, Y: 130}}
		for range maxLabels {
			board.dots = append(board.dots, vg.Point{X: vg.Length(random.IntN(300)), Y: vg.Length(random.IntN(130))})
		}
		for _, own := range board.dots {
			if _, found := board.place("a label", own); !found {
				continue
			}
			placed++
			box, others := board.labels[len(board.labels)-1], board.labels[:len(board.labels)-1]
			from := func(dot vg.Point) (least float64) { // to the line through the middle of the text
				least = math.Inf(1)
				for x := box.Min.X; x <= box.Max.X; x += .25 {
					least = min(least, math.Hypot(float64(x-dot.X), float64(box.Min.Y+fontSize/2.-dot.Y)))
				}
				return least
			}
			overlaps := func(r vg.Rectangle) bool {
				return max(r.Min.X, box.Min.X) < min(r.Max.X, box.Max.X) &&
					max(r.Min.Y, box.Min.Y) < min(r.Max.Y, box.Max.Y)
			}
			nearer := func(dot vg.Point) bool { return !areOneDot(dot, own) && from(dot) < from(own) }
			if slices.ContainsFunc(others, overlaps) || slices.ContainsFunc(board.dots, nearer) {
				t.Fatalf("the label of %v lies at %v, among %v", own, box, board)
			}
		}
	}
	if placed < 95*maxLabels {
		t.Errorf("only %d of %d labels found room", placed, 100*maxLabels)
	}
}

func TestAnEmptyPanelLeavesItsNeighbourItsHeight(t *testing.T) {
	full := Panel{Series: []Series{{Points: []Point{{Y: 1}}}}}
	beside, _ := arrange(&Chart{Kind: Line, Panels: []Panel{{}, full}}, Palette{})
	both, _ := arrange(&Chart{Kind: Line, Panels: []Panel{full, full}}, Palette{})
	if got, want := beside.rowHeight(1), both.rowHeight(1); got != want {
		t.Errorf("it is %v points tall, want %v", got, want)
	}
}
