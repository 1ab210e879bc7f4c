package results

import (
	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/runner/results/parquet"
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
		}
	}
	fields := []frame.Field{
		textField("item"), textField("cell"), textField("metric"), numberField("published"), numberField("simulated"),
		textField("verdict"), textField("expected"), textField("because"),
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
			})
		}
		return nil
	})
	return checks, err
}
