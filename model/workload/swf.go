package workload

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
)

// The fields of the Standard Workload Format 2.2 that matter here, from 0.
const (
	swfNumber         = 0
	swfSubmit         = 1
	swfWait           = 2
	swfRun            = 3
	swfAllocated      = 4
	swfRequestedCores = 7
	swfRequestedTime  = 8
	swfStatus         = 10
	swfUser           = 11
	swfPartition      = 15
	swfFields         = 18
)

type swfReader struct {
	*input.Fields
	log        *logBuilder
	partitions *division
	// procs and nodes are the header's sizes.
	procs, nodes int
	// summarised is the number of the last job that had a line for all of its run.
	summarised float64
}

func readSWF(text *input.Text, s source) (*model.Workload, error) {
	r := &swfReader{Fields: input.NewFields(text), log: newLogBuilder(text.LikelyLines()), partitions: newDivision("partition", s.partition), summarised: -1}
	r.OnComment = r.readComment
	for r.Next() {
		if r.Len() < swfFields {
			r.Fail("the line has %d fields, but a job in SWF has %d; is the file truncated?", r.Len(), swfFields)
		} else {
			r.readJob()
		}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	w := r.log.finish()
	if s.partition == "" { // the header's size is that of all partitions
		w.Trace.Cores = cmp.Or(r.procs, r.nodes)
	}
	return w, r.partitions.finish(w.Trace, s.file)
}

func (r *swfReader) readComment(comment []byte) {
	label, value, _ := bytes.Cut(comment, []byte(":"))
	var size *int
	switch label = bytes.Trim(label, "; \t"); {
	case bytes.EqualFold(label, []byte("MaxProcs")):
		size = &r.procs
	case bytes.EqualFold(label, []byte("MaxNodes")):
		size = &r.nodes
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

func (r *swfReader) readJob() {
	number, user, status := r.Number(swfNumber), r.Number(swfUser), r.Number(swfStatus)
	rec := record{
		submit: r.Number(swfSubmit), wait: r.Number(swfWait), run: r.Number(swfRun),
		requested: r.Number(swfRequestedTime), width: r.Number(swfRequestedCores),
	}
	if allocated := r.Number(swfAllocated); rec.width <= 0 {
		rec.width = allocated
	}
	r.Number(swfFields - 1) // a file cut short may end in a lone minus sign
	if status < 2 || status > 4 {
		r.summarised = number
	} else if number == r.summarised {
		note(r.log.w.Trace, "lines for parts of a swapped job, skipped", 1, false)
		return
	}
	partition := r.Field(swfPartition)
	if string(partition) == "-1" {
		partition = nil
	}
	if !r.partitions.admits(partition) {
		r.log.drop(r.partitions.reason, 1)
	} else if reason := rec.unusable(); reason != "" {
		r.log.drop(reason, 1)
	} else {
		r.keep(&rec, number, user)
	}
}

func (r *swfReader) keep(rec *record, number, user float64) {
	job, err := r.log.add(rec)
	if err != nil {
		r.Fail("%v", err)
	}
	r.partitions.keep()
	if !isInteger(number) || !isInteger(user) {
		r.Fail("the job's number and its user's must be whole numbers")
		return
	}
	r.log.ids.addNumber(job, int64(number))
	if user < 0 {
		r.log.users.add(job, nil, 0)
	} else {
		r.log.users.addNumber(job, int64(user), r.Line())
	}
}

func isInteger(x float64) bool { return math.Abs(x) < 1<<53 && x == float64(int64(x)) }
