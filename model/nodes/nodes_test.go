package nodes

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomMachine(r *rand.Rand) *Machine {
	var all []Node
	for range 1 + r.IntN(6) {
		node := Node{Amount: Amount{4 << r.IntN(3), 2 * r.Int32N(2), 16 << r.IntN(3)}, Weight: r.Int64N(2)}
		all = append(all, slices.Repeat([]Node{node}, 1+r.IntN(1<<r.IntN(8)))...)
	}
	return NewMachine(all, nil)
}

func randomRequest(r *rand.Rand, m *Machine) Request {
	request := Request{GPUs: r.Int32N(4) / 3, Exclusive: r.IntN(5) == 0, CoresPerTask: 1 + r.Int32N(2)}
	scale := 1 + r.Int32N(int32(len(m.Nodes)))>>r.IntN(8)
	if r.IntN(2) == 0 {
		request.Cores, request.MemoryPerCore = request.CoresPerTask*(2+r.Int32N(4*scale)), r.Int64N(4)
	} else {
		request.Nodes, request.Memory = scale, r.Int64N(17)
		request.Cores = scale * request.CoresPerTask * (1 + r.Int32N(2))
	}
	return request
}

// naiveOffer and naiveChoice follow the rule in place.go word for word, node by node.
func naiveOffer(s *State, r Request, node int32) int32 {
	free, cores := s.Free(node), int32(0)
	if free.GPUs < r.GPUs || free.Memory < r.Memory || r.Exclusive && free.Cores < s.machine.Nodes[node].Cores {
		return 0
	}
	step := r.CoresPerTask
	for next := step; next <= free.Cores && int64(next)*r.MemoryPerCore <= free.Memory; next += step {
		cores = next
	}
	if cores*max(r.Nodes, 1) < r.Cores && r.Nodes > 0 {
		return 0
	}
	return cores
}

type naiveRun struct {
	nodes  []int32
	cores  int32
	weight int64
}

func naiveRuns(s *State, r Request, without Set) (runs []naiveRun) {
	for node := range int32(len(s.free)) {
		offer, weight := naiveOffer(s, r, node), s.machine.Nodes[node].Weight
		if offer == 0 || without.Has(node) {
			continue
		}
		last := len(runs) - 1
		if last < 0 || !slices.Contains(runs[last].nodes, node-1) || runs[last].weight != weight {
			runs = append(runs, naiveRun{weight: weight})
		}
		current := &runs[len(runs)-1]
		current.nodes, current.cores = append(current.nodes, node), current.cores+offer
	}
	return runs
}

func naiveChoice(s *State, r Request, without Set) (chosen []int32) {
	runs, cores, count := naiveRuns(s, r, without), r.Cores, r.Nodes
	score := func(run naiveRun) int32 {
		if run.cores >= cores && int32(len(run.nodes)) >= count {
			return run.cores - 1e9
		}
		return -run.cores
	}
	for len(runs) > 0 {
		best := slices.MinFunc(runs, func(a, b naiveRun) int {
			return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(score(a), score(b)))
		})
		runs = slices.DeleteFunc(runs, func(run naiveRun) bool { return run.nodes[0] == best.nodes[0] })
		enough := slices.DeleteFunc(slices.Clone(best.nodes), func(n int32) bool { return naiveOffer(s, r, n) < cores })
		if count <= 1 && len(enough) > 0 {
			byOffer := func(a, b int32) int { return int(naiveOffer(s, r, a) - naiveOffer(s, r, b)) }
			return append(chosen, slices.MinFunc(enough, byOffer))
		}
		for _, node := range best.nodes {
			chosen = append(chosen, node)
			if count--; r.Nodes > 0 {
				cores -= r.Cores / r.Nodes
			} else {
				cores -= naiveOffer(s, r, node)
			}
			if cores <= 0 {
				return chosen
			}
		}
	}
	return nil
}

func TestPlacementsFollowTheRule(t *testing.T) {
	placed := 0
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		m := randomMachine(r)
		state, shapes := m.NewState(), m.NewShapes(nil)
		var held []Placement
		for range 100 {
			request, without := randomRequest(r, m), m.NewSet()
			for range r.IntN(3) * r.IntN(len(m.Nodes)) / 4 {
				without.Add(r.Int32N(int32(len(m.Nodes))))
			}
			shape := shapes.Of(request)
			if shape == nil || shape.even != nil {
				continue
			}
			want := naiveChoice(state, shape.Request, without)
			placement, fits := state.Place(shape, without, nil)
			var got []int32
			for _, share := range placement {
				got = append(got, share.Node)
			}
			if !slices.Equal(got, want) || fits != (want != nil) || fits != state.Fits(shape, without) {
				t.Fatalf("seed %d: %+v got the nodes %v, and the rule gives %v", seed, request, got, want)
			}
			if !state.Holds(placement) || fits && !request.Exclusive && placement.Cores() != request.Cores {
				t.Fatalf("seed %d: %+v got %v", seed, request, placement)
			}
			state.Take(placement)
			if held, placed = append(held, placement), placed+len(got); r.IntN(3) == 0 {
				at := r.IntN(len(held))
				state.Release(held[at])
				held = slices.Delete(held, at, at+1)
			}
		}
	}
	if placed < 10_000 {
		t.Errorf("only %d nodes were chosen", placed)
	}
}

func smallMachine() *Machine {
	return NewMachine([]Node{
		{Name: "a", Amount: Amount{Cores: 4, Memory: 8}, Features: []string{"old"}},
		{Name: "b", Amount: Amount{Cores: 8, Memory: 64}, Threads: 2},
		{Name: "g", Amount: Amount{Cores: 8, GPUs: 2, Memory: 32}, Weight: 1},
	}, []Partition{
		{Name: "cpu", Nodes: []int32{0, 1}, IsDefault: true, MemoryPerCore: 1},
		{Name: "gpu", Nodes: []int32{2}, MemoryPerGPU: 10},
	})
}

func TestSharesByHand(t *testing.T) {
	for name, c := range map[string]struct {
		Request
		want Placement
	}{
		"default memory": {Request{Cores: 3}, Placement{{0, Amount{3, 0, 3}}}},
		"whole threads":  {Request{Cores: 5, Nodes: 1}, Placement{{1, Amount{6, 0, 6}}}},
		"all memory":     {Request{Cores: 1, Memory: AllMemory}, Placement{{0, Amount{1, 0, 8}}}},
		"exclusive":      {Request{Cores: 1, Exclusive: true, Memory: 2}, Placement{{0, Amount{4, 0, 2}}}},
		"memory by GPU":  {Request{Cores: 1, GPUs: 2, Partition: "cpu,GPU"}, Placement{{2, Amount{1, 2, 20}}}},
		"unequal nodes":  {Request{Cores: 10, Nodes: 2}, Placement{{0, Amount{4, 0, 4}}, {1, Amount{6, 0, 6}}}},
		"parts are apart": {Request{Cores: 2, With: &Request{Cores: 1, Features: "old"}},
			Placement{{0, Amount{1, 0, 1}}, {1, Amount{2, 0, 2}}}},
	} {
		m := smallMachine()
		if got, _ := m.NewState().Place(m.NewShapes(nil).Of(c.Request), nil, nil); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMisfitsAreExplained(t *testing.T) {
	shapes := smallMachine().NewShapes(nil)
	for want, r := range map[string]Request{
		"there is no partition long":                          {Cores: 1, Partition: "long"},
		"too few nodes in the partition cpu have the memory":  {Cores: 2, Nodes: 2, Memory: 9},
		"too few nodes in the partition cpu have the GPUs":    {Cores: 1, GPUs: 1},
		"in the partition gpu have the features old":          {Cores: 1, Partition: "gpu", Features: "old"},
		"there are too few nodes or cores in the partition c": {Cores: 13},
		"its parts do not fit together":                       {Cores: 8, With: &Request{Cores: 8}},
	} {
		if shapes.Of(r) != nil || !strings.Contains(shapes.Misfit(r).Error(), want) {
			t.Errorf("%+v: got %v, want %q", r, shapes.Misfit(r), want)
		}
	}
}

func TestFeatures(t *testing.T) {
	node := Node{Features: []string{"ib", "Intel", "gpu:a100"}}
	for condition, want := range map[string]bool{
		"": true, "intel": true, "amd": false, "ib&intel": true, "ib,amd": false, "ib amd": false, "amd|intel": true,
		"ib&(amd|intel)": true, "ib|amd&arm": false, "[amd|arm]": false, "gpu:a100": true, "[amd*2&ib*1]": true,
	} {
		if err := CheckFeatures(condition); err != nil || node.Meets(condition) != want {
			t.Errorf("%q: got %v, %v", condition, !want, err)
		}
	}
	for _, condition := range []string{"a&", "(a", "a)", "|a", "a*", strings.Repeat("(", 1000)} {
		if CheckFeatures(condition) == nil {
			t.Errorf("%q is accepted", condition)
		}
	}
}

func FuzzFeatures(f *testing.F) {
	f.Add("ib&(a|b)")
	f.Add("[a*2&b*1] c")
	f.Fuzz(func(t *testing.T, condition string) {
		poor, rich := Node{Features: []string{"a"}}, Node{Features: []string{"a", "b", "ib"}}
		if poor.Meets(condition) && (!rich.Meets(condition) || CheckFeatures(condition) != nil) {
			t.Errorf("%q holds with fewer features, or though it is malformed", condition)
		}
	})
}
