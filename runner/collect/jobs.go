package collect

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/gridsweep/gridsweep/model/param"
)

// jobColumns are asked for if this Slurm has them.
var jobColumns = strings.Fields(`JobID JobIDRaw User Account Partition QOS Reservation Submit Eligible Start End
	Elapsed Suspended Timelimit NCPUS NNodes ReqCPUS ReqMem ReqTRES AllocTRES NodeList State Constraints SubmitLine`)

// jobLog takes sacct's answers one slice of time after another, so that only one is held uncompressed.
type jobLog struct {
	columns []string
	filter  *shapeFilter
	// start and since are those of the lead-in and of the period.
	start, since string
	out          io.Writer
	// listed has the rows of the last slice. A job is in every slice that it waited or ran in.
	listed map[string]bool

	jobs, studied, unfinished, strays int
	// firstArrival is that of the earliest job.
	firstArrival string
	firstJob     map[member]int
	// wasOpen has the partitions in which a job started.
	wasOpen map[string]bool
}

func (c *collector) readJobs(ctx context.Context, reservations table) error {
	columns, err := availableColumns(ctx)
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	out := gzip.NewWriter(&compressed)
	c.log = jobLog{
		columns: columns, filter: c.newShapeFilter(reservations), out: out, firstJob: map[member]int{},
		start: stamp(c.Period.start()), since: stamp(c.Period.Since), wasOpen: map[string]bool{},
	}
	fmt.Fprintln(out, strings.Join(columns, "|"))
	if err := c.readSlices(ctx); err != nil {
		return err
	}
	if c.log.studied == 0 {
		return param.ErrorAt("sacct", 0, "no job that arrived from %s to %s has run and ended; choose another period "+
			"with --since and --until", c.Period.Since.Format(time.RFC3339), c.Period.Until.Format(time.RFC3339))
	}
	c.noteGapsInLog()
	err = out.Close()
	c.add(jobsFile, compressed.Bytes())
	return err
}

func availableColumns(ctx context.Context) ([]string, error) {
	output, err := ask(ctx, usualPatience, "sacct", "--helpformat")
	if err != nil {
		return nil, err
	}
	known := strings.Fields(strings.ToLower(output))
	if !slices.Contains(known, "jobid") {
		return nil, fmt.Errorf("sacct --helpformat lists no columns; it printed %s", param.Quote(output))
	}
	isUnknown := func(column string) bool { return !slices.Contains(known, strings.ToLower(column)) }
	return slices.DeleteFunc(slices.Clone(jobColumns), isUnknown), nil
}

// tooMuch matches slurmdbd's refusals of a query for its size.
var tooMuch = regexp.MustCompile(`exceeds size limit|Too wide of a date range`)

// readSlices asks for a day at a time, and for less if the database refuses that.
func (c *collector) readSlices(ctx context.Context) error {
	const shortest, quiet = 10 * time.Minute, 10 * time.Second
	c.Notify(fmt.Sprintf("Reading the jobs since %s, a day at a time.", c.Period.start().Format(time.DateOnly)))
	told := time.Now()
	for from, length := c.Period.start(), day; from.Before(c.Period.Until); {
		until := from.Add(min(length, c.Period.Until.Sub(from)))
		rows, err := askForJobs(ctx, c.log.columns, from, until)
		if err != nil && length > shortest && tooMuch.MatchString(err.Error()) {
			length /= 2
			continue
		} else if err != nil {
			return err
		}
		c.log.add(rows)
		if from = until; time.Since(told) > quiet {
			jobs := english.Plural(c.log.jobs, "job", "")
			c.Notify(fmt.Sprintf("Read %s, up to %s.", jobs, until.Format(time.DateOnly)))
			told = time.Now()
		}
	}
	return nil
}

// askForJobs ends each cell with a mark that no user could have written, since SubmitLine may hold bars and
// line breaks.
func askForJobs(ctx context.Context, columns []string, from, until time.Time) (rows [][]string, err error) {
	mark := "<" + rand.Text()[:12] + ">"
	output, err := ask(ctx, patienceForJobs, "sacct", "--local", "--allusers", "--allocations", "--duplicates",
		"--noheader", "--noconvert", "--parsable", "--delimiter="+mark, "--format="+strings.Join(columns, ","),
		"--starttime="+stamp(from), "--endtime="+stamp(until))
	if err != nil {
		return nil, err
	}
	cells := strings.Split(output, mark)
	if cells = cells[:len(cells)-1]; len(cells)%len(columns) != 0 {
		return nil, errors.New("sacct did not print the columns that it was asked for; is it a wrapper?")
	}
	for row := range slices.Chunk(cells, len(columns)) {
		row[0] = row[0][strings.LastIndexByte(row[0], '\n')+1:] // after the last row's end, or a wrapper's lines
		rows = append(rows, row)
	}
	return rows, nil
}

func (l *jobLog) add(rows [][]string) {
	t := table{header: l.columns}
	listed := make(map[string]bool, len(rows))
	for _, row := range rows {
		key := t.cell(row, "JobID") + " " + t.cell(row, "Submit") + " " + t.cell(row, "Start")
		listed[key] = true
		arrival := t.cell(row, "Submit")
		if eligible := t.cell(row, "Eligible"); isTime(eligible) {
			arrival = max(arrival, eligible)
		}
		hasStarted, hasEnded := isTime(t.cell(row, "Start")), isTime(t.cell(row, "End"))
		// A job that has been stuck since before the lead-in would move the log's start by as long.
		if l.listed[key] || arrival < l.start && !hasStarted {
			continue
		}
		l.jobs++
		if !hasEnded {
			l.unfinished++
		} else if hasStarted && arrival >= l.since {
			l.studied++
		}
		if hasStarted && (l.firstArrival == "" || arrival < l.firstArrival) {
			l.firstArrival = strings.Clone(arrival)
		}
		if partition := t.cell(row, "Partition"); hasStarted && !l.filter.isPartition[partition] {
			l.strays++
		} else if hasStarted && !l.wasOpen[partition] {
			l.wasOpen[strings.Clone(partition)] = true
		}
		if m := memberOf(t.cell(row, "Account"), t.cell(row, "User")); l.firstJob[m] == 0 {
			l.firstJob[member{strings.Clone(m.account), strings.Clone(m.user)}] = l.jobs
		}
		l.write(row)
	}
	l.listed = listed
}

func (l *jobLog) write(row []string) {
	for i, column := range l.columns {
		switch column {
		case "SubmitLine":
			row[i] = l.filter.apply(row[i])
		case "State":
			row[i], _, _ = strings.Cut(row[i], " by ") // a user's number follows
		case "Constraints":
			row[i] = strings.Join(strings.Fields(row[i]), "")
		}
	}
	fmt.Fprint(l.out, l.filter.names.line(l.columns, row))
}

// isTime tells a moment from words such as Unknown and None.
func isTime(cell string) bool { return len(cell) == len(slurmTime) }

func (l *jobLog) users() int {
	users := map[string]bool{}
	for m := range l.firstJob {
		users[m.user] = true
	}
	return len(users)
}

func (c *collector) noteGapsInLog() {
	const manyUnfinished = 0.05
	if c.log.users() == 1 {
		c.lack(nil, "ALL THE JOBS ARE ONE USER'S. If others use this cluster, their jobs are hidden from you, and "+
			"the twin is wrong: ask an operator to collect it.")
	}
	if c.log.strays > 0 {
		c.lack(nil, "The log has %s from partitions that scontrol does not show. Those were removed, or are hidden "+
			"from you.", english.Plural(c.log.strays, "job", ""))
	}
	if float64(c.log.unfinished) > manyUnfinished*float64(c.log.studied) {
		c.lack(nil, "The log has %s still waiting or running, whose run time has to be guessed or left out. An "+
			"earlier --until avoids that.", english.Plural(c.log.unfinished, "job", ""))
	}
	if !slices.Contains(c.log.columns, "SubmitLine") {
		c.lack(nil, "This Slurm does not keep SubmitLine, so each job's shape is taken from what it was given.")
	}
}
