package sweep

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/shopspring/decimal"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// numberRange is a range as it was written. Its arithmetic is decimal, so that 0.1 to
// 0.3 by 0.1 is exactly three values.
type numberRange struct{ from, to, step, factor *decimal.Decimal }

// readRange returns the values of {from, to, step} or {from, to, factor}, if
// there are at most room of them.
func readRange(p *param.Param, n yamltree.Node, room int) ([]any, error) {
	if p.Type != param.Int && p.Type != param.Float && p.Type != param.Any {
		return nil, n.Errorf(p.Key, "expected a list of values; only numbers have ranges")
	}
	var s numberRange
	number := func(name, unit string, to **decimal.Decimal) yamltree.Field {
		return yamltree.Field{Name: name, Read: func(e yamltree.Entry) error {
			text, err := e.Value.Text(p.Key)
			if err != nil {
				return err
			}
			exact, err := param.ParseQuantity(text, unit)
			if err != nil {
				return e.Value.Errorf(p.Key, "%s: %v", name, err)
			}
			*to = &exact
			return nil
		}}
	}
	err := n.ReadFields(p.Key,
		number("from", p.Unit, &s.from), number("to", p.Unit, &s.to),
		number("step", p.Unit, &s.step), number("factor", "", &s.factor))
	if err != nil {
		return nil, err
	}
	values, err := s.values(p.Type, room)
	if err != nil {
		return nil, n.Errorf(p.Key, "%v", err)
	}
	return values, nil
}

func (s numberRange) values(t param.Type, room int) ([]any, error) {
	one := decimal.New(1, 0)
	if s.step == nil && s.factor == nil && t == param.Int {
		s.step = &one
	}
	if s.from == nil || s.to == nil || (s.step == nil) == (s.factor == nil) {
		return nil, errors.New("a range needs from, to, and either step or factor")
	}
	by := s.step
	if by == nil {
		by = s.factor
	}
	if t == param.Any {
		t = param.Float
		if s.from.IsInteger() && by.IsInteger() {
			t = param.Int
		}
	}
	if s.step != nil {
		return s.stepped(t, room)
	}
	if !s.from.IsPositive() || !s.to.IsPositive() || !by.IsPositive() || by.Equal(one) {
		return nil, errors.New("with factor, from, to and factor must be positive, and factor must not be 1")
	}
	return s.multiplied(t, by.Cmp(one))
}

func (s numberRange) stepped(t param.Type, room int) ([]any, error) {
	distance := s.to.Sub(*s.from)
	if s.step.IsZero() || distance.Sign()*s.step.Sign() < 0 {
		return nil, fmt.Errorf("the range is empty: step %s never leads from %s to %s", s.step, s.from, s.to)
	}
	steps, _ := distance.QuoRem(*s.step, 0)
	if steps.GreaterThanOrEqual(decimal.New(int64(room), 0)) {
		const cause = "the range has %s values, and the limit for all axes together is %d"
		return nil, fmt.Errorf(cause, param.Plain(steps.InexactFloat64()+1), maxValues)
	}
	// Count in whole units of the last decimal place.
	exponent := min(s.from.Exponent(), s.step.Exponent())
	if t == param.Int {
		exponent = 0
	}
	var units [3]int64
	for i, number := range []decimal.Decimal{*s.from, *s.step, s.from.Add(steps.Mul(*s.step))} {
		whole, err := param.ToNumber(number.Shift(-exponent), param.Int)
		switch {
		case err != nil && t == param.Int:
			return nil, err
		case err != nil:
			return nil, errors.New("the range's values need more than 18 digits")
		}
		units[i] = whole.(int64)
	}
	values := make([]any, steps.IntPart()+1)
	suffix := "e" + strconv.Itoa(int(exponent))
	for i := range values {
		count := units[0] + int64(i)*units[1]
		if t == param.Int {
			values[i] = count
			continue
		}
		nearest, err := strconv.ParseFloat(strconv.FormatInt(count, 10)+suffix, 64)
		if err != nil {
			return nil, errors.New("the range's values are out of range")
		}
		values[i] = nearest
	}
	return values, nil
}

// multiplied takes direction 1 for a growing range and -1 for a shrinking one.
func (s numberRange) multiplied(t param.Type, direction int) ([]any, error) {
	const keptDigits = 40 // more than a float64 can tell apart
	var values []any
	for x := *s.from; x.Cmp(*s.to) != direction; x = x.Mul(*s.factor) {
		if len(values) == maxFactorSteps {
			return nil, fmt.Errorf("the range has more than the limit of %d values for a factor", maxFactorSteps)
		}
		if extra := x.NumDigits() - keptDigits; extra > 0 {
			x = x.Round(-x.Exponent() - int32(extra))
		}
		value, err := param.ToNumber(x, t)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("the range is empty: factor %s never leads from %s to %s", s.factor, s.from, s.to)
	}
	return values, nil
}
