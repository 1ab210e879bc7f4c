package conformance_test

import (
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
)

// Check shows what Test would report. This scheduler never asks whether a job fits.
func ExampleCase_Check() {
	alwaysFirst := model.SchedulerType{
		Name: "always-first",
		New: func(param.Values) model.Scheduler {
			return model.Immediate(func(*model.Grid, int) int { return 0 })
		},
	}
	for _, c := range conformance.Cases() {
		if err := c.Check(alwaysFirst, nil); err != nil {
			fmt.Println(c.Name)
			fmt.Println(err)
			break
		}
	}
	// Output:
	// parallel jobs 1
	// scheduler at 9 s: illegal decision: it sent job 0 to R0, which lacks the cores, nodes, architecture or OS for it
}
