package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy/prediction"
)

// The constants of predictive. They are fitted, as docs/policies.md tells.
const (
	// remembered is how many of a user's finished jobs count.
	remembered = 16
	// sameRequestWeight is the weight of one that made the same request. Any other has 1.
	sameRequestWeight = 10
	// The guard time is backlogs times the greatest backlog so far, between these two, in seconds.
	leastGuard, mostGuard, backlogs = 3600, 72 * 3600, 2
	// A wait of one guard time is worth a factor of e to this power in size.
	ageing = 6
)

// history is a user's latest finished jobs, in a ring.
type history struct {
	jobs  [remembered]struct{ request, runTime float64 }
	count int
}

// learn reports whether an attempt that leaves has taught anything: one that was cut short has not.
func (h *history) learn(c model.Cluster, id model.AttemptID) bool {
	if !c.HasFinished(id) || c.User(id) == "" {
		return false
	}
	a, latest := c.Attempt(id), &h.jobs[h.count%remembered]
	latest.request, latest.runTime = a.Estimate, c.Now()-a.Start
	h.count++
	return true
}

// predict returns a weighted mean of the request and the run times, each cut to the request.
func (h *history) predict(request float64) float64 {
	if h.count == 0 {
		return request
	}
	sum, weights := request, 1.0
	for _, job := range h.jobs[:min(h.count, remembered)] {
		weight := 1.0
		if job.request == request {
			weight = sameRequestWeight
		}
		sum += float64(weight * min(job.runTime, request))
		weights += weight
	}
	return prediction.WholeSeconds(sum / weights)
}

// logSize is the logarithm of a run time times the fourth root of the share of the machine.
func logSize(c model.Cluster, runTime float64, cores int32) float64 {
	return portable.Log(runTime * math.Sqrt(math.Sqrt(float64(cores)/float64(c.Resource().Cores))))
}

// cautious moves a prediction a quarter of the way to its request, on a scale of logarithms.
func cautious(predicted, request float64) float64 {
	return math.Sqrt(predicted * math.Sqrt(predicted*request))
}

// pace fits the guard and the ageing to a site: where queues stay short, an hour is a long wait.
type pace struct {
	guard float64
	// work is the core-seconds that wait, by cautious predictions.
	work float64
	// lateness is that of an arrival at the time since, when the guard time last grew.
	lateness, since float64
}

func newPace() pace { return pace{guard: leastGuard} }

// arrival is when an attempt joined the queue. Its rank is its logSize plus its lateness. To charge for
// arriving late gives the same order as to credit waiting, and that order does not change with time.
type arrival struct{ time, lateness float64 }

// arrive is called when an attempt's work joins the queue.
func (p *pace) arrive(c model.Cluster, work float64) arrival {
	a := arrival{c.Now(), p.lateness + ageing*(c.Now()-p.since)/p.guard}
	p.work += work
	if guard := min(math.Round(backlogs*p.work/float64(c.Resource().Cores)), mostGuard); guard > p.guard {
		p.guard, p.lateness, p.since = guard, a.lateness, a.time
	}
	return a
}

func (p *pace) isOverdue(a arrival, now float64) bool { return a.time+p.guard <= model.Padded(now) }
