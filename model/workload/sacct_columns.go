package workload

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/internal/input"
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
	sacctSuspended
	sacctTimelimit
	sacctTimelimitRaw
	// Those from here to sacctReqTRES give the cores, the best first.
	sacctNCPUS
	sacctAllocCPUS
	sacctAllocTRES
	sacctReqCPUS
	sacctReqTRES
	sacctState
	sacctUser
	sacctUID
	sacctCluster
	sacctPartition
	sacctColumns
)

// Any one of each list of columns will do.
var (
	sacctIDs   = []string{"JobID", "JobIDRaw"}
	sacctRuns  = []string{"Elapsed", "ElapsedRaw", "End"}
	sacctCores = []string{"NCPUS", "AllocCPUS", "AllocTRES", "ReqCPUS", "ReqTRES"}
)

// sacctSchema also names the columns into which users can put a bar or a line
// break, which sacct does not escape.
func sacctSchema(s source, head []byte) input.Schema {
	isID := func(text []byte) bool { _, ok := parseJobID(text); return ok }
	isTime := func(text []byte) bool { _, ok := parseTime(text); return ok }
	isDuration := func(text []byte) bool { _, ok := parseDuration(text); return ok }
	isMinutes := func(text []byte) bool { return isNumber(text) || isUnset(text) }
	isState := func(text []byte) bool { return parseState(text) != unknownState }
	limits := []string{"Timelimit", "TimelimitRaw"}
	columns := []input.Column{
		sacctJobID:        {Name: "JobID", MapKey: "id", Alternatives: sacctIDs, Fits: isID},
		sacctJobIDRaw:     {Name: "JobIDRaw", Alternatives: sacctIDs, Fits: isID},
		sacctSubmit:       {Name: "Submit", MapKey: "submit", Fits: isTime},
		sacctEligible:     {Name: "Eligible", Fits: isTime},
		sacctStart:        {Name: "Start", Fits: isTime},
		sacctEnd:          {Name: "End", Fits: isTime},
		sacctElapsed:      {Name: "Elapsed", MapKey: "runtime", Alternatives: sacctRuns, Fits: isDuration},
		sacctElapsedRaw:   {Name: "ElapsedRaw", Alternatives: sacctRuns, Fits: isNumber},
		sacctSuspended:    {Name: "Suspended", Fits: isDuration},
		sacctTimelimit:    {Name: "Timelimit", MapKey: "limit", Alternatives: limits, Fits: isDuration},
		sacctTimelimitRaw: {Name: "TimelimitRaw", Alternatives: limits, Fits: isMinutes},
		sacctNCPUS:        {Name: "NCPUS", MapKey: "cores", Alternatives: sacctCores, Fits: isNumber},
		sacctAllocCPUS:    {Name: "AllocCPUS", Alternatives: sacctCores, Fits: isNumber},
		sacctAllocTRES:    {Name: "AllocTRES", Alternatives: sacctCores, Fits: isTRES},
		sacctReqCPUS:      {Name: "ReqCPUS", Alternatives: sacctCores, Fits: isNumber},
		sacctReqTRES:      {Name: "ReqTRES", Alternatives: sacctCores, Fits: isTRES},
		sacctState:        {Name: "State", Fits: isState, Kept: true},
		sacctUser:         {Name: "User", MapKey: "user", Alternatives: []string{"UID"}},
		sacctUID:          {Name: "UID", Alternatives: []string{"User"}, Fits: isNumber},
		sacctCluster:      {Name: "Cluster", Kept: true},
		sacctPartition:    {Name: "Partition", Kept: !s.onNodes},
	}
	ordinary := "allocgres reqgres"
	if s.onNodes {
		columns, ordinary = append(columns, sacctNodeColumns()...), "qosraw qosreq reservationid"
	}
	addUnused := func(c input.Column) {
		if c.Unused = true; !slices.ContainsFunc(columns, func(used input.Column) bool { return used.Name == c.Name }) {
			columns = append(columns, c)
		}
	}
	for i, c := range columns {
		if c.MapKey != "" && s.mapping.Gives(c.MapKey) { // such a column may be written otherwise
			columns[i].Fits = nil
		}
	}
	for name := range strings.FieldsSeq("GID NNodes AllocNodes ReqNodes") { // these help to line a row up
		addUnused(input.Column{Name: name, Fits: startsWithNumber, Kept: true})
	}
	for name := range strings.FieldsSeq("JobName Comment Constraints Licenses McsLabel WCKey") {
		addUnused(input.Column{Name: name, Free: true, Kept: true})
	}
	// These are long and seldom repeat, so they are attributes only if the map asks for them.
	const longText = "AdminComment SystemComment Container Extra SubmitLine WorkDir StdIn StdOut StdErr"
	for name := range strings.FieldsSeq(longText) {
		addUnused(input.Column{Name: name, Free: true})
	}
	header := splitFormat(s.columns)
	return input.Schema{
		Columns: columns, Header: header, Delimiter: findDelimiter(head, header), Mapping: s.mapping,
		Ordinary: ordinary, KeepsOthers: true, TimeZone: s.timeZone, OwnNumber: sacctNumber,
	}
}

// splitFormat splits a list as given to sacct --format, where a name may have a width: JobName%30.
func splitFormat(list string) (names []string) {
	for field := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '|' }) {
		name, _, _ := strings.Cut(field, "%")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

var delimiterInHeader = sync.OnceValue(func() *regexp.Regexp {
	const (
		punctuation = `([^\pL\pN\s"_]+)`
		besideName  = `\bJobID(?:Raw)?` + punctuation + `\pL|\pL` + punctuation + `JobID\r?$`
	)
	return regexp.MustCompile(`(?m)^[^\d\n]*?(?:` + besideName + `)[^\d\n]*$`)
})

// findDelimiter returns what was given to sacct --delimiter, or "" if that is a usual separator.
// It stands beside JobID in the header, or after the id that starts a log with these columns.
func findDelimiter(head []byte, columns []string) string {
	const (
		fewestColumns = 4
		afterID       = `^\d[\d_]*([^\pL\pN\s"_.+\[-]+).*`
	)
	var match [][]byte
	if bytes.Contains(head, []byte("JobID")) { // which spares other formats the slow search
		match = delimiterInHeader().FindSubmatch(head)
	}
	if match == nil && columns != nil {
		match = regexp.MustCompile(afterID).FindSubmatch(head)
		if match != nil && len(bytes.Trim(match[1], ",;|")) == 0 { // empty cells repeat a usual separator
			return ""
		}
	}
	if match == nil {
		return ""
	}
	line, delimiter := string(match[0]), string(slices.Concat(match[1:]...))
	if slices.Contains([]string{",", ";", "|"}, delimiter) ||
		strings.Count(line, delimiter) < max(fewestColumns, len(columns))-1 {
		return ""
	}
	return delimiter
}

// hasSacctHeader reports whether a header has a job's id and cores under sacct's names, and one of its times.
func hasSacctHeader(text *input.Text) bool {
	delimiter := findDelimiter(text.Head, nil)
	has := func(names []string) bool { return hasColumn(text, delimiter, names...) }
	return has(sacctIDs) && has(sacctRuns) && has(sacctCores)
}

// isPaddedSacct recognises sacct's output for terminals, which cuts values short.
func isPaddedSacct(text *input.Text) bool {
	header, rest, _ := bytes.Cut(text.Head, []byte("\n"))
	return bytes.Contains(header, []byte("JobID ")) && bytes.HasPrefix(rest, []byte("-----"))
}
