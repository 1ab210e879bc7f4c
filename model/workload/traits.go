package workload

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// Traits is what is known of a workload in every replication.
type Traits struct {
	// Cells are those of an ETC matrix. AtOnce counts the jobs that are known to be
	// submitted together.
	Jobs, Users, Edges, Cells, AtOnce float64
	// BytesPerJob is what the workload's own columns take.
	BytesPerJob float64
	// HasData says that some bytes cross the network, and HasTimedEdges that edges
	// give their own transfer times.
	HasData, HasTimedEdges bool
	// HasSeconds says that some run time or estimate holds at the reference speed.
	HasSeconds bool
	// HasEstimates says that schedulers may see other run times than the true ones, unless ExactKey is set.
	HasEstimates bool
	// HasStretch says that deadlines are drawn from the run times at that speed.
	HasStretch bool
}

// UsesReference reports whether the reference speed makes any difference.
func (t *Traits) UsesReference() bool { return t.HasSeconds || t.HasStretch }

// withDeadlines adds what AddDeadlinesAndBudgets will.
func (t Traits) withDeadlines(v param.Values) Traits {
	stretch := rangeOf(v, stretchKeys)
	t.HasStretch = stretch.isSet() && t.Cells == 0
	if stretch.isSet() || v.Has(deadlineKey) {
		t.BytesPerJob += 8
	}
	if rangeOf(v, budgetKeys).isSet() {
		t.BytesPerJob += 8 + itemisedBytes
	}
	return t
}

// itemisedBytes hold a job's cost and core-seconds, which some metrics and details need.
const itemisedBytes = 16

// TraitsByParameters describes a generator's workload, before any resampling. It
// knows nothing of a file.
func TraitsByParameters(v param.Values) Traits {
	const plainJob, richJob = 16, 64
	t := Traits{Jobs: float64(v.Int("workload.jobs")), BytesPerJob: plainJob}
	t.Users = min(float64(v.Int("workload.users")), t.Jobs)
	switch v.String(kindKey) {
	case bagKind:
		t.HasData = v.Float("workload.in_bytes")+v.Float("workload.out_bytes") > 0
		if t.HasData || t.Users > 0 || v.Int("workload.max_cores") > 1 {
			t.BytesPerJob = richJob
		}
	case traceKind:
		t.BytesPerJob, t.HasSeconds, t.HasEstimates = richJob, true, true
		return t.withDeadlines(v)
	case etcKind:
		t.Cells = t.Jobs * float64(v.Int("workload.machines"))
	case dagKind:
		t.Jobs *= float64(v.Int("workload.workflows"))
		t.Edges = t.Jobs * float64(v.Int("workload.parents"))
		t.Cells = t.Jobs * float64(v.Int("workload.machines"))
		t.HasData = v.Float("workload.edge_bytes") > 0
		t.HasTimedEdges = v.Has(CCRKey)
		t.HasSeconds = t.Cells == 0
	}
	if v.Float("workload.gap") == 0 {
		t.AtOnce = t.Jobs
	}
	return t.withDeadlines(v)
}

// NeedsBuilding reports whether parameters alone do not give a workload's traits.
func NeedsBuilding(v param.Values) bool { return v.Has("workload.file") || v.Has("workload.weeks") }

// TraitsByBuilding describes any workload. It builds the jobs, but does not resample them.
func TraitsByBuilding(v param.Values, files *input.Cache, own []model.Column) (Traits, error) {
	e := editsOf(v)
	if e.resample {
		v = without(v, "workload.resample", "workload.weeks")
	}
	w, err := Build(without(v, ExactKey), random.Seed{}, files, own)
	if err != nil {
		return Traits{}, err
	}
	estimated := hasEstimates(w)
	if e.exactEstimates {
		w = new(*w)
		makeEstimatesExact(w)
	}
	t := Traits{
		HasEstimates: estimated,
		Jobs:         float64(w.Jobs()), Users: float64(len(w.User.Names)), Edges: float64(w.Graph.Edges()),
		BytesPerJob: float64(columnBytes(w)) / float64(w.Jobs()),
		HasData:     hasData(w), HasTimedEdges: w.Graph != nil && w.Graph.InSeconds,
		HasSeconds: w.ETC == nil && (w.InSeconds || w.Timed != nil || w.Estimate != nil),
	}
	if w.Trace != nil || w.Cores != nil || w.User.Index != nil || w.Budget != nil {
		t.BytesPerJob += itemisedBytes
	}
	if w.ETC != nil {
		t.Cells = float64(len(w.ETC.Seconds))
	}
	if e.resample && e.weeks > 0 {
		first, last := submitRange(w)
		t.Jobs *= float64(e.weeks) / max((last-first)*e.loadScale/week, 1)
	}
	if w.Submit == nil || w.Submit[0] == w.Submit[w.Jobs()-1] {
		t.AtOnce = t.Jobs
	}
	return t.withDeadlines(v), nil
}

func without(v param.Values, keys ...string) param.Values {
	v.Slots = slices.Clone(v.Slots)
	for _, key := range keys {
		if slot, known := v.Layout.Slot(key); known {
			v.Slots[slot] = nil
		}
	}
	return v
}

func hasEstimates(w *model.Workload) bool {
	for job, estimate := range w.Estimate {
		// A log gives a job that requested no time its run time as the estimate.
		isExact := w.Trace != nil && estimate == w.Length[job] && model.Optional(w.Limit, job) == 0
		if estimate > 0 && !isExact {
			return true
		}
	}
	return w.LimitsAreRequests
}

func hasData(w *model.Workload) bool {
	isPositive := func(bytes float64) bool { return bytes > 0 }
	if slices.ContainsFunc(w.InBytes, isPositive) || slices.ContainsFunc(w.OutBytes, isPositive) {
		return true
	}
	for job := 0; w.Graph != nil && !w.Graph.InSeconds && job < w.Jobs(); job++ {
		if slices.ContainsFunc(w.Graph.Parents(job), func(e model.Edge) bool { return e.Data > 0 }) {
			return true
		}
	}
	return false
}
