package workload

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// The columns that are read only for a platform that has nodes. They follow the others.
const (
	sacctNNodes = sacctColumns + iota
	sacctAllocNodes
	sacctReqNodes
	sacctNodeList
	sacctNTasks
	sacctReqMem
	sacctReqGRES
	sacctAllocGRES
	sacctAccount
	sacctQOS
	sacctReservation
	sacctConstraints
	sacctSubmitLine
)

func sacctNodeColumns() []input.Column {
	counts := []string{"NNodes", "AllocNodes", "ReqNodes", "AllocTRES", "NodeList"}
	lists := []string{"ReqTRES", "AllocTRES"}
	return []input.Column{
		sacctNNodes:      {Name: "NNodes", MapKey: "nodes", Alternatives: counts, Fits: startsWithNumber},
		sacctAllocNodes:  {Name: "AllocNodes", Alternatives: counts, Fits: startsWithNumber},
		sacctReqNodes:    {Name: "ReqNodes", Alternatives: counts, Fits: startsWithNumber},
		sacctNodeList:    {Name: "NodeList", Alternatives: counts},
		sacctNTasks:      {Name: "NTasks"},
		sacctReqMem:      {Name: "ReqMem", Alternatives: lists},
		sacctReqGRES:     {Name: "ReqGRES", Alternatives: lists},
		sacctAllocGRES:   {Name: "AllocGRES", Alternatives: lists},
		sacctAccount:     {Name: "Account"},
		sacctQOS:         {Name: "QOS"},
		sacctReservation: {Name: "Reservation"},
		sacctConstraints: {Name: "Constraints", MapKey: "features", Free: true},
		sacctSubmitLine:  {Name: "SubmitLine", Free: true, Starts: startsSubmitLine},
	}[sacctColumns:]
}

// sacctNodes is what a sacctReader needs besides, for a platform that has nodes.
type sacctNodes struct {
	requests                    *requestBuilder
	accounts, qos, reservations *columnar.LabelBuilder
	// rows has one for each job that is kept.
	rows        []sacctRow
	withdrawals withdrawals
	// The rest is of the current row.
	facts   shapeFacts
	request nodes.Request
}

func newSacctNodes(w *model.Workload, capacity int) *sacctNodes {
	w.Requests.Index = make([]int32, 0, capacity)
	return &sacctNodes{
		requests: newRequestBuilder(&w.Requests), rows: make([]sacctRow, 0, capacity),
		accounts: columnar.NewLabelBuilder(&w.Account, capacity), qos: columnar.NewLabelBuilder(&w.QOS, capacity),
		withdrawals:  withdrawals{pending: map[uint64]int{}},
		reservations: columnar.NewLabelBuilder(&w.Reservation, capacity),
	}
}

// readRequest reads what a job asked of nodes.
func (r *sacctReader) readRequest(job *sacctJob, id jobID) {
	f := &r.nodes.facts
	*f = shapeFacts{
		asked: r.amounts(sacctReqTRES), given: r.amounts(sacctAllocTRES), tasks: r.count(sacctNTasks),
		line: parseSubmitLine(r.validText(sacctSubmitLine), int(id.component)),
		gres: parseGRES(r.validText(sacctReqGRES)), features: r.validText(sacctConstraints),
		partition: r.Text(sacctPartition),
	}
	f.asked.cores = cmp.Or(r.count(sacctReqCPUS), f.asked.cores)
	f.asked.nodes = cmp.Or(f.asked.nodes, r.count(sacctReqNodes))
	f.given.cores = int32(max(min(job.width, model.MaxCores), 1))
	if f.given.nodes = cmp.Or(f.given.nodes, r.count(sacctNNodes), r.count(sacctAllocNodes)); f.given.nodes == 0 {
		f.given.nodes = r.countHosts()
	}
	if f.given.gpus.count == 0 {
		f.given.gpus = parseGRES(r.validText(sacctAllocGRES))
	}
	if max(f.given.nodes, f.asked.nodes) > nodes.MaxNodes {
		r.Fail("the job has more nodes than the limit of %d", nodes.MaxNodes)
	}
	r.readMemory(f)
	request, assumed := f.request()
	if r.Lost(sacctConstraints) && request.Features == "" {
		assumed |= unreadFeatures
	}
	if r.nodes.request = request; job.width == float64(f.given.cores) { // or else it is refused
		job.width = float64(request.Cores)
	}
	job.remarks |= assumed
	r.findLimit(job, f.line.limit)
}

// findLimit works out a requested time that the row does not state. A job that is logged as having none,
// and did not time out, is left so: the policy slurm gives it its partition's.
func (r *sacctReader) findLimit(job *sacctJob, fromLine float64) {
	const minute = 60
	switch hasColumn := r.Has(sacctTimelimit) || r.Has(sacctTimelimitRaw); {
	case job.requested > 0:
	case fromLine > 0 && !hasColumn:
		job.requested = fromLine
	case job.ending == killed: // Slurm kills some seconds late, which would be more than MaxTime
		job.requested = max(math.Floor(job.run/minute), 1) * minute
	case job.run > 0 && !hasColumn:
		job.requested = math.Ceil(job.run/minute) * minute
		job.remarks |= assumedLimit
	}
}

// keepRequest adds what readRequest found to a job that was just added.
func (r *sacctReader) keepRequest(job int, kept *sacctJob, id jobID) {
	n, line := r.nodes, &r.nodes.facts.line
	n.requests.add(n.request)
	label := func(b *columnar.LabelBuilder, column int, fromLine string) {
		if r.Given(column) {
			b.AddCell(job, r.Table, column)
		} else {
			b.Add(job, []byte(fromLine), r.Line())
		}
	}
	label(n.accounts, sacctAccount, line.account)
	label(n.qos, sacctQOS, line.qos)
	label(n.reservations, sacctReservation, line.reservation)
	n.rows = append(n.rows, r.newRow(kept, id))
}

// validText returns a cell in which users may have written anything.
func (r *sacctReader) validText(column int) string {
	if !r.Given(column) {
		return ""
	}
	return strings.ToValidUTF8(string(r.Bytes(column)), "?")
}

// count returns the least of a range such as 2-4, and 0 for an empty cell.
func (r *sacctReader) count(column int) int32 {
	if count, ok := r.Whole(column); ok && count <= model.MaxCores || !r.Given(column) {
		return int32(count)
	}
	least, _, _ := strings.Cut(string(r.Bytes(column)), "-")
	count := slurmCount(least)
	if count == 0 && strings.Trim(least, "0.") != "" || count > model.MaxCores {
		r.Refuse(column, "is not a count")
		return 0
	}
	return count
}

func (r *sacctReader) hasNoNodes() bool {
	isNone := bytes.HasPrefix(r.Bytes(sacctNodeList), []byte("None"))
	return isNone || r.Has(sacctAllocTRES) && !r.Given(sacctAllocTRES)
}

func (r *sacctReader) countHosts() int32 {
	if !r.Given(sacctNodeList) || r.hasNoNodes() {
		return 0
	}
	hosts, err := slurmtext.Hosts(string(r.Bytes(sacctNodeList)), nodes.MaxNodes)
	if err != nil {
		r.Fail("%s: %v", r.Subject(sacctNodeList), err)
	}
	return int32(len(hosts))
}

// amounts reads a list of trackable resources.
func (r *sacctReader) amounts(column int) (a amounts) {
	if a.isListed = r.Given(column); !a.isListed {
		return a
	}
	var typed gpuCount
	for name, value := range slurmtext.Pairs(string(r.Bytes(column))) {
		ok := true
		switch kind, isTyped := strings.CutPrefix(name, "gres/gpu:"); {
		case name == "cpu":
			a.cores = slurmCount(value)
		case name == "node":
			a.nodes = slurmCount(value)
			ok = a.nodes > 0 || value == "0"
		case name == "mem":
			a.memory, ok = parseTotalMemory(value)
		case name == "gres/gpu":
			a.gpus.count = min(slurmCount(value), nodes.MaxGPUs)
			ok = a.gpus.count > 0 || value == "0"
		case isTyped:
			var more gpuCount
			more, ok = parseGPUs(strings.ToValidUTF8(kind, "?") + ":" + value)
			typed = typed.plus(more)
		}
		if !ok {
			r.Refuse(column, "is not a list such as cpu=4,mem=8G")
		}
	}
	if typed.count >= a.gpus.count {
		a.gpus = typed
	}
	return a
}

// parseTotalMemory reads a size. One that sacct has rounded, such as 182.62G, is taken at its least,
// since a little more than a node has would never run.
func parseTotalMemory(text string) (bytes int64, ok bool) {
	bytes, ok = slurmtext.Memory(text)
	if _, fraction, _ := strings.Cut(text, "."); ok && bytes > 0 && len(fraction) == 3 &&
		fraction[:2] != "00" && fraction[:2] != "50" {
		rounding, _ := slurmtext.Memory("0.005" + fraction[2:])
		bytes -= rounding
	}
	return bytes, ok
}

// readMemory reads ReqMem, which is for each core as 2800Mc, for each node as 64Gn, and otherwise a total.
func (r *sacctReader) readMemory(f *shapeFacts) {
	// Some versions let the bit that means "for each core" into the number.
	const perCoreBit = 1 << 31 * slurmtext.Megabyte
	text := string(r.Bytes(sacctReqMem))
	if !r.Given(sacctReqMem) || strings.HasSuffix(text, "?") { // sacct's mark of a size that it does not know
		return
	}
	unit := text[len(text)-1]
	if unit == 'c' || unit == 'n' {
		text = text[:len(text)-1]
	}
	switch bytes, ok := parseTotalMemory(text); {
	case !ok:
		r.Refuse(sacctReqMem, "is not a size such as 64G or 2800Mc")
	case unit == 'c' || bytes >= perCoreBit:
		f.memoryPerCore = share(bytes%perCoreBit, 1)
	case unit == 'n':
		f.memoryPerNode = share(bytes, 1)
	default:
		f.asked.memory = cmp.Or(f.asked.memory, bytes)
	}
}
