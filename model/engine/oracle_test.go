package engine_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func readCases[T any](t *testing.T, path string) (cases []T) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var c T
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", path)
	}
	return cases
}

// The cases hold what SimGrid 3.32 computed for each job.
func TestAgreesWithSimGrid(t *testing.T) {
	type link struct{ Bandwidth, Latency float64 }
	for _, c := range readCases[struct {
		Name      string
		Uplink    *link
		Resources []struct {
			link
			Cores  int
			MIPS   float64
			Policy string
		}
		Jobs []struct {
			Submit, MI, Arrive, Start, End, Finish float64
			In                                     float64 `json:"in_bytes"`
			Out                                    float64 `json:"out_bytes"`
			Resource                               int
		}
	}](t, "testdata/simgrid_cases.jsonl") {
		t.Run(c.Name, func(t *testing.T) {
			var g grid
			if c.Uplink != nil {
				g.set = settings{"network.bandwidth": c.Uplink.Bandwidth, "network.latency": c.Uplink.Latency}
			}
			for _, r := range c.Resources {
				policy := map[string]string{"time": model.TimeShared, "space": model.FCFS}[r.Policy]
				g.resources = append(g.resources, model.Resource{
					Cores: r.Cores, MIPS: r.MIPS, Policy: policy, Bandwidth: r.Bandwidth, Latency: r.Latency,
				})
			}
			for _, j := range c.Jobs {
				g.jobs = append(g.jobs, job{submit: j.Submit, mi: j.MI, in: j.In, out: j.Out, resource: j.Resource})
			}
			s := g.run(t).Schedule
			for i, j := range c.Jobs {
				got := []float64{s.Arrival[i], s.Start[i], s.End[i], s.Finish[i]}
				for k, want := range []float64{j.Arrive, j.Start, j.End, j.Finish} {
					if math.Abs(got[k]-want) > 1e-9 {
						t.Fatalf("job %d: got %v, want %+v", i, got, j)
					}
				}
			}
		})
	}
}

// The cases hold what GridSim 5.0 computed for each job.
func TestAgreesWithGridSimToTheBit(t *testing.T) {
	for _, c := range readCases[struct {
		Name      string
		Resources []struct {
			PEs         int
			MIPS, Price float64
			Policy      string
		}
		Jobs []struct {
			Length                       float64 `json:"length_mi"`
			PEs, Resource                int
			Arrival, Start, Finish, Cost float64
		}
	}](t, "testdata/gridsim_cases.jsonl") {
		t.Run(c.Name, func(t *testing.T) {
			var g grid
			for _, r := range c.Resources {
				g.resources = append(g.resources, model.Resource{
					Cores: r.PEs, MIPS: r.MIPS, Price: r.Price, Policy: "gridsim-" + r.Policy,
				})
			}
			for _, j := range c.Jobs { // GridSim runs a job of k cores on one, at k times the length
				g.jobs = append(g.jobs, job{submit: j.Arrival, mi: j.Length * float64(j.PEs), resource: j.Resource})
			}
			s := g.run(t).Schedule
			for i, j := range c.Jobs {
				if s.Start[i] != j.Start || s.Finish[i] != j.Finish || s.Cost[i] != j.Cost {
					t.Fatalf("job %d: got start %v, finish %v and cost %v, want %+v",
						i, s.Start[i], s.Finish[i], s.Cost[i], j)
				}
			}
		})
	}
}
