// Package execute runs a sweep in parallel and makes its result folder. It
// simulates only the runs that the folder's store lacks.
package execute

import (
	"context"
	"time"

	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Options say where and how to run a sweep.
type Options struct {
	// Dir is the result folder; see Folder.
	Dir string
	// Workers is the number of runs at a time; 0 means one per core.
	Workers int
	// AllowExec lets the sweep start the commands that it names.
	AllowExec bool
	// Fresh reuses no stored run, and Prune forgets those that left the sweep.
	Fresh, Prune bool
	// Version and Command are recorded in the manifest.
	Version string
	Command []string
	// Progress, if set, is called about ten times a second, one call at a time.
	Progress func(Progress)
}

// Progress counts the runs that have to be simulated.
type Progress struct {
	Done, Failed, Total int
	Elapsed             time.Duration
}

// Summary says how a sweep went.
type Summary struct {
	// Runs counts the rows of the runs table, and Failed and NotApplicable those
	// with that status.
	Runs, Failed, NotApplicable int
	// Simulated and Reused count distinct runs.
	Simulated, Reused int
	// Failures holds the first few failed runs.
	Failures []Failure
	// LastClean is the folder that keeps the last results without failures, or "".
	LastClean string
}

// Failure is a run that failed.
type Failure struct{ RunID, Cause string }

// Estimate says what running a sweep would take.
type Estimate struct {
	// Runs counts rows, Distinct the different runs among them, and Stored those
	// of the distinct runs that are already done.
	Runs, Distinct, Stored int
	// Commands lists the commands that the sweep would start.
	Commands [][]string
	// CPU and Wall are for the runs still to do, and Disk is the folder's size in
	// bytes when they are done. All are extrapolated from Sampled runs; AtLeast
	// says that some runs were too long to sample, or start a command.
	CPU, Wall time.Duration
	Disk      int64
	Sampled   int
	AtLeast   bool
}

// Folder returns the result folder of a sweep: OUT/NAME, or OUT/NAME-SUFFIX
// if there are --set arguments. A name given with --name is used as it is.
func Folder(out, sweepName, givenName string, sets []string) (string, error)

// Run checks a sweep's inputs, simulates what is missing and writes the tables.
// Failed runs are counted, and are no error. Bad input, a folder that is not
// this sweep's and one that is in use give a *param.InputError.
func Run(ctx context.Context, library *scenario.Library, s *sweep.Sweep, o Options) (Summary, error)

// Plan checks a sweep's inputs and estimates its cost. It changes no file and
// starts no command.
func Plan(ctx context.Context, library *scenario.Library, s *sweep.Sweep, o Options) (Estimate, error)
