package param

import (
	"math"
	"strconv"
	"strings"
)

// Tolerance is an absolute amount, or a share of the value that it is measured from.
type Tolerance struct {
	Amount   float64 `json:"amount"`
	Relative bool    `json:"relative,omitempty"`
}

// ParseTolerance reads an amount such as 0.5 or 1%. It must be finite and not negative.
func ParseTolerance(text string) (t Tolerance, ok bool) {
	digits, relative := strings.CutSuffix(text, "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if relative {
		amount /= 100
	}
	return Tolerance{amount, relative}, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}

// Of returns the size of the tolerance around a value.
func (t Tolerance) Of(value float64) float64 {
	if t.Relative {
		return t.Amount * math.Abs(value)
	}
	return t.Amount
}
