package workload

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// On nodes, several rows may make one job: its runs, if it was requeued, and its parts.

// sameJobWithin is how far apart the times may be that tie two rows to each other. An id that Slurm
// gives again comes much later.
const sameJobWithin = hour

// sacctRow is what is needed to find the rows that belong together.
type sacctRow struct {
	// family is a hash of the cluster and the 12 of 12, 12_3 or 12+1, and member is the 3 or the 1.
	family         uint64
	number, member int64
	// submitted is the time of Submit, and listed what tells this run from the job's others in every dump.
	submitted, listed int64
	// hosts is empty unless the run needs them.
	hosts    string
	throttle int32
	remarks  remarks
	kind     idKind
	// hold says that it was submitted with --hold, and isGone that another row stands for it.
	hold, isGone bool
}

func (r *sacctReader) newRow(job *sacctJob, id jobID) sacctRow {
	line, hosts := &r.nodes.facts.line, ""
	if r.source.needsHosts && r.Given(sacctNodeList) && !r.hasNoNodes() {
		hosts = r.Text(sacctNodeList)
	}
	return sacctRow{
		family: xxh3.HashSeed(r.Bytes(sacctCluster), uint64(id.number)), number: id.number,
		member: id.component + id.task, kind: id.kind, submitted: job.queued, listed: job.submitted,
		throttle: line.throttle, remarks: job.remarks, hold: line.hold, hosts: hosts,
	}
}

// joinRows makes jobs of the rows, which are listed in their order, and returns the jobs in theirs.
func (r *sacctReader) joinRows(order []int32) []int32 {
	w, rows := r.log.w, r.nodes.rows
	for _, family := range families(rows, order) {
		r.joinRuns(family)
		family = slices.DeleteFunc(family, func(job int32) bool { return rows[job].isGone })
		slices.SortStableFunc(family, func(a, b int32) int { return cmp.Compare(rows[a].submitted, rows[b].submitted) })
		for len(family) > 0 {
			first, count := &rows[family[0]], 1
			for count < len(family) && rows[family[count]].kind == first.kind &&
				rows[family[count]].submitted <= first.submitted+sameJobWithin {
				count++
			}
			r.joinMembers(family[:count])
			family = family[count:]
		}
	}
	held, hosts := columnar.NewBuilder(&w.Held, 0, len(rows)), columnar.NewLabelBuilder(&w.RecordedNodes, len(rows))
	for job := range rows {
		held.Add(job, heldFor(w.Submit[job], rows[job].submitted, rows[job].hold))
		hosts.Add(job, []byte(rows[job].hosts), 0)
	}
	order = slices.DeleteFunc(order, func(job int32) bool { return rows[job].isGone })
	extendPreempted(w, rows, order)
	labelArrays(w, rows)
	sortTasks(rows, order)
	r.noteRemarks(order)
	return order
}

// families returns the rows of each family that may have more than one.
func families(rows []sacctRow, order []int32) (all [][]int32) {
	places := map[uint64]int{}
	for _, job := range order {
		row := &rows[job]
		isAlone := row.kind == plainID && row.remarks&(wasInterrupted|wasRunning) == 0
		if _, known := places[row.family]; !known && !isAlone {
			places[row.family] = len(places)
		}
	}
	all = make([][]int32, len(places))
	for _, job := range order {
		if place, known := places[rows[job].family]; known {
			all[place] = append(all[place], job)
		}
	}
	return all
}

// joinRuns leaves one row for each job in a family: its first, with the request, length and start of its last.
func (r *sacctReader) joinRuns(family []int32) {
	w, rows := r.log.w, r.nodes.rows
	slices.SortStableFunc(family, func(a, b int32) int {
		return cmp.Or(cmp.Compare(rows[a].member, rows[b].member), cmp.Compare(rows[a].listed, rows[b].listed),
			cmp.Compare(rows[a].remarks&wasRunning, rows[b].remarks&wasRunning), cmp.Compare(w.Submit[a], w.Submit[b]))
	})
	first, last := family[0], family[0]
	for _, job := range family[1:] {
		whole, run := &rows[first], &rows[job]
		end := w.Submit[first] + max(model.Optional(w.RecordedWait, int(first)), 0) + w.Length[first]
		switch isSame := run.member == whole.member && run.kind == whole.kind; {
		case isSame && run.remarks&wasRunning != 0 && run.listed == rows[last].listed: // a later dump has its end
			run.isGone = true
			r.log.drop(running.reason(), 1) // which that dump's row has taken back
		case isSame && whole.remarks&wasInterrupted != 0 && float64(run.submitted) <= end+sameJobWithin:
			copyRun(w, int(first), int(job))
			if w.Requests.Index[first] = w.Requests.Index[job]; w.Cores != nil {
				w.Cores[first] = w.Cores[job]
			}
			moveSubmit(w, int(job), w.Submit[first])
			if w.RecordedWait != nil {
				w.RecordedWait[first] = w.RecordedWait[job]
			}
			whole.remarks, whole.hosts = run.remarks|wasRequeued, run.hosts
			run.isGone, last = true, job
		default:
			first, last = job, job
		}
	}
}

// joinMembers takes the tasks of one array, or the parts of one job.
func (r *sacctReader) joinMembers(members []int32) {
	w, rows := r.log.w, r.nodes.rows
	slices.SortStableFunc(members, func(a, b int32) int { return cmp.Compare(rows[a].member, rows[b].member) })
	switch whole := &rows[members[0]]; {
	case whole.kind == taskID && whole.throttle > 0:
		// Slurm calls a task eligible once the throttle lets it start, but the replay has a throttle of its own.
		eligible := slices.Min(columnar.Select(w.Submit, members))
		for _, task := range members {
			moveSubmit(w, int(task), eligible)
		}
	case whole.kind == partID && len(members) > 1:
		if err := joinParts(w, r.nodes.requests, members); err != nil {
			r.FailAt(0, "job %d: %v", whole.number, err)
		}
		w.Name[members[0]] = strconv.FormatInt(whole.number, 10)
		for _, part := range members[1:] {
			whole.remarks, rows[part].isGone = whole.remarks|rows[part].remarks|hasParts, true
			whole.hosts = strings.Trim(whole.hosts+","+rows[part].hosts, ",")
		}
	}
}

func labelArrays(w *model.Workload, rows []sacctRow) {
	arrays, throttles := columnar.NewLabelBuilder(&w.Array, len(rows)), columnar.NewBuilder(&w.Throttle, 0, len(rows))
	for job := range rows {
		if row := &rows[job]; row.kind == taskID {
			arrays.AddNumber(job, row.number, 0)
			throttles.Add(job, row.throttle)
		} else {
			arrays.Add(job, nil, 0)
			throttles.Add(job, 0)
		}
	}
}

// sortTasks moves each array's tasks to where its first is listed, in the order of their indices, as Slurm
// starts them. sacct lists a task by the id that it got at its start.
func sortTasks(rows []sacctRow, order []int32) {
	firsts, places := map[uint64]int32{}, make([]int32, len(rows))
	for place, job := range order {
		places[job] = int32(place)
		if row := &rows[job]; row.kind == taskID {
			if _, known := firsts[row.family]; !known {
				firsts[row.family] = int32(place)
			}
			places[job] = firsts[row.family]
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int {
		if places[a] != places[b] {
			return cmp.Compare(places[a], places[b])
		}
		return cmp.Compare(rows[a].member, rows[b].member)
	})
}
