package diff

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Tolerances says how far each metric may move; the empty name stands for any
// other. With none, results must be equal.
type Tolerances map[string]tolerance

// tolerance is an absolute amount, or a share of the old value.
type tolerance struct {
	amount   float64
	relative bool
}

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
		number, relative := strings.CutSuffix(text, "%")
		amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || !(amount >= 0) || math.IsInf(amount, 0) {
			const cause = "expected an amount such as makespan=0.5 or makespan=1%%, found %q"
			return nil, param.ErrorAt(toleranceFlag, 0, cause, argument)
		}
		if relative {
			amount /= 100
		}
		tolerances[name] = tolerance{amount, relative}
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

func (t Tolerances) of(metric string) tolerance {
	if own, ok := t[metric]; ok {
		return own
	}
	return t[""]
}

// allows never lets a value appear or vanish.
func (t tolerance) allows(old, now float64) bool {
	limit := t.amount
	if t.relative {
		limit *= math.Abs(old)
	}
	return sameNumber(old, now) || math.Abs(now-old) <= limit
}
