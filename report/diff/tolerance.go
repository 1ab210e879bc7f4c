package diff

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Tolerances says how far each metric may move; the empty name stands for any
// other. With none, results must be equal.
type Tolerances map[string]param.Tolerance

const toleranceFlag = "--tolerance"

// ParseTolerances reads arguments such as makespan=0.5, cost=1% or, for every
// metric, 0.001%.
func ParseTolerances(arguments []string, metrics []param.Metric) (Tolerances, error) {
	var names []string
	for _, m := range metrics {
		if m.Scope == param.PerRun {
			names = append(names, m.Name)
		}
	}
	tolerances := Tolerances{}
	for _, argument := range arguments {
		name, text, named := strings.Cut(argument, "=")
		if !named {
			name, text = "", argument
		} else if !slices.Contains(names, name) {
			nearest, _ := param.Nearest(name, names)
			return nil, param.ErrorAt(toleranceFlag, 0, "%s: no such metric; did you mean %s?", name, nearest)
		}
		tolerance, ok := param.ParseTolerance(text)
		if !ok {
			const cause = "expected an amount such as makespan=0.5 or makespan=1%%, found %q"
			return nil, param.ErrorAt(toleranceFlag, 0, cause, argument)
		}
		tolerances[name] = tolerance
	}
	return tolerances, nil
}

// CheckUsed refuses a tolerance for a metric that no run of the new results has.
// It lets all pass if a run failed, since that run might have had the metric.
func (t Tolerances) CheckUsed(now []*Set) error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		mayHave := func(s *Set) bool { return s.column(name).hasNumber() || s.failed() != nil }
		if name != "" && len(now) > 0 && !slices.ContainsFunc(now, mayHave) {
			return param.ErrorAt(toleranceFlag, 0, "%s: no run has this metric, so this would have no effect", name)
		}
	}
	return nil
}

func (t Tolerances) of(metric string) param.Tolerance {
	if own, ok := t[metric]; ok {
		return own
	}
	return t[""]
}

// isWithin never lets a value appear or vanish.
func isWithin(t param.Tolerance, old, now float64) bool {
	return cmp.Compare(old, now) == 0 || math.Abs(now-old) <= t.Of(old)
}
