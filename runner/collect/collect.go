// Package collect gathers what a twin of the local Slurm cluster needs, by commands that
// only read and that any user may run, and writes the sweep that replays it.
//
// What it keeps is listed, setting by setting and column by column, so that nothing else
// that Slurm prints, such as a password or a user's command, can reach a file.
package collect

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/gridsweep/gridsweep/model/param"
)

// Options say what to collect.
type Options struct {
	Period   Period
	Disguise bool
	// Folder is where the files will be, as seen from the sweep.
	Folder string
	// Notify is told of progress, and of what could not be had.
	Notify func(message string)
}

// Twin is a sweep and the files that it names.
type Twin struct {
	Sweep []byte
	Files []File
	// Summary says in a sentence what was collected.
	Summary string
}

// File is one that belongs in Options.Folder.
type File struct {
	Name     string
	Contents []byte
}

const (
	configFile       = "slurm.conf"
	jobsFile         = "sacct.txt.gz"
	associationsFile = "associations.txt"
	qosFile          = "qos.txt"
	reservationsFile = "reservations.txt"
	eventsFile       = "events.txt"
)

// FileNames lists every file that a Twin may have.
func FileNames() []string {
	return []string{configFile, jobsFile, associationsFile, qosFile, reservationsFile, eventsFile}
}

// collector holds what has been learnt so far. Names in it are the real ones: they are
// disguised as they are written.
type collector struct {
	Options
	settings   record
	nodes      []record
	partitions []record
	isNode     map[string]bool
	// hidden holds the words of PrivateData that apply to this user.
	hidden map[string]bool
	names  *names
	log    jobLog
	files  []File
	// gaps says what the twin lacks.
	gaps []string
}

// Collect asks the local cluster.
func Collect(ctx context.Context, o Options) (*Twin, error) {
	for _, program := range []string{"scontrol", "sacct"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, param.ErrorAt(program, 0, "not found on PATH; run this on a login node of the cluster, "+
				"where you may first have to load Slurm's module")
		}
	}
	c := &collector{Options: o, isNode: map[string]bool{}}
	for _, step := range []func(context.Context) error{c.readSettings, c.checkAccess, c.readMachine} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	c.Period.settleLeadIn(c.settings)
	associations := c.readOptional(ctx, c.associationsQuery())
	qos := c.readOptional(ctx, qosQuery())
	reservations := c.readOptional(ctx, c.reservationsQuery())
	events := c.readOptional(ctx, c.eventsQuery())

	c.names = newNames(o.Disguise, c.nodes, associations)
	if err := c.readJobs(ctx, reservations); err != nil {
		return nil, err
	}
	c.reopenPartitions()
	c.add(configFile, c.slurmConf())
	c.addTable(associationsFile, c.inTreeOrder(associations))
	c.addTable(qosFile, qos)
	c.addTable(reservationsFile, c.onKnownNodes(reservations))
	c.addTable(eventsFile, c.onKnownNodes(outages(events)))
	sweep, err := c.sweep()
	return &Twin{Sweep: sweep, Files: c.files, Summary: c.summary()}, err
}

func (c *collector) add(name string, contents []byte) {
	c.files = append(c.files, File{name, contents})
}

// lack records a gap for the sweep. Its cause may quote names or paths, so only the terminal gets that.
func (c *collector) lack(cause error, format string, args ...any) {
	gap := fmt.Sprintf(format, args...)
	c.gaps = append(c.gaps, gap)
	if cause != nil {
		gap += "\n  " + cause.Error()
	}
	c.Notify("Warning: " + gap)
}
