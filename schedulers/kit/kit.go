// Package kit holds parts that several schedulers share, and that a scheduler of
// your own may use: which cores are idle now, when cores will be free, and common
// parameters.
package kit

import (
	"github.com/gridsweep/gridsweep/internal/availability"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Availability knows when each core of one resource is free, so that a scheduler
// can try a plan without sending it. The zero value has no cores.
//
//	Add(cores, free)  adds cores that are free from a time
//	Free(cores)       returns when this many are free
//	Take(cores)       returns the same, and removes them
//	Groups()          yields each time with its number of cores, earliest first
//	Clear()           removes every core
type Availability = availability.Cores

// IntervalParam declares scheduler.interval, for a scheduler built by model.Batch.
func IntervalParam() param.Param {
	return param.Param{
		Key: "interval", Type: param.Float, Unit: param.Seconds,
		Default: 0.0, Min: param.Bound(0), Max: param.Bound(1e12),
		Help: "Time between batches, from the first submit. With 0, jobs are mapped as soon as they are ready.",
	}
}

// Interval reads IntervalParam.
func Interval(p param.Values) float64 { return p.Float("scheduler.interval") }

// BundleBytesParam declares scheduler.bundle_bytes, for a scheduler that sends bundles.
func BundleBytesParam() param.Param {
	return param.Param{
		Key: "bundle_bytes", Type: param.Float, Unit: param.Bytes,
		Min: param.Bound(0), Max: param.Bound(model.MaxAmount),
		Help: "Size of a bundle, each way. Without it, the sum of its jobs' sizes.",
	}
}

// BundleBytes reads BundleBytesParam, as the InBytes and OutBytes of a model.Dispatch.
func BundleBytes(p param.Values) *float64 {
	if !p.Has("scheduler.bundle_bytes") {
		return nil
	}
	return new(p.Float("scheduler.bundle_bytes"))
}

// BundleTerms is the OwnTerms of a scheduler that takes BundleBytesParam.
func BundleTerms(p param.Values) model.Terms {
	if BundleBytes(p) == nil {
		return 0
	}
	return model.Sizes
}
