package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/percentile"
	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

func readDigits(e yamltree.Entry) (map[string]int, error) {
	const most = 15
	entries, digits := []yamltree.Entry{e}, map[string]int{}
	if e.Value.IsMapping() {
		var err error
		if entries, err = e.Leaves(); err != nil {
			return nil, err
		}
	}
	for _, one := range entries {
		places, err := one.Int(param.Param{Min: param.Bound(0), Max: param.Bound(most)})
		if err != nil {
			return nil, one.Errorf("expected a number of decimal places, from 0 to %d", most)
		}
		if !e.Value.IsMapping() {
			one.Name = "" // which stands for all metrics
		}
		digits[one.Name] = int(places)
	}
	return digits, nil
}

func readFilter(e yamltree.Entry) (frame.Filter, error) {
	leaves, err := e.Leaves()
	if err == nil && leaves == nil {
		err = e.Errorf("names no axis")
	}
	var filter frame.Filter
	for _, leaf := range leaves {
		values, err := leaf.SomeTexts()
		if err != nil {
			return nil, err
		}
		filter = append(filter, frame.Term{Axis: leaf.Name, Values: values, Line: leaf.Line})
	}
	return filter, err
}

func readFilters(e yamltree.Entry) ([]frame.Filter, error) { return yamltree.ReadEach(e, readFilter) }

// readControl reads a filter, or a bare value, whose axis the check finds.
func readControl(e yamltree.Entry) (frame.Filter, error) {
	if e.Value.IsMapping() {
		return readFilter(e)
	}
	value, err := e.Text()
	return frame.Filter{{Values: []string{value}, Line: e.Line}}, err
}

func readTimeUnit(e yamltree.Entry) (TimeUnit, error) {
	name, err := e.Text()
	if err != nil {
		return "", err
	}
	length, err := param.ParseQuantity("1 "+name, param.Seconds)
	for _, unit := range []TimeUnit{seconds, Minutes, hours, days} {
		if err == nil && unit.Seconds() == length.InexactFloat64() {
			return unit, nil
		}
	}
	return "", e.Errorf("%s is not one of s, min, h, days", param.Quote(name))
}

func readStatistics(e yamltree.Entry) ([]string, error) {
	names, err := e.SomeTexts()
	for i, name := range names {
		names[i] = strings.ToLower(name)
		_, isPercentile := percentile.Parse(names[i])
		if !isPercentile && !slices.Contains([]string{Mean, Deviation, Count}, names[i]) {
			const cause = "%s is not mean, median, min, max, sd, count or a percentile such as p95"
			return nil, e.Errorf(cause, param.Quote(name))
		}
	}
	return names, err
}

func (r *itemReader) readMarks(e yamltree.Entry) ([]Mark, error) {
	entries, err := e.Value.Entries(e.Name)
	var marks []Mark
	for _, mark := range entries {
		value, _, err := r.readAmount(mark) // a chart of percentages has 20 for 20%
		if err != nil {
			return nil, err
		}
		marks = append(marks, Mark{Label: mark.Name, Value: value})
	}
	return marks, err
}

// readThan reads a filter, or a number, in which 5% means 0.05.
func (r *itemReader) readThan(e yamltree.Entry) (err error) {
	if e.Value.IsMapping() {
		r.Than, err = readFilter(e)
		return err
	}
	limit, percent, err := r.readAmount(e)
	if percent {
		limit /= 100
	}
	r.Limit = &limit
	return err
}

func (r *itemReader) readMargin(e yamltree.Entry) (param.Tolerance, error) {
	amount, percent, err := r.readAmount(e)
	if percent {
		amount /= 100
	}
	if err == nil && amount < 0 {
		err = e.Errorf("%s %s", param.Quote(e.Value.Value), notAMargin)
	}
	return param.Tolerance{Amount: amount, Relative: percent}, err
}

// readAmount reads a percentage, or a number in the unit that the item shows. One that spells its unit is converted.
func (r *itemReader) readAmount(e yamltree.Entry) (amount float64, percent bool, err error) {
	text, err := e.Text()
	if err != nil {
		return 0, false, err
	}
	text, percent = strings.CutSuffix(text, "%")
	unit := r.storedUnit(r.catalog)
	if percent {
		unit = ""
	}
	value, err := (&param.Param{Type: param.Float, Unit: unit}).Parse(text)
	if err != nil {
		return 0, false, e.Errorf("%v", err)
	}
	if _, suffix := param.SplitUnit(text); suffix != "" && unit == param.Seconds {
		return value.(float64) / r.Unit.Seconds(), false, nil
	}
	return value.(float64), percent, nil
}

// oneOf returns the reader of a choice, in any letter case.
func oneOf[T ~string](choices ...T) func(yamltree.Entry) (T, error) {
	return func(e yamltree.Entry) (T, error) {
		text, err := e.Text()
		at := slices.IndexFunc(choices, func(choice T) bool { return strings.EqualFold(string(choice), text) })
		switch {
		case err != nil:
			return "", err
		case at < 0:
			listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", ")
			return "", e.Errorf("%s is not one of %s", param.Quote(text), listed)
		}
		return choices[at], nil
	}
}

func readShape(e yamltree.Entry) (Shape, error) {
	if text, _ := e.Text(); strings.EqualFold(text, "pareto") {
		return "", e.Errorf("write scatter, which draws the Pareto front of its two metrics")
	}
	return oneOf(Shapes()...)(e)
}

// someOf returns the reader of one or more choices.
func someOf(choices ...string) func(yamltree.Entry) ([]string, error) {
	return func(e yamltree.Entry) ([]string, error) {
		if _, err := e.SomeTexts(); err != nil {
			return nil, err
		}
		return yamltree.ReadEach(e, oneOf(choices...))
	}
}
