package page

import (
	"math"
	"strings"
)

// A pin is where a column of labels stays while the values scroll, in ems. A style sheet
// cannot add up the columns before it, so each gets a width that its texts should fit.
type pin struct {
	Left, Width float64
	// Inner marks the last column, which also shows the outer labels where those have no room.
	Inner bool
}

func (v *tableView) pinLabels() {
	// Screen fonts run wider than TeX's, and headings are bold.
	const plain, bold, padding, widest = 1.2, 1.35, 1.8, 17
	left := 0.0
	for depth, axis := range v.RowAxes {
		width := bold * widestWord(axis)
		for _, row := range v.Rows {
			width = max(width, plain*ems(row.Names[depth]))
		}
		width = math.Ceil(min(width, widest) + padding)
		v.Pins = append(v.Pins, pin{left, width, depth == len(v.RowAxes)-1})
		left += width
	}
}

// Stacking returns the class that says on which screens the labels share one column, to leave room for values.
func (v *tableView) Stacking() string {
	const roomOnTablet, roomOnDesktop = 22, 36
	if len(v.Pins) < 2 {
		return ""
	}
	switch last := v.Pins[len(v.Pins)-1]; {
	case last.Left+last.Width > roomOnDesktop:
		return "stacked"
	case last.Left+last.Width > roomOnTablet:
		return "stacked-on-tablet"
	}
	return "stacked-on-phone"
}

// Outer joins all of a row's labels but the last.
func (r rowView) Outer() string { return outer(r.Names) }

// Outer does the same for the names of the axes.
func (v *tableView) Outer() string { return outer(v.RowAxes) }

func outer(labels []string) string { return strings.Join(labels[:len(labels)-1], " · ") }
