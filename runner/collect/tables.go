package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// table is what sacctmgr printed. One that could not be had has no rows.
type table struct {
	header []string
	rows   [][]string
}

func (t table) cell(row []string, column string) string {
	if i := slices.Index(t.header, column); i >= 0 {
		return row[i]
	}
	return ""
}

// query asks sacctmgr for a table that the twin can do without.
type query struct {
	// what names the table in a sentence, and loss says what follows if it is missing.
	what, loss string
	// hiddenBy is the word of PrivateData that hides it, or part of it.
	hiddenBy string
	words    []string
	// columns are in every supported Slurm. None holds free text.
	columns string
}

func (c *collector) associationsQuery() query {
	return query{
		"associations", "All users have equal shares, and no limits of their own.", "users",
		[]string{"associations", c.thisCluster()},
		"Account,User,Partition,ParentName,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins," +
			"GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS",
	}
}

func qosQuery() query {
	return query{
		"QOS", "Their priorities, limits and preemption are not replayed.", "", []string{"qos"},
		"Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThres,UsageFactor,GrpTRES," +
			"GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall," +
			"MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES",
	}
}

// reservationsQuery looks past the period, since a reservation keeps long jobs from starting well before it.
func (c *collector) reservationsQuery() query {
	const ahead = 30 * day
	return query{
		"reservations", "Reserved nodes are open to every job.", "reservations",
		[]string{
			"reservations", c.thisCluster(),
			"Start=" + stamp(c.Period.start()), "End=" + stamp(c.Period.Until.Add(ahead)),
		},
		"Name,Start,End,Nodename,Flags,TRES",
	}
}

func (c *collector) eventsQuery() query {
	return query{
		"node outages", "Every node is up all the time, so simulated waits may be too short.", "events",
		[]string{
			"events", c.thisCluster(), "Event=Node", "Start=" + stamp(c.Period.start()), "End=" + stamp(c.Period.Until),
		},
		"NodeName,TimeStart,TimeEnd,State",
	}
}

func (c *collector) thisCluster() string { return "Cluster=" + c.settings.get("ClusterName") }

func (c *collector) readOptional(ctx context.Context, q query) table {
	t, err := c.readTable(ctx, q)
	if err != nil && ctx.Err() == nil {
		c.lack(err, "The %s could not be read. %s", q.what, q.loss)
	}
	return t
}

func (c *collector) readTable(ctx context.Context, q query) (t table, err error) {
	if c.hidden[q.hiddenBy] {
		return t, fmt.Errorf("PrivateData=%s hides them from all but operators", q.hiddenBy)
	}
	output, err := askDatabase(ctx, append(q.words, "format="+q.columns)...)
	if _, isMissing := errors.AsType[*param.InputError](err); isMissing {
		return t, errors.New("sacctmgr is not on PATH")
	} else if err != nil {
		return t, err
	}
	width := strings.Count(q.columns, ",") + 1
	for line := range strings.Lines(output) {
		switch cells := strings.Split(strings.TrimRight(line, "\r\n"), "|"); {
		case len(cells) == 1: // an empty line, or one from a site's wrapper
		case len(cells) != width:
			return table{}, fmt.Errorf("sacctmgr printed %d columns for %d: %s", len(cells), width, param.Quote(line))
		case t.header == nil:
			t.header = cells
		default:
			t.rows = append(t.rows, cells)
		}
	}
	return t, nil
}

// addTable writes a table as sacctmgr does, unless it is empty.
func (c *collector) addTable(file string, t table) {
	if len(t.rows) == 0 {
		return
	}
	columns := slices.Clone(t.header)
	if i := slices.Index(columns, "Name"); i >= 0 {
		columns[i] = map[string]string{qosFile: "QOS", reservationsFile: "Reservation"}[file]
	}
	lines := []string{strings.Join(t.header, "|") + "\n"}
	for _, row := range t.rows {
		lines = append(lines, c.names.line(columns, row))
	}
	c.add(file, []byte(strings.Join(lines, "")))
}

// outages drops the events that only mark a controller's start, or a node that is yet to come.
func outages(events table) table {
	events.rows = slices.DeleteFunc(events.rows, func(row []string) bool {
		state := events.cell(row, "State")
		return strings.HasPrefix(state, "UNK") || strings.HasPrefix(state, "FUT")
	})
	return events
}

// onKnownNodes drops the nodes that have left the cluster, and the rows that have no others. It sorts
// by time, since sacctmgr's order is that of the names.
func (c *collector) onKnownNodes(t table) table {
	nodes := slices.Index(t.header, "NodeName")
	if nodes < 0 {
		return t
	}
	t.rows = slices.DeleteFunc(t.rows, func(row []string) bool {
		row[nodes], _ = c.splitNodes(row[nodes])
		return row[nodes] == ""
	})
	key := func(row []string) string { return t.cell(row, "TimeStart") + t.cell(row, "TimeEnd") + row[nodes] }
	slices.SortStableFunc(t.rows, func(a, b []string) int { return strings.Compare(key(a), key(b)) })
	return t
}
