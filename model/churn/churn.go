// Package churn generates the changes to a grid that no scheduler controls: resources
// that join, leave and fail, and the jobs of their local users. Changes are listed
// in a file, drawn from the seed, or both.
package churn

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/calendar"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const (
	changesKey   = "grid.changes"
	timesFromKey = "grid.times_from"
	uptimeKey    = "grid.mean_uptime"
	downtimeKey  = "grid.mean_downtime"
	leaveKey     = "grid.leave_share"
	localLoadKey = "grid.local_load"
	localTimeKey = "grid.local_run_time"
)

// Params declares the parameters of a changing grid.
func Params() []param.Param {
	return []param.Param{
		{Key: changesKey, Type: param.Path,
			Help: "CSV of changes, with the columns time, resource and event (join, leave, fail or local), " +
				"and for local jobs runtime and cores."},
		{Key: timesFromKey, Type: param.String, Choices: []string{"zero", fromFirstJob},
			Help: "What the times in that file count from. Without it, zero on the clock of the submit times."},
		{Key: uptimeKey, Type: param.Float, Unit: param.Seconds, Default: 0.0, Min: param.Bound(0),
			Help: "Mean time for which each resource stays up, exponentially distributed. 0 means for ever."},
		{Key: downtimeKey, Type: param.Float, Unit: param.Seconds, Default: 600.0,
			Above: param.Bound(0), Max: param.Bound(model.MaxAmount),
			Help: "Mean time for which it then stays down, exponentially distributed."},
		{Key: leaveKey, Type: param.Float, Default: 0.0, Min: param.Bound(0), Max: param.Bound(1),
			Help: "Share of those outages that the resource announces as it goes; the rest are silent failures."},
		{Key: localLoadKey, Type: param.Float, Default: 0.0, Min: param.Bound(0), Max: param.Bound(0.99),
			Help: "Share of each resource that its local users ask for, in one-core jobs that arrive at random."},
		{Key: localTimeKey, Type: param.Float, Unit: param.Seconds, Default: 600.0,
			Min: param.Bound(1e-3), Max: param.Bound(model.MaxAmount),
			Help: "Mean run time of a local user's job, exponentially distributed."},
	}
}

// Draws reports whether the changes differ between replications.
func Draws(v param.Values) bool { return v.Float(uptimeKey) > 0 || v.Float(localLoadKey) > 0 }

// CheckLocalLoad refuses local users who ask for more than calendar load leaves.
// Their queue would grow without end, and a job that shares cores with them might never finish.
func CheckLocalLoad(v param.Values, p *model.Platform, c *calendar.Calendar) error {
	load := v.Float(localLoadKey)
	for r := 0; load > 0 && r < len(p.Resources); r++ {
		resource := &p.Resources[r]
		if left := calendar.NewWeek(c, resource).MeanShare(); load >= left && resource.Cores > 0 {
			return param.ErrorIn(localLoadKey,
				"%v would overload %s for ever: its calendar load leaves %.3g of its speed", load, resource.Name, left)
		}
	}
	return nil
}

// Source merges a file's changes with the seeded ones. A resource is up when both say so.
type Source struct {
	// Absent lists the resources whose first change in the file is to join.
	Absent []int
	// These say which kinds of change there can be.
	Outages, SilentFailures, LocalUsers bool
	// Notices tell the user what the reader left unused, each naming its file.
	Notices []string

	listed []engine.Change
	// firstSubmit is the least of the workload's Submit, and origin its Origin.
	firstSubmit, origin float64
	// fromFirstJob says that the listed times count from the first submit.
	fromFirstJob bool
	// UsesZone says that some date in the file states no zone of its own.
	UsesZone bool
	// hasDates says that the file gives them as dates.
	hasDates  bool
	resources []resourceState
	// drawn holds each resource's next seeded changes, with the resource as Tie and the process as Value.
	drawn minheap.Heap[int32]

	meanUptime, meanDowntime, leaveShare, localLoad, localRunTime float64
}

type resourceState struct {
	outages, localJobs *random.Stream
	cores              int
	// The file and the seeded outages each keep a resource down by themselves.
	downByFile, downBySeed bool
	// joinsLeft counts its joins that the file still holds.
	joinsLeft int
}

// The seeded processes of a resource.
const (
	outageProcess = iota
	localProcess
)

// Seeded describes a run's seeded changes alone.
func Seeded(v param.Values) *Source {
	s := &Source{
		meanUptime: v.Float(uptimeKey), meanDowntime: v.Float(downtimeKey), leaveShare: v.Float(leaveKey),
		localLoad: v.Float(localLoadKey), localRunTime: v.Float(localTimeKey),
	}
	s.Outages = s.meanUptime > 0
	s.LocalUsers = s.localLoad > 0
	s.SilentFailures = s.Outages && s.leaveShare < 1
	return s
}

// New returns a run's changes, or nil if it has none. Call Begin before Next.
func New(v param.Values, w *model.Workload, p *model.Platform, files *input.Cache) (*Source, error) {
	file := v.File(changesKey)
	if file == nil && !Draws(v) {
		return nil, nil
	}
	s := Seeded(v)
	s.resources = make([]resourceState, len(p.Resources))
	s.origin = w.Origin
	if len(w.Submit) > 0 {
		s.firstSubmit = slices.Min(w.Submit)
	}
	if file == nil {
		return s, nil
	}
	if err := s.load(file, v.String(dates.ZoneKey), p, files); err != nil {
		return nil, err
	}
	if err := s.placeDates(v, w); err != nil {
		return nil, err
	}
	s.scanListed()
	return s, s.checkTimeOrigin(v, w, p)
}

// Earliest returns the first submit time, or that of a change before it.
func (s *Source) Earliest() float64 {
	if len(s.listed) == 0 || s.fromFirstJob {
		return s.origin + s.firstSubmit
	}
	return min(s.origin+s.firstSubmit, s.listed[0].Time)
}

// Rate returns the mean number of events in a second that the seeded changes cause.
func (s *Source) Rate() (rate float64) {
	for _, state := range s.resources {
		if state.cores > 0 && s.meanUptime > 0 {
			rate += 2 / (s.meanUptime + s.meanDowntime)
		}
		if s.localLoad > 0 {
			rate += s.localLoad * float64(state.cores) / s.localRunTime
		}
	}
	return rate
}

// LeastTimeToFail returns a time within which a job is very unlikely to lose this many attempts to outages.
func (s *Source) LeastTimeToFail(attempts int) float64 {
	switch {
	case slices.ContainsFunc(s.listed, func(c engine.Change) bool { return c.Kind != engine.LocalJob }):
		return 0
	case s.meanUptime > 0:
		return s.meanUptime * float64(attempts) / 100
	}
	return math.Inf(1)
}

// scanListed finds which kinds of change the file has, and which resources start absent.
func (s *Source) scanListed() {
	seen := make([]bool, len(s.resources))
	for _, c := range s.listed {
		if c.Kind == engine.LocalJob {
			s.LocalUsers = true
			continue
		}
		if c.Kind == engine.Join {
			s.resources[c.Resource].joinsLeft++
			if !seen[c.Resource] {
				s.Absent = append(s.Absent, c.Resource)
				s.resources[c.Resource].downByFile = true
			}
		}
		seen[c.Resource] = true
		s.Outages = true
		s.SilentFailures = s.SilentFailures || c.Kind == engine.Fail
	}
}

// Clock turns times of the inputs into the engine's.
type Clock struct {
	// A listed time becomes time - LeftOut + Start.
	LeftOut, Start float64
	// JobsOrigin is added to a workload's Submit.
	JobsOrigin float64
}

// Begin puts the listed changes on the engine's clock, and starts the seeded ones at the first submit.
func (s *Source) Begin(seed random.Seed, p *model.Platform, clock Clock) {
	start := s.firstSubmit + clock.JobsOrigin
	for i := range s.listed {
		if c := &s.listed[i]; s.fromFirstJob {
			c.Time += start
		} else {
			c.Time = input.Rebased(c.Time, clock.LeftOut) + clock.Start
		}
	}
	for r := range p.Resources {
		state, name := &s.resources[r], p.Resources[r].Name
		state.cores = p.Resources[r].Cores
		if state.cores == 0 {
			continue
		}
		if s.meanUptime > 0 {
			state.outages = seed.Stream("grid/outages/" + name)
			s.plan(r, outageProcess, start+state.outages.Exponential(s.meanUptime))
		}
		if s.localLoad > 0 {
			state.localJobs = seed.Stream("grid/local/" + name)
			s.planLocalJob(r, start)
		}
	}
}

func (s *Source) plan(r int, process int32, time float64) {
	s.drawn.Push(minheap.Item[int32]{Key: time, Tie: uint32(r), Value: process})
}

func (s *Source) planLocalJob(r int, now float64) {
	state := &s.resources[r]
	meanGap := s.localRunTime / (s.localLoad * float64(state.cores))
	s.plan(r, localProcess, later(now, state.localJobs.Exponential(meanGap)))
}

// later returns now + gap, or the next float if the gap is lost in rounding.
func later(now, gap float64) float64 { return max(now+gap, math.Nextafter(now, math.Inf(1))) }

// Next returns the next change.
func (s *Source) Next() (engine.Change, bool) {
	for {
		var c engine.Change
		switch {
		case len(s.listed) > 0 && s.listed[0].Time <= s.drawn.Least():
			c = s.takeListed()
		case s.drawn.Least() <= math.MaxFloat64:
			c = s.draw()
		default:
			return c, false
		}
		if state := &s.resources[c.Resource]; c.Kind != engine.Join || !state.downByFile && !state.downBySeed {
			return c, true
		}
	}
}

// MayJoin reports whether a resource that is down can still come back.
func (s *Source) MayJoin(r int) bool {
	state := &s.resources[r]
	return state.joinsLeft > 0 || state.downBySeed && !state.downByFile
}

func (s *Source) takeListed() engine.Change {
	c := s.listed[0]
	s.listed = s.listed[1:]
	switch state := &s.resources[c.Resource]; c.Kind {
	case engine.Join:
		state.downByFile = false
		state.joinsLeft--
	case engine.Leave, engine.Fail:
		state.downByFile = true
	}
	return c
}

func (s *Source) draw() engine.Change {
	due := s.drawn.Pop()
	c := engine.Change{Time: due.Key, Resource: int(due.Tie)}
	switch state := &s.resources[c.Resource]; {
	case due.Value == localProcess:
		c.Kind = engine.LocalJob
		c.Cores = 1
		c.Seconds = state.localJobs.Exponential(s.localRunTime)
		s.planLocalJob(c.Resource, c.Time)
	case state.downBySeed:
		c.Kind, state.downBySeed = engine.Join, false
		s.plan(c.Resource, outageProcess, later(c.Time, state.outages.Exponential(s.meanUptime)))
	default:
		c.Kind, state.downBySeed = engine.Fail, true
		if state.outages.Float() < s.leaveShare {
			c.Kind = engine.Leave
		}
		s.plan(c.Resource, outageProcess, later(c.Time, state.outages.Exponential(s.meanDowntime)))
	}
	return c
}
