package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/report/diff"
)

// exact returns the two values in full.
func exact(c diff.Change) (old, now string) { return cmp.Or(c.Old, "none"), cmp.Or(c.New, "none") }

// brief returns the two values with as many digits as tell them apart, and at least six.
func brief(c diff.Change) (old, now string) {
	const fewest, most = 6, 17
	for digits := fewest; digits < most; digits++ {
		old, now = rounded(c.Old, digits), rounded(c.New, digits)
		if old != now {
			return exact(diff.Change{Old: old, New: now})
		}
	}
	return exact(c)
}

// rounded shortens only fractions.
func rounded(text string, digits int) string {
	x, err := strconv.ParseFloat(text, 64)
	if whole := strings.IndexByte(text, '.'); err == nil && whole >= 0 {
		return strconv.FormatFloat(x, 'g', max(digits, whole), 64)
	}
	return text
}

// share is the relative change. It is 0 unless both values are numbers and the old one is positive.
func share(c diff.Change) float64 {
	old, oldErr := strconv.ParseFloat(c.Old, 64)
	now, newErr := strconv.ParseFloat(c.New, 64)
	if oldErr != nil || newErr != nil || old <= 0 {
		return 0
	}
	return (now - old) / old
}

func percentChange(c diff.Change) string {
	switch percent := 100 * share(c); {
	case percent == 0:
		return ""
	case percent >= 100:
		return fmt.Sprintf("%+.0f%%", percent)
	default:
		return fmt.Sprintf("%+.3g%%", percent)
	}
}
