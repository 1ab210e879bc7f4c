package workload

import (
	"bytes"
	"time"

	"github.com/gridsweep/gridsweep/model/input"
)

// The columns of a sacct log that are read, in the order of sacctSchema.
const (
	sacctJobID = iota
	sacctJobIDRaw
	sacctSubmit
	sacctEligible
	sacctStart
	sacctEnd
	sacctElapsed
	sacctElapsedRaw
	sacctTimelimit
	sacctTimelimitRaw
	sacctNCPUS
	sacctAllocCPUS
	sacctReqCPUS
	sacctState
	sacctUser
	sacctUID
	sacctCluster
	sacctPartition
	sacctColumns
)

// sacctSchema also names the columns into which users can put a bar, which
// sacct does not escape.
func sacctSchema(header []string) input.Schema {
	isID := func(text []byte) bool { _, ok := parseJobID(text); return ok }
	isTime := func(text []byte) bool { _, ok := parseTime(text, time.UTC); return ok && len(text) > 0 }
	isDuration := func(text []byte) bool { _, ok := parseDuration(text); return ok && len(text) > 0 }
	isMinutes := func(text []byte) bool { return isNumber(text) || len(text) > 0 && isUnset(text) }
	columns := []input.Column{
		sacctJobID:        {Name: "JobID", Fits: isID},
		sacctJobIDRaw:     {Name: "JobIDRaw", Fits: isID},
		sacctSubmit:       {Name: "Submit", Fits: isTime},
		sacctEligible:     {Name: "Eligible", Fits: isTime},
		sacctStart:        {Name: "Start", Fits: isTime},
		sacctEnd:          {Name: "End", Fits: isTime},
		sacctElapsed:      {Name: "Elapsed", Fits: isDuration},
		sacctElapsedRaw:   {Name: "ElapsedRaw", Fits: isNumber},
		sacctTimelimit:    {Name: "Timelimit", Fits: isDuration},
		sacctTimelimitRaw: {Name: "TimelimitRaw", Fits: isMinutes},
		sacctNCPUS:        {Name: "NCPUS", Fits: isNumber},
		sacctAllocCPUS:    {Name: "AllocCPUS", Fits: isNumber},
		sacctReqCPUS:      {Name: "ReqCPUS", Fits: isNumber},
		sacctState:        {Name: "State"},
		sacctUser:         {Name: "User"},
		sacctUID:          {Name: "UID", Fits: isNumber},
		sacctCluster:      {Name: "Cluster"},
		sacctPartition:    {Name: "Partition"},
	}
	for _, name := range []string{"GID", "NNodes", "AllocNodes", "ReqNodes"} { // unused, but help to line a row up
		columns = append(columns, input.Column{Name: name, Fits: func(text []byte) bool { _, _, ok := cutNumber(text); return ok }})
	}
	for _, name := range []string{
		"JobName", "Comment", "AdminComment", "SystemComment", "Constraints", "Container", "Extra", "Licenses",
		"SubmitLine", "WorkDir", "StdIn", "StdOut", "StdErr",
	} {
		columns = append(columns, input.Column{Name: name, Free: true})
	}
	return input.Schema{Columns: columns, Header: header}
}

// isPaddedSacct recognises sacct's output for terminals, which cuts values short.
func isPaddedSacct(text *input.Text) bool {
	header, rest, _ := bytes.Cut(text.Head, []byte("\n"))
	return bytes.Contains(header, []byte("JobID ")) && bytes.HasPrefix(rest, []byte("-----"))
}
