package present

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

const (
	significantDigits = 4
	// eachItsOwn stands for decimal places where values differ too widely to share them.
	eachItsOwn = -1
)

// fixed writes a number to some decimal places, and NaN as nothing.
func fixed(x float64, decimals int) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case size >= 1e15 || (decimals == eachItsOwn && size > 0 && size < 1e-6):
		return strconv.FormatFloat(x, 'e', significantDigits-2, 64)
	case decimals == eachItsOwn:
		decimals = decimalsFor(x, significantDigits)
	}
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// decimalsFor returns the places that give a number so many significant digits.
func decimalsFor(x float64, digits int) int {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return min(12, max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x))))))
}

// commonDecimals chooses the places for numbers that are read together: four
// digits of the largest and two of the least. Intervals may show that some of
// those are noise; without any, up to two more may tell close values apart.
func commonDecimals(measurements []analysis.Measurement) int {
	var values []float64
	least := math.Inf(1)
	most := 0.0
	narrowest := math.Inf(1)
	whole := true
	for _, x := range measurements {
		if x.Low < x.High {
			narrowest = min(narrowest, x.High-x.Low)
		}
		if 0 < x.Low && x.Low < x.High { // a ratio's interval may be far wider than the ratio, which is still not 0
			narrowest = min(narrowest, 2*x.Value)
		}
		if size := math.Abs(x.Value); size > 0 {
			values = append(values, x.Value)
			least = min(least, size)
			most = max(most, size)
			whole = whole && size == math.Floor(size)
		}
	}
	shared := decimalsFor(most, significantDigits)
	decimals, estimated := max(shared, decimalsFor(least, 2)), !math.IsInf(narrowest, 1)
	if estimated {
		decimals = min(decimals, decimalsFor(narrowest, 2))
	}
	slices.Sort(values)
	switch {
	case decimals > shared+2:
		return eachItsOwn
	case estimated && decimals < shared-1 && distinct(values, decimals) == 1 && distinct(values, shared-1) > 1:
		return shared - 1 // runs are paired, so their means can differ well inside their intervals
	case estimated:
		return decimals
	case whole:
		return 0
	}
	const few = 50 // among many values some will always be close
	for finer := decimals + 1; finer <= decimals+2 && len(values) <= few; finer++ {
		if distinct(values, finer) > distinct(values, decimals) {
			return finer
		}
	}
	return decimals
}

func distinct(sorted []float64, decimals int) int {
	lookAlike := func(a, b float64) bool { return fixed(a, decimals) == fixed(b, decimals) }
	return len(slices.CompactFunc(slices.Clone(sorted), lookAlike))
}

// chosenDecimals returns the places that the sweep asks for. They apply to
// measurements in the metric's unit, and to any number that is shown alone.
func (v *view) chosenDecimals(m *spec.Measure) (decimals int, chosen bool) {
	if m.Show != spec.Value && m.Show != spec.Difference && len(v.item.Show) > 1 {
		return 0, false
	}
	decimals, chosen = v.item.Digits[m.Metric]
	if !chosen {
		decimals, chosen = v.item.Digits[""]
	}
	return decimals, chosen && m.Statistic != spec.Count
}

// decimals chooses the places for a measure of some cells.
func (v *view) decimals(m *spec.Measure, cells []int32) int {
	if decimals, chosen := v.chosenDecimals(m); chosen {
		return decimals
	}
	if decimals, ok := map[string]int{spec.Wins: 0, spec.PValue: 3, spec.Rank: 2}[m.Show]; ok {
		return decimals
	}
	published := -1
	for _, p := range v.published {
		if p.Measure == *m {
			published = max(published, p.Decimals)
		}
	}
	if published >= 0 {
		return published
	}
	const enough = 50_000 // far more than a page shows
	return commonDecimals(frame.Gather(v.analysis.Measurements(*m), cells[:min(len(cells), enough)]))
}

// intervalDecimals returns enough places to tell a number's bounds apart.
func intervalDecimals(x analysis.Measurement, decimals int) int {
	if decimals == eachItsOwn {
		decimals = decimalsFor(max(math.Abs(x.Low), math.Abs(x.High)), significantDigits)
	}
	return min(decimals+2, max(decimals, decimalsFor(x.High-x.Low, 1)))
}

// brief writes a number to three digits or to the unit, for prose.
func brief(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return humanize.Commaf(math.Round(x))
	}
	text := fixed(x, decimalsFor(x, 3))
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Duration writes seconds in the two largest units that they need, as in "2 h 5 min".
func Duration(seconds float64) string {
	if seconds < 59.95 || math.IsNaN(seconds) {
		return brief(seconds) + " s"
	}
	units := []struct {
		name    string
		seconds float64
	}{{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}}
	for i := 0; ; i++ {
		large, small := units[i], units[i+1]
		rounded := math.Round(seconds/small.seconds) * small.seconds
		if seconds >= large.seconds-units[min(i+2, 3)].seconds/2 || small.seconds == 1 {
			text := brief(math.Floor(rounded/large.seconds)) + " " + large.name
			rest := math.Mod(rounded, large.seconds) / small.seconds
			return text + pick(rest == 0, "", " "+brief(rest)+" "+small.name)
		}
	}
}
