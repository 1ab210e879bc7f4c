package frame

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// randomFrame has the axes a, b and c, with values whose order as numbers is not that of their codes.
func randomFrame(random *rand.Rand) *Frame {
	f := &Frame{Len: 1 + random.IntN(30)}
	f.Load = func(string) *Axis {
		axis, lowest := &Axis{Values: []string{"3", "1", "2"}}, -random.IntN(2)
		for range f.Len {
			axis.Codes = append(axis.Codes, int32(lowest+random.IntN(3-lowest)))
		}
		return axis
	}
	return f
}

// naiveCells groups by a, and by b spread within a.
func naiveCells(f *Frame) map[string][]int32 {
	cells := map[string][]int32{}
	for _, row := range f.All() {
		a, under := f.Axis("a").Value(row), []string{f.Axis("b").Value(row)}
		siblings := slices.DeleteFunc(f.All(), func(other int32) bool { return f.Axis("a").Value(other) != a })
		if held := f.Distinct(siblings, "b"); under[0] == "" && held != nil {
			under = held
		}
		for _, b := range under {
			cells[a+" "+b] = append(cells[a+" "+b], row)
		}
	}
	return cells
}

func TestGroupAgreesWithNaiveGrouping(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		f := randomFrame(random)
		g := f.Group(f.All(), []Key{{Axis: "a"}, {Axis: "b", Spread: true, Within: []string{"a"}}}, nil)
		got, want := map[string][]int32{}, naiveCells(f)
		var order []string
		for _, cell := range g.Cells() {
			from, to := g.Entries(cell)
			key := g.Value("a", cell) + " " + g.Value("b", cell)
			got[key] = g.Rows[from:to]
			order = append(order, key)
		}
		if !reflect.DeepEqual(got, want) || !slices.Equal(order, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("got %v in the order %q, want %v", got, order, want)
		}
	}
}

func TestSplittingAgreesWithCountingCombinations(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		f := randomFrame(random)
		combinations := func(axes []string) int {
			seen := map[string]bool{}
			for _, row := range f.All() {
				key := ""
				for _, axis := range axes {
					key += fmt.Sprint(f.Axis(axis).Code(row), " ")
				}
				seen[key] = true
			}
			return len(seen)
		}
		axes := []string{"a", "b", "c"}
		var want []string
		for i := 1; i < len(axes); i++ {
			if combinations(axes[:i+1]) > combinations(axes[:i]) {
				want = append(want, axes[i])
			}
		}
		if got := f.Splitting(f.All(), axes[:1], axes); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
