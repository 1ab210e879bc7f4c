// Package export writes the tables of a result folder as CSV.
package export

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// files gives the file or folder of each table.
var files = map[string]string{
	"runs": results.RunsFile, "jobs": results.JobsFolder, "details": results.DetailsFile,
	"lost_attempts": results.LostAttemptsFile, "timings": results.TimingsFile, "checks": results.ChecksFile,
}

// Tables names the tables that can be exported.
func Tables() []string { return slices.Sorted(maps.Keys(files)) }

// Request says what to export.
type Request struct {
	// Table is one of Tables. Evalys takes its place, and needs a single run.
	Table  string
	Evalys bool
	// Run is the beginning of a run's ID, and each of Where is COLUMN=VALUE for a
	// column of the runs table. Only runs that match them all are exported.
	Run   string
	Where []string
}

// Export is a request that has been checked against a folder.
type Export struct {
	folder *results.Folder
	file   string
	evalys bool
	choice *choice
	// ids are those of the runs that are chosen, or nil for all.
	ids map[string]bool
}

// New checks a request. Its faults are *param.InputError.
func New(folder *results.Folder, r Request) (e *Export, err error) {
	e = &Export{folder: folder, file: files[strings.ToLower(r.Table)], evalys: r.Evalys}
	if r.Evalys {
		e.file = results.JobsFolder
	}
	if err := e.checkTable(r.Table); err != nil {
		return nil, err
	}
	if e.choice, err = readChoice(folder, r); err != nil {
		return nil, err
	}
	if len(e.choice.terms) == 0 && !r.Evalys {
		return e, nil
	}
	e.ids, err = e.choice.runIDs(folder)
	switch {
	case e.file == results.ChecksFile:
		return nil, param.ErrorIn("--table", "checks belong to no single run, so --run and --where do not apply")
	case err != nil:
		return nil, err
	case len(e.ids) > 1 && r.Evalys:
		const cause = "evalys reads one run, and there are %d; choose one with --where COLUMN=VALUE or --run ID"
		return nil, param.ErrorAt(folder.Dir, 0, cause, len(e.ids))
	}
	return e, nil
}

func (e *Export) checkTable(name string) error {
	switch {
	case e.file == "":
		return param.ErrorIn("--table", "there is no table %q; the tables are %s", name, strings.Join(Tables(), ", "))
	case e.folder.Has(e.file):
		return nil
	case e.file == results.ChecksFile:
		return param.ErrorAt(e.folder.Dir, 0, "it has no checks yet; gridsweep report writes them")
	}
	return param.ErrorAt(e.folder.Dir, 0, "it has no job rows; add record: [jobs] to the sweep and run it again")
}

// Counts says how many rows were written, and how many jobs were left out of an
// evalys file because they never ran.
type Counts struct{ Rows, NeverRan int }

// Write streams the CSV.
func (e *Export) Write(out io.Writer) (counts Counts, err error) {
	single := ""
	if len(e.ids) == 1 {
		single = slices.Collect(maps.Keys(e.ids))[0]
	}
	w := &csvWriter{out: out}
	err = e.folder.ScanRun(e.file, single, nil, func(t *frame.Table) error {
		columns, keep := plainColumns(t), e.keep(t)
		if e.evalys {
			columns, keep = evalysColumns(t, e.folder.Manifest.Sweep.Name), ran(t)
		}
		written, err := w.write(columns, t.Rows, keep)
		counts.Rows += written
		if e.evalys {
			counts.NeverRan += t.Rows - written
		}
		return err
	})
	if err == nil && e.file == results.JobsFolder && counts == (Counts{}) && e.keepsFirstJobs() {
		const cause = "only replication 0 of a run that succeeds has job rows; record: [jobs] keeps those of all"
		return counts, param.ErrorAt(e.folder.Dir, 0, cause)
	}
	return counts, err
}

func (e *Export) keepsFirstJobs() bool {
	return slices.ContainsFunc(e.folder.Manifest.Sweep.Studies, func(s sweep.Study) bool { return s.Record.FirstJobs })
}

func (e *Export) keep(t *frame.Table) func(row int) bool {
	if e.file == results.RunsFile {
		return e.choice.test(t) // a run that two studies share has a row in each
	}
	ids := t.Column(runID)
	return func(row int) bool { return e.ids == nil || e.ids[ids.Text(row)] }
}
