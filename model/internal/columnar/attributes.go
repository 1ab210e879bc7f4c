package columnar

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// InputColumn returns a user's column as a table's schema has it.
func InputColumn(c model.Column) input.Column {
	return input.Column{Name: c.Name, Aliases: c.Aliases, Unit: c.Unit, Help: c.Help}
}

// Check refuses a user's column of an owner if it is malformed, or if a header
// could not tell it from a built-in column or an earlier one.
func Check(builtIn []input.Column, own []model.Column, owner model.ColumnOwner) error {
	known := slices.Clone(builtIn)
	for _, c := range own {
		if c.Of != owner {
			continue
		}
		if err := checkOne(known, c); err != nil {
			return fmt.Errorf("column %q: %w", c.Name, err)
		}
		known = append(known, InputColumn(c))
	}
	return nil
}

func checkOne(known []input.Column, c model.Column) error {
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9_]*$`).MatchString(c.Name):
		return errors.New("its name must be lower-case letters, digits and underscores, with a letter first")
	case c.Type != "" && c.Type != param.Float && c.Type != param.String:
		return fmt.Errorf("its type must be %s or %s, not %s", param.Float, param.String, c.Type)
	}
	for _, name := range append([]string{c.Name}, c.Aliases...) {
		for _, other := range known {
			if other.IsSpelt(name) {
				return fmt.Errorf("the name %s is taken by the column %s. %s", name, other.Name, other.Help)
			}
		}
	}
	return nil
}

// Attribute reads a user's column, and adds it to the attributes.
func (s Source) Attribute(c model.Column, attributes *model.Attributes) Reader {
	a := &model.Attribute{Name: c.Name}
	*attributes = append(*attributes, a)
	if c.Type == param.String {
		return s.Labels(&a.Texts)
	}
	a.Numbers = make([]float64, 0, s.Capacity)
	return Reader{
		Row:   func(int) { a.Numbers = append(a.Numbers, s.numberOrNaN()) },
		Batch: func(_ int, values []float64) { a.Numbers = append(a.Numbers, values...) },
	}
}

func (s Source) numberOrNaN() float64 {
	if !s.Given(s.Column) {
		return math.NaN()
	}
	value := s.Number(s.Column)
	if math.Abs(value) > model.MaxAmount {
		s.Refuse(s.Column, "is too large")
	}
	return value
}

// SelectAttributes is Select for every attribute.
func SelectAttributes(attributes model.Attributes, rows []int32) (selected model.Attributes) {
	for _, a := range attributes {
		texts := a.Texts
		texts.Index = Select(texts.Index, rows)
		selected = append(selected, &model.Attribute{Name: a.Name, Numbers: Select(a.Numbers, rows), Texts: texts})
	}
	return selected
}

// NameBytes is about what a short string takes, with its header.
const NameBytes = 40

// LabelBytes estimates the memory that a column of text holds.
func LabelBytes(labels *model.Labels) int { return 4*len(labels.Index) + NameBytes*len(labels.Names) }

// AttributeBytes estimates the memory that attributes hold.
func AttributeBytes(attributes model.Attributes) (bytes int) {
	for _, a := range attributes {
		bytes += 8*len(a.Numbers) + LabelBytes(&a.Texts)
	}
	return bytes
}
