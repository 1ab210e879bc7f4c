package slurm_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// naive follows the rules of both passes word for word, with every timer at 1 s and jobs in order
// of tier and arrival. It shares only the choice of nodes with the policy, and asks a new State each time.
type naive struct {
	c       model.Cluster
	site    *site.Site
	waiting []*naiveEntry
	running []*naiveEntry
	plan    []naiveReservation
	// Each pass runs at the next tick after a change.
	isMainDue, isBackfillDue bool
}

// naiveEntry is a job in one of its partitions.
type naiveEntry struct {
	id                    model.AttemptID
	job                   int
	shape                 *nodes.Shape
	submitted, limit, end float64
	placement             nodes.Placement
}

type naiveReservation struct {
	node     int32
	from, to float64
}

func naiveType() model.PolicyType {
	return model.PolicyType{Name: "naive-slurm", New: func(param.Values) model.Policy { return new(naive) }}
}

func (n *naive) Queued(c model.Cluster, id model.AttemptID) {
	for shape := c.Shape(id); shape != nil; shape = shape.Or {
		n.waiting = append(n.waiting, &naiveEntry{
			id: id, job: c.Attempt(id).Job, shape: shape, submitted: c.Now(), limit: c.Submission(id).TimeLimit,
		})
	}
	n.isMainDue, n.isBackfillDue = true, true
}

func (n *naive) Left(_ model.Cluster, id model.AttemptID) {
	n.running = slices.DeleteFunc(n.running, func(e *naiveEntry) bool { return e.id == id })
	n.isMainDue, n.isBackfillDue = true, true
}

func (n *naive) Down(model.Cluster) []model.AttemptID { return nil }

func (n *naive) Schedule(c model.Cluster) {
	n.c, n.site = c, c.Resource().Slurm
	slices.SortStableFunc(n.waiting, func(a, b *naiveEntry) int {
		return cmp.Compare(n.site.Partitions[b.shape.Partition].Tier, n.site.Partitions[a.shape.Partition].Tier)
	})
	if isTick := c.Now() == math.Floor(c.Now()); isTick {
		if n.isMainDue {
			n.isMainDue = false
			n.mainPass()
		}
		if n.isBackfillDue {
			n.isBackfillDue = false
			n.backfill()
		}
	}
	if n.isMainDue || n.isBackfillDue {
		c.WakeAt(math.Floor(c.Now()) + 1)
	}
}

// place returns where a job would go beside some running ones, or nil.
func (n *naive) place(e *naiveEntry, beside []*naiveEntry, removed []int32) nodes.Placement {
	m := n.c.Resource().Nodes
	state := m.NewState()
	for _, r := range beside {
		state.Take(r.placement)
	}
	placement, _ := state.Place(e.shape, m.SetOf(removed), nil)
	return placement
}

func (n *naive) startIfRoom(e *naiveEntry, removed []int32) bool {
	if e.placement = n.place(e, n.running, removed); e.placement == nil {
		return false
	}
	n.c.StartOn(e.id, e.placement)
	e.end = n.c.Now() + e.limit
	n.waiting = slices.DeleteFunc(n.waiting, func(other *naiveEntry) bool { return other.id == e.id })
	n.running = append(n.running, e)
	slices.SortFunc(n.running, func(a, b *naiveEntry) int { return cmp.Or(cmp.Compare(a.end, b.end), a.job-b.job) })
	n.isMainDue, n.isBackfillDue = true, true
	return true
}

func (n *naive) partitionOf(e *naiveEntry) []int32 {
	return n.c.Resource().Nodes.Partitions[e.shape.Partition].Nodes
}

func (n *naive) mayReserve(e *naiveEntry) bool {
	return n.c.Now()-e.submitted >= n.site.Scheduler.Backfill.MinAgeToReserve
}

func (n *naive) mainPass() {
	var closed []int32
	for _, e := range slices.Clone(n.waiting) {
		if slices.Contains(n.waiting, e) && !n.startIfRoom(e, closed) && n.mayReserve(e) {
			closed = append(closed, n.partitionOf(e)...)
		}
	}
}

func (n *naive) backfill() {
	settings, tested, byUser := n.site.Scheduler.Backfill, 0, map[string]int{}
	n.plan = nil
	for _, e := range slices.Clone(n.waiting) {
		if !slices.Contains(n.waiting, e) || !settings.Enabled || tested == settings.MaxJobs {
			continue
		}
		user := n.c.User(e.id)
		if byUser[user]++; settings.MaxPerUser > 0 && byUser[user] > settings.MaxPerUser {
			continue
		}
		tested++
		if !n.startIfRoom(e, n.reservedFor(e, n.c.Now())) && n.mayReserve(e) {
			n.reserve(e)
		}
	}
}

func (n *naive) floor(time, seconds float64) float64 {
	return float64(math.Floor((time+n.c.UnixTime())/seconds)*seconds) - n.c.UnixTime()
}

// reservedFor returns the nodes that are reserved at any moment from a start to the job's limit, both included.
func (n *naive) reservedFor(e *naiveEntry, start float64) (reserved []int32) {
	for _, r := range n.plan {
		if r.to > start && r.from <= start+e.limit {
			reserved = append(reserved, r.node)
		}
	}
	return reserved
}

func (n *naive) isReserved(node int32, from, to float64) bool {
	return slices.ContainsFunc(n.plan, func(r naiveReservation) bool {
		return r.node == node && r.to > from && r.from < to
	})
}

// nextCandidate returns when, after a start, a node of use to the job next comes free in the plan.
func (n *naive) nextCandidate(e *naiveEntry, start float64) float64 {
	next := math.Inf(1)
	for _, r := range n.plan {
		if r.to > start && r.to < next && e.shape.Hosts().Has(r.node) && !n.isReserved(r.node, r.to, r.to+0.5) {
			next = r.to
		}
	}
	return next
}

func (n *naive) reserve(e *naiveEntry) {
	settings, now := n.site.Scheduler.Backfill, n.c.Now()
	for candidate := now; candidate <= now+settings.Window; {
		next := n.nextCandidate(e, candidate)
		start, placement := n.firstFit(e, candidate, next)
		if start = max(start, candidate, now+1); placement == nil || start > next {
			candidate = next
			continue
		}
		if start > now+settings.Window {
			return
		}
		from, to := max(n.floor(start, settings.Resolution), now), n.floor(start+e.limit, settings.Resolution)
		if n.site.IsRecent() && to < start+e.limit {
			to += settings.Resolution
		}
		collides := func(share nodes.Share) bool { return to > from && n.isReserved(share.Node, from, to) }
		if start > candidate && slices.ContainsFunc(placement, collides) {
			candidate = start
			continue
		}
		for _, share := range placement {
			n.plan = append(n.plan, naiveReservation{share.Node, from, max(to, from+settings.Resolution)})
		}
		return
	}
}

// firstFit releases the running jobs on the job's nodes in batches, until it fits.
func (n *naive) firstFit(e *naiveEntry, candidate, next float64) (start float64, placement nodes.Placement) {
	removed, left := n.reservedFor(e, candidate), slices.Clone(n.running)
	if n.site.IsRecent() {
		left = slices.DeleteFunc(left, func(r *naiveEntry) bool { return r.end < candidate })
	}
	if placement = n.place(e, left, removed); placement != nil {
		return candidate, placement
	}
	isOnItsNodes := func(r *naiveEntry) bool {
		return slices.ContainsFunc(r.placement, func(share nodes.Share) bool {
			return slices.Contains(n.partitionOf(e), share.Node) && !slices.Contains(removed, share.Node)
		})
	}
	isLeftOut := func(r *naiveEntry) bool { return n.site.IsRecent() && r.end > next }
	toRelease := slices.DeleteFunc(slices.Clone(left), isLeftOut)
	first := slices.IndexFunc(toRelease, isOnItsNodes)
	if first < 0 {
		return 0, nil
	}
	toRelease = toRelease[first:]
	origin := n.floor(toRelease[0].end, 30) + 30
	for length := 30.0; len(toRelease) > 0; length *= 2 {
		hasReleased := false
		for len(toRelease) > 0 && toRelease[0].end <= origin+length {
			// A job on other nodes is passed over, with no look at the end of the one after it.
			at := slices.IndexFunc(toRelease, isOnItsNodes)
			if at < 0 {
				toRelease = nil
				break
			}
			ended := toRelease[at]
			left = slices.DeleteFunc(left, func(r *naiveEntry) bool { return r == ended })
			toRelease, start, hasReleased = toRelease[at+1:], ended.end, true
		}
		if hasReleased {
			if placement = n.place(e, left, removed); placement != nil {
				return start, placement
			}
		}
	}
	return 0, nil
}

// simplify leaves only what the naive policy knows of.
func simplify(s *site.Site, w *model.Workload) {
	s.Scheduler.Interval, s.Scheduler.BatchDelay, s.Scheduler.Backfill.Interval = 1, 0, 1
	s.Priority.Multifactor, s.EnforcesLimits, s.Preemption.By = false, false, site.NoPreemption
	s.Reservations, s.Outages, w.Withdrawn, w.Array = nil, nil, nil, model.Labels{}
	for job := range w.Requests.Distinct {
		r := &w.Requests.Distinct[job]
		r.With, w.Cores[job] = nil, r.Cores
	}
}

func TestSchedulesEqualThoseOfANaiveSlurm(t *testing.T) {
	passes := 0
	forRandomSites(t, 100, func(t *testing.T, m *nodes.Machine, s *site.Site, w *model.Workload) {
		simplify(s, w)
		got, want := replay(t, model.Slurm, m, s, w).Schedule, replay(t, "naive-slurm", m, s, w).Schedule
		for job := range w.Jobs() {
			if got.State[job] != want.State[job] || want.State[job].Ran() && got.Start[job] != want.Start[job] ||
				!slices.Equal(got.Allocations.Of(job), want.Allocations.Of(job)) {
				t.Fatalf("job %d starts at %v on %v, but by the naive rule at %v on %v", job,
					got.Start[job], got.Allocations.Of(job), want.Start[job], want.Allocations.Of(job))
			}
			if job > 0 && got.Start[job] < got.Start[job-1] {
				passes++
			}
		}
	})
	if passes < 500 {
		t.Errorf("only %d jobs passed the one before them", passes)
	}
}
