package results

import (
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/model/param"
)

// Verdict is the outcome of a check.
type Verdict string

// Published cells match or differ. Claims hold, fail or are undecided.
const (
	Match     Verdict = "match"
	Differs   Verdict = "differs"
	Holds     Verdict = "holds"
	Fails     Verdict = "fails"
	Undecided Verdict = "undecided"
)

// Check is the verdict on one published cell or claim. NaN and "" are null.
type Check struct {
	// Item is the title of the table or claim, and Cell says which of a table's
	// cells. Together they identify the check.
	Item, Cell           string
	Metric               string
	Published, Simulated float64
	Verdict              Verdict
	// Expected is the verdict that the sweep expects, if it says, and Because why.
	Expected Verdict
	Because  string
	// Declared says what a claim's schedulers declare: their own sizes or prices, or clairvoyance.
	Declared string
	// Quote has the words of a claim that the sweep's source makes.
	Quote string
	// Each names the values that a claim is judged for, if it is repeated. It ends the Item.
	Each string
	// Subject names what is set against those values, if they are its rivals.
	Subject string
	// WithinTolerance marks a match that needs more than the rounding of the last printed digit.
	WithinTolerance bool
}

// Title returns the title of the check's item, without the values of a repeat.
func (c Check) Title() string {
	if c.Each == "" {
		return c.Item
	}
	return strings.TrimSuffix(c.Item, ": "+c.Each)
}

func writeChecks(path string, checks []Check) error {
	label := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	rows := make([][]any, len(checks))
	for i, c := range checks {
		rows[i] = []any{
			c.Item, label(c.Cell), label(c.Metric), c.Published, c.Simulated,
			string(c.Verdict), label(string(c.Expected)), label(c.Because),
			label(c.Quote), label(c.Each), c.WithinTolerance, label(c.Subject), label(c.Declared),
		}
	}
	fields := []frame.Field{
		textField("item"), textField("cell"), textField("metric"), numberField("published"), numberField("simulated"),
		textField("verdict"), textField("expected"), textField("because"),
		textField("quote"), textField("repeat"), {Name: "within_tolerance", Type: param.Bool},
		textField("subject"), textField("declared"),
	}
	return parquet.Write(path, fields, rows)
}

// Checks reads the verdicts. There are none until a report has been written.
func (f *Folder) Checks() (checks []Check, err error) {
	err = f.Scan(ChecksFile, nil, func(t *frame.Table) error {
		for row := range t.Rows {
			text := func(name string) string { return t.Column(name).Text(row) }
			checks = append(checks, Check{
				Item: text("item"), Cell: text("cell"), Metric: text("metric"),
				Published: t.Column("published").Float(row), Simulated: t.Column("simulated").Float(row),
				Verdict: Verdict(text("verdict")), Expected: Verdict(text("expected")), Because: text("because"),
				Quote: text("quote"), Each: text("repeat"), Subject: text("subject"), Declared: text("declared"),
				WithinTolerance: t.Column("within_tolerance").Float(row) == 1,
			})
		}
		return nil
	})
	return checks, err
}
