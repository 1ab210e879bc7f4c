// Package schedulers lists the built-in schedulers. Each family has a package
// below this one.
package schedulers

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/schedulers/basic"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// All returns the built-in schedulers. The first is the default.
func All() []model.SchedulerType {
	return []model.SchedulerType{
		basic.RoundRobin(),
		basic.Fixed(),
		mapping.OLB(),
		mapping.MET(),
		mapping.MCT(),
		mapping.MinMin(),
	}
}
