package chart

import (
	"fmt"
	"slices"
	"testing"
)

func pushedTree() Panel {
	return Panel{
		Nodes: []Node{{"root", "", "1"}, {"a", "root", "2"}, {"b", "a", "3"}, {"c", "a", "4"}},
		Moves: []Move{{1, "b", "a", "9 MIPS"}, {1, "c", "a", ""}, {2, "a", "root", "10 MIPS"}},
	}
}

func TestPushesAreDrawnStageByStage(t *testing.T) {
	var got []string
	for _, s := range pushStages(pushedTree()) {
		got = append(got, fmt.Sprint(s.title, s.nodes, len(s.next)))
	}
	want := []string{
		"At the start[{root  1} {a root 2} {b a 3} {c a 4}] 2",
		"After step 1: b, c into a[{root  1} {a root 9 MIPS}] 1",
		"After step 2: a into root[{root  10 MIPS}] 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyLeavesThatMoveToTheirMastersArePushes(t *testing.T) {
	for _, moves := range [][]Move{nil, {{1, "a", "root", ""}}, {{1, "a", "b", ""}}, {{1, "b", "root", ""}}} {
		if arePushes(Panel{Nodes: pushedTree().Nodes, Moves: moves}) {
			t.Errorf("%v count as pushes", moves)
		}
	}
}

func TestALargeTreeHasTheResultOfAPushOnItsMaster(t *testing.T) {
	panel := pushedTree()
	for leaf := range maxStagedNodes {
		panel.Nodes = append(panel.Nodes, Node{Name: fmt.Sprint("leaf", leaf), Parent: "root"})
	}
	l, err := arrange(&Chart{Kind: Tree, Panels: []Panel{panel}}, Palette{})
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, layer := range l.scenes[0].layers {
		texts = append(texts, layer.shapes[0].text)
	}
	if !slices.Contains(texts, "a → 9 MIPS") || !slices.Contains(texts, "← 2") {
		t.Errorf("the labels are %q", texts)
	}
}

func TestABarsMarkerIsAtItsFootWhateverItsHeight(t *testing.T) {
	l, err := arrange(&Chart{Kind: Bar, X: Axis{Categories: []string{"x"}}, Panels: []Panel{{Series: []Series{
		{Name: "short", Points: []Point{{Y: 40}}}, {Name: "tall", Points: []Point{{Y: 100}}},
	}}}}, Palette{})
	if err != nil {
		t.Fatal(err)
	}
	var heights []float64
	for _, layer := range l.scenes[0].layers {
		if foot, fits := l.scenes[0].foot(layer.shapes[0]); fits && layer.radius > 0 {
			heights = append(heights, foot.y)
		}
	}
	if len(heights) != 2 || heights[0] != heights[1] || heights[0] <= 0 || heights[0] > 5 {
		t.Errorf("the markers are at %v", heights)
	}
}
