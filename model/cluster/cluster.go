// Package cluster runs the attempts of one resource. There is one cluster type
// for each model.Sharing, and another for time sharing on nodes. The space-shared
// one asks a model.Policy what to start.
package cluster

import (
	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/calendar"
)

// Cluster runs attempts. Each one that leaves goes to the pool's Stopped list, with
// its End, Used and Reason. Time never goes back between calls.
type Cluster interface {
	// Reset starts a run on a resource.
	Reset(c *Config)
	// Add takes in an attempt that is no wider than the resource.
	Add(now float64, id attempt.ID)
	// Wake stops what is due at the time that Pass last returned.
	Wake(now float64)
	// Pass starts what may start, after all that the instant has added and stopped.
	// It returns when to Wake next, or infinity.
	Pass(now float64) (next float64)
	// Cancel stops one attempt, running or queued.
	Cancel(now float64, id attempt.ID)
	// Evict stops every attempt, as the resource goes down.
	Evict(now float64)
	// Load counts the cores in use and the attempts that have not started.
	Load() (busyCores, queued int)
	// timeOfProgress returns when a stopped attempt had used this many seconds, which is fewer than all.
	timeOfProgress(a *attempt.Attempt, seconds float64) float64
}

// New returns a cluster, which needs a Reset.
func New(sharing model.Sharing, onNodes bool) Cluster {
	switch sharing {
	case model.TimeSharing:
		if onNodes {
			return new(timeOnNodes)
		}
		return new(timeShared)
	case model.GridSimTimeSharing:
		return new(gridSimTime)
	case model.GridSimSpaceSharing:
		return new(gridSimSpace)
	}
	return new(spaceShared)
}

// Common is what all the clusters of a run have in common.
type Common struct {
	Attempts attempt.Pool
	// View is what policies may know of the jobs and resources.
	View *model.View
	// RecordsCores has clusters note which cores each attempt gets. Otherwise they only count them.
	RecordsCores bool
	// Epoch is the tables' time at the engine's time 0.
	Epoch float64
	// ReportsStarts has clusters add each attempt that starts to Started, for the engine to take.
	ReportsStarts bool
	Started       []Start
	// Explanation takes what policies note.
	Explanation *model.Explanation

	// These are by attempt.
	allocations []model.Allocation
	onNodes     []onNodes
}

// Start names an attempt that has started. It still runs as long as it has this Sequence.
type Start struct {
	ID       attempt.ID
	Sequence uint32
}

// Allocation returns the cores that a started attempt got, in a run that RecordsCores.
func (s *Common) Allocation(id attempt.ID) model.Allocation { return s.allocations[id] }

// newAllocation returns an attempt's allocation, emptied.
func (s *Common) newAllocation(id attempt.ID) *model.Allocation {
	allocation := buffer.Entry(&s.allocations, int(id))
	*allocation = (*allocation)[:0]
	return allocation
}

// Config describes the resource of one cluster.
type Config struct {
	*Common
	Resource *model.Resource
	// Row is the resource's number.
	Row int
	// Speed is the work that a core does in a second without calendar load.
	Speed float64
	Week  *calendar.Week
	// Policy and Traits are for space sharing.
	Policy model.Policy
	Traits model.PolicyTraits
}

// markStarted is the part of a start that is the same in every cluster.
func (c *Config) markStarted(now float64, id attempt.ID, a *attempt.Attempt) {
	a.Phase = attempt.Running
	a.Start = now
	a.Sequence = c.Attempts.NextSequence()
	if c.ReportsStarts {
		c.Started = append(c.Started, Start{ID: id, Sequence: a.Sequence})
	}
}

// markStopped hands an attempt back to the engine.
func (c *Config) markStopped(now float64, id attempt.ID, a *attempt.Attempt, reason model.Reason) {
	a.Phase = attempt.Stopped
	a.End = now
	a.Reason = reason
	a.Sequence = 0
	c.Attempts.Stopped = append(c.Attempts.Stopped, id)
}

// EndOfBundled returns when the job at a position in a stopped attempt's bundle stopped computing.
func EndOfBundled(c Cluster, a *attempt.Attempt, bundle *attempt.Bundle, position int) float64 {
	seconds := bundle.Seconds[position]
	switch {
	case position == len(bundle.Seconds)-1 || seconds >= a.Used:
		return a.End
	case position < len(bundle.Times):
		return bundle.Times[position]
	}
	return min(a.End, c.timeOfProgress(a, seconds))
}
