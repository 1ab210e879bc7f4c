package workload

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// The fields of the Standard Workload Format 2.2 that matter here, from 0.
const (
	swfNumber          = 0
	swfSubmit          = 1
	swfWait            = 2
	swfRun             = 3
	swfAllocated       = 4
	swfRequestedCores  = 7
	swfRequestedTime   = 8
	swfRequestedMemory = 9
	swfStatus          = 10
	swfUser            = 11
	swfGroup           = 12
	swfExecutable      = 13
	swfQueue           = 14
	swfPartition       = 15
	swfPreceding       = 16
	swfThinkTime       = 17
	swfFields          = 18
)

// swfAttributes are the fields that are kept as attributes, if some job has them.
var swfAttributes = [...]struct {
	field int
	name  string
}{
	{swfStatus, "status"}, {swfGroup, "group"}, {swfExecutable, "executable"}, {swfQueue, "queue"},
	{swfPartition, "partition"},
}

// swfLine is a line for a job, or for a part of one.
type swfLine struct {
	logRecord
	number, user, status float64
	partition            []byte
	line                 int
	// row is its place among the lines that a swfMap kept.
	row int32
	// attributes has unknown for a field that is no whole number from 0.
	attributes [len(swfAttributes)]float64
}

type swfReader struct {
	*input.Fields
	log        *logBuilder
	partitions *logFilter
	mapped     *swfMap
	attributes [len(swfAttributes)]columnar.Builder[float64]
	values     [len(swfAttributes)][]float64
	// procs and nodes are the header's sizes, and preempts says that it has "Preemption: Yes".
	procs, nodes int
	preempts     bool
	// unixStart is the header's date of time 0, or 0.
	unixStart int64
	// unused marks the fields that would matter if they were modelled, and that some job has.
	// The last stands for any beyond the format's.
	unused [swfFields + 1]bool
}

func readSWF(text *input.Text, s source) (*model.Workload, error) {
	r := newSWFReader(text, s)
	var l swfLine
	for highest := -1.0; r.readLine(&l); highest = max(highest, l.number) {
		if l.isPart() || r.preempts && l.number <= highest {
			return readSplitSWF(s)
		}
		r.add(&l)
	}
	return r.finish(s)
}

// readSplitSWF starts again, for the rare log whose lines must all be held to make its jobs.
func readSplitSWF(s source) (*model.Workload, error) {
	text, err := input.Open(s.file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	r, parts := newSWFReader(text, s), swfParts{byNumber: map[float64]int{}}
	for l := (swfLine{}); r.readLine(&l); {
		l.partition = bytes.Clone(l.partition)
		parts.add(l, r.preempts)
	}
	for i := range parts.jobs {
		r.add(&parts.jobs[i].swfLine)
	}
	r.log.note("lines for parts of a swapped job, skipped", parts.skipped)
	r.log.note("lines for parts of a swapped job, joined to its first", parts.joined)
	return r.finish(s)
}

func newSWFReader(text *input.Text, s source) *swfReader {
	r := &swfReader{
		Fields: input.NewFields(text), log: newLogBuilder(text.LikelyLines(), s.onNodes),
		partitions: newLogFilter("partition", s.partition),
	}
	for i := range r.attributes {
		r.attributes[i] = columnar.NewBuilder(&r.values[i], unknown, cap(r.log.w.Length))
	}
	r.OnComment = r.readComment
	r.mapped = newSWFMap(r.Fields, text, s)
	return r
}

func (r *swfReader) finish(s source) (*model.Workload, error) {
	if r.Err() != nil {
		return nil, r.Err()
	}
	w := r.log.finish()
	if s.partition == "" { // the header's size is that of all partitions
		w.Trace.Cores = cmp.Or(r.procs, r.nodes)
	}
	w.UnixTime = float64(r.unixStart)
	for i, values := range r.values {
		for job, value := range values {
			if value == unknown {
				values[job] = math.NaN()
			}
		}
		if values != nil {
			w.Attributes = append(w.Attributes, &model.Attribute{Name: swfAttributes[i].name, Numbers: values})
		}
	}
	if r.mapped != nil {
		r.mapped.addAttributes(w)
	}
	var unused []string
	for field, name := range [...]string{
		swfRequestedMemory: "10 (requested memory)", swfPreceding: "17 (preceding job)",
		swfThinkTime: "18 (think time)",
		swfFields:    "19 onwards",
	} {
		if r.unused[field] && (r.mapped == nil || !r.mapped.Reads(field)) {
			unused = append(unused, name)
		}
	}
	w.Notices = input.Notice(s.file.Name, input.NotUsed("field", unused))
	return w, r.partitions.finish(w.Trace, s.file)
}

func (r *swfReader) readComment(comment []byte) {
	label, value, _ := bytes.Cut(comment, []byte(":"))
	var size *int
	label = bytes.Trim(label, "; \t")
	switch {
	case bytes.EqualFold(label, []byte("MaxProcs")):
		size = &r.procs
	case bytes.EqualFold(label, []byte("MaxNodes")):
		size = &r.nodes
	case bytes.EqualFold(label, []byte("UnixStartTime")):
		r.unixStart, _, _ = cutNumber(bytes.TrimSpace(value))
		return
	case bytes.EqualFold(label, []byte("Preemption")):
		r.preempts = input.Fold(string(value)) == "yes"
		return
	default:
		return
	}
	// Sizes of partitions may follow in brackets.
	value = bytes.TrimLeft(value, " \t;")
	if end := bytes.IndexAny(value, " \t;("); end >= 0 {
		value = value[:end]
	}
	if n, err := strconv.Atoi(string(bytes.TrimRight(value, ","))); err == nil && n > 0 && n <= model.MaxCores {
		*size = n
	} else if len(value) > 0 && value[0] != '-' && value[0] != '0' {
		r.Fail("%s: %s is not a whole number up to %d", label, input.Quote(value), model.MaxCores)
	}
}

// readLine reads the next line that workload.where keeps, and reports whether there is one.
func (r *swfReader) readLine(l *swfLine) bool {
	for r.readFields(l) {
		if r.mapped == nil || r.mapped.apply(l) {
			return true
		}
		r.log.note(whereReason, 1)
	}
	return false
}

func (r *swfReader) readFields(l *swfLine) bool {
	if !r.Next() {
		return false
	}
	if r.Len() < swfFields {
		r.Fail("the line has %d fields, but a job in SWF has %d; is the file truncated?", r.Len(), swfFields)
		return false
	}
	l.number = r.Number(swfNumber)
	l.user = r.Number(swfUser)
	l.status = r.Number(swfStatus)
	l.line = r.Line()
	l.submit = r.Number(swfSubmit)
	l.wait = r.Number(swfWait)
	l.run = r.Number(swfRun)
	l.requested, l.width = r.Number(swfRequestedTime), r.Number(swfRequestedCores)
	if allocated := r.Number(swfAllocated); l.width <= 0 {
		l.width = allocated
	}
	l.partition = r.Field(swfPartition)
	if string(l.partition) == "-1" {
		l.partition = nil
	}
	for i := range swfAttributes {
		l.attributes[i] = unknown
		if value, isWhole := r.Whole(swfAttributes[i].field); isWhole {
			l.attributes[i] = value
		}
	}
	r.Number(swfFields - 1) // a file cut short may end in a lone minus sign
	for _, field := range [...]int{swfRequestedMemory, swfPreceding, swfThinkTime} {
		if first := r.Field(field)[0]; first != '-' && first != '0' {
			r.unused[field] = true
		}
	}
	if r.Len() > swfFields {
		r.unused[swfFields] = true
	}
	return true
}

func (r *swfReader) add(l *swfLine) {
	if !r.partitions.admits(l.partition) {
		r.log.note(r.partitions.reason, 1)
		return
	}
	if reason := l.unusable(); reason != "" {
		r.log.drop(reason, 1)
		return
	}
	job, err := r.log.add(&l.logRecord)
	if err != nil {
		r.FailAt(l.line, "%v", err)
	}
	r.partitions.keep()
	if !isInteger(l.number) || !isInteger(l.user) {
		r.FailAt(l.line, "the job's number and its user's must be whole numbers")
	}
	if r.Err() != nil {
		return
	}
	r.log.ids.addNumber(job, int64(l.number))
	if r.mapped != nil {
		r.mapped.rows = append(r.mapped.rows, l.row)
	}
	for i, value := range l.attributes {
		r.attributes[i].Add(job, value)
	}
	if l.user < 0 {
		r.log.users.Add(job, nil, 0)
	} else {
		r.log.users.AddNumber(job, int64(l.user), l.line)
	}
}

func isInteger(x float64) bool { return math.Abs(x) < 1<<53 && x == float64(int64(x)) }
