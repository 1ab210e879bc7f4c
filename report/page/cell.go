package page

import (
	"strings"

	"github.com/gridsweep/gridsweep/runner/results"
)

// A cellView is a cell as HTML and LaTeX show it.
type cellView struct {
	Cell
	// Shown is the value, or the reason that there is none. Signs and a footnote's Mark follow it.
	Shown, Signs, Mark string
	// Brief is its caveat's, unless the cell before it has shown the same.
	Brief string
	// Beside is the published value, unless it matches.
	Beside        string
	Starts, Words bool
}

func newCellView(c Cell) cellView {
	view := cellView{Cell: c, Shown: c.Text, Signs: c.signs()}
	switch {
	case c.Text == "" && c.State == Failed:
		view.Shown = "failed"
	case c.Text == "" && c.State == NotApplicable:
		view.Shown = "n/a"
	}
	if c.Verdict != results.Match || c.WithinTolerance {
		view.Beside = c.Published
	}
	return view
}

func (c Cell) signs() string {
	signs := c.caveat().Signs
	if c.State == Incomparable {
		signs |= NotComparable
	}
	if c.WithinTolerance {
		return "≈" + toneSigns[c.Tone] + signs.String()
	}
	return verdictSigns[c.Verdict] + toneSigns[c.Tone] + signs.String()
}

var (
	verdictSigns = map[results.Verdict]string{
		results.Match: "✓", results.Differs: "≠", results.Holds: "✓", results.Fails: "✗", results.Undecided: "?",
	}
	toneSigns = map[Tone]string{Good: "▲", Bad: "▼"}
)

// Class returns the classes of the cell's td element.
func (c cellView) Class() string {
	var classes []string
	add := func(class string, applies bool) {
		if applies && class != "" {
			classes = append(classes, class)
		}
	}
	add(string(toneOf(c.Verdict)), true)
	add(string(c.Tone), true)
	add("words", c.Words)
	add("starts", c.Starts)
	add("bad", c.State == Failed)
	add("absent", c.State == NotApplicable)
	add("differs", c.Verdict == results.Differs)
	return strings.Join(classes, " ")
}
