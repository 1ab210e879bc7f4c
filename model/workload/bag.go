package workload

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// bagParams describe a bag of independent jobs.
func bagParams() []param.Param {
	zero := param.Bound(0)
	one := param.Bound(1)
	most := param.Bound(model.MaxAmount)
	return slices.Concat([]param.Param{
		jobsParam(100),
		{
			Key: "workload.mean_mi", Type: param.Float, Unit: "MI", Default: 10_000.0, Min: zero, Max: most,
			Help: "Mean length of a job, per core.",
		},
	}, lengthParams(), []param.Param{
		{
			Key: "workload.long_share", Type: param.Float, Default: 0.0, Min: zero, Max: one,
			Help: "Share of the jobs, chosen at random, that are long.",
		},
		{
			Key: "workload.long_factor", Type: param.Float, Default: 100.0, Min: one, Max: param.Bound(1e12),
			Help: "What a long job's length is multiplied by.",
		},
		{
			Key: "workload.max_cores", Type: param.Int, Default: int64(1), Min: one, Max: param.Bound(model.MaxCores),
			Help: "Widest job. Widths are the powers of two up to this, each as likely.",
		},
		{
			Key: "workload.in_bytes", Type: param.Float, Unit: param.Bytes, Default: 0.0, Min: zero, Max: most,
			Help: "Mean size of a job's input.",
		},
		{
			Key: "workload.out_bytes", Type: param.Float, Unit: param.Bytes, Default: 0.0, Min: zero, Max: most,
			Help: "Mean size of a job's output.",
		},
		{
			Key: "workload.bytes_deviation", Type: param.Float, Default: 0.0, Min: zero, Max: one,
			Help: "Half the range of the sizes, as a share of their mean. They are uniform, and cut to whole bytes.",
		},
		{
			Key: "workload.java_seed", Type: param.Int,
			Help: "Draws uniform lengths and sizes as GridSim does from java.util.Random with this seed, " +
				"alike in every replication.",
		},
	})
}

func bagDraws(v param.Values) bool {
	if v.Float("workload.long_share") > 0 || v.Int("workload.max_cores") > 1 {
		return true
	}
	return !v.Has("workload.java_seed") && BagVaries(v)
}

// BagVaries reports whether a bag's lengths or sizes are drawn, from either generator.
func BagVaries(v param.Values) bool {
	hasSizes := v.Float("workload.in_bytes") > 0 || v.Float("workload.out_bytes") > 0
	return lengthsOf(v).vary() || hasSizes && v.Float("workload.bytes_deviation") > 0
}

func buildBag(v param.Values, seed random.Seed) (*model.Workload, error) {
	jobs, lengths := v.Int("workload.jobs"), lengthsOf(v)
	if err := lengths.check(); err != nil {
		return nil, err
	}
	spread := v.Float("workload.bytes_deviation")
	in := newSizes(jobs, v.Float("workload.in_bytes"), spread)
	out := newSizes(jobs, v.Float("workload.out_bytes"), spread)
	w := &model.Workload{Length: make([]float64, jobs), InBytes: in.bytes, OutBytes: out.bytes}
	switch {
	case !v.Has("workload.java_seed"):
		lengths.fill(w.Length, seed)
		in.fill(seed, "workload.in_bytes")
		out.fill(seed, "workload.out_bytes")
	case lengths.distribution != "uniform":
		return nil, param.ErrorIn("workload.java_seed",
			"only uniform lengths can be drawn from it, not %s ones", lengths.distribution)
	default:
		java := random.NewJava(int64(v.Int("workload.java_seed")))
		for job := range jobs {
			w.Length[job] = around(lengths.mean, lengths.deviation, java.Float())
			in.set(job, java.Float())
			out.set(job, java.Float())
		}
	}
	if share := v.Float("workload.long_share"); share > 0 {
		lengthenSome(w.Length, share, v.Float("workload.long_factor"), seed.Stream("workload.long_jobs"))
	}
	if widest := v.Int("workload.max_cores"); widest > 1 {
		w.Cores = drawWidths(jobs, widest, seed.Stream("workload.widths"))
	}
	addArrivals(w, v, seed)
	return w, nil
}

// around places u, from [0, 1), within a share of the mean. The grouping
// paper's digits depend on this order of operations.
func around(mean, share, u float64) float64 {
	return float64(mean * ((1 - share) + float64((share+share)*u)))
}

// sizes is a column of sizes, which is nil if their mean is 0.
type sizes struct {
	bytes        []float64
	mean, spread float64
}

func newSizes(jobs int, mean, spread float64) sizes {
	if mean == 0 {
		return sizes{}
	}
	return sizes{make([]float64, jobs), mean, spread}
}

func (s sizes) set(job int, u float64) {
	if s.bytes != nil {
		s.bytes[job] = math.Floor(around(s.mean, s.spread, u))
	}
}

func (s sizes) fill(seed random.Seed, name string) {
	if s.spread == 0 {
		fill(s.bytes, math.Floor(s.mean))
		return
	}
	stream := seed.Stream(name)
	for job := range s.bytes {
		s.set(job, stream.Float())
	}
}

func fill[T any](column []T, value T) {
	for i := range column {
		column[i] = value
	}
}

// lengthenSome picks exactly the share of the jobs, rounded, and at least one.
func lengthenSome(lengths []float64, share, factor float64, stream *random.Stream) {
	wanted := max(1, int(math.Round(share*float64(len(lengths)))))
	for job := range lengths {
		if stream.Int(len(lengths)-job) < wanted {
			lengths[job] *= factor
			wanted--
		}
	}
}

func drawWidths(jobs, widest int, stream *random.Stream) []int32 {
	widths := make([]int32, jobs)
	for job := range widths {
		widths[job] = 1 << stream.Int(bits.Len(uint(widest)))
	}
	return widths
}
