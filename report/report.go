// Package report turns a result folder into verdicts and pages. It never
// simulates: the folder holds all that it needs.
package report

// Summary counts a sweep's verdicts, for the terminal.
type Summary struct {
	// Published cells.
	Match, Differ int
	// Claims. Unexpected counts those whose verdict is not the expected one.
	Hold, Fail, Undecided, Unexpected int
	// Page is the path of the sweep's page; it is empty after Judge.
	Page string
}

// Build writes a result folder's checks.parquet, its page and the page's downloads.
func Build(folder string) (Summary, error) { return Summary{}, nil }

// Judge writes a result folder's checks.parquet alone. For a sweep with no
// claim or published value it reads no run.
func Judge(folder string) (Summary, error) { return Summary{}, nil }

// Index writes the front page of all the result folders in out, and returns its path.
func Index(out string) (string, error) { return "", nil }
