package engine

import (
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func TestTheSelfCheckCatchesAFalseSchedule(t *testing.T) {
	for want, falsify := range map[string]func(w *model.Workload, r *Result){
		"":                                  func(*model.Workload, *Result) {},
		"took longer than its run time":     func(_ *model.Workload, r *Result) { r.Schedule.End[0] = 40 },
		"ended too soon":                    func(_ *model.Workload, r *Result) { r.Schedule.End[0] = 19 },
		"longer than its limit":             func(w *model.Workload, _ *Result) { w.Limit = []float64{19.999, 0} },
		"out of order":                      func(_ *model.Workload, r *Result) { r.LastFinish = 39 },
		"but had only 30":                   func(_ *model.Workload, r *Result) { r.Resources[0].Available = 30 },
		"but its finished jobs are 40 long": func(_ *model.Workload, r *Result) { r.Resources[0].CoreSeconds = 35 },
		"jobs held 60 core-seconds": func(_ *model.Workload, r *Result) {
			r.Resources[0].Dedicated, r.Schedule.End[0] = false, 40
		},
	} {
		w := &model.Workload{Length: []float64{20, 20}}
		r := &Result{
			Schedule: model.Schedule{
				State: []model.State{model.Finished, model.Finished}, Resource: []int32{0, 0},
				Start: []float64{0, 20}, End: []float64{20, 40}, Finish: []float64{40, 40},
			},
			Resources: []ResourceTotals{{CoreSeconds: 40, Available: 40, Dedicated: true, Speed: 1}}, LastFinish: 40,
		}
		falsify(w, r)
		p := &model.Platform{Resources: []model.Resource{{Name: "R0", Cores: 1, Policy: model.FCFS}}}
		err := check(w, p, r, make([]resourceSums, 1))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
