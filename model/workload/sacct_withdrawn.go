package workload

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model"
)

// mostWaitingTasks of an array get reservations from Slurm's backfill, so more hold nobody up.
const mostWaitingTasks = 20

// withdrawals gathers the jobs that waited in the queue and never started.
type withdrawals struct {
	jobs []model.Withdrawn
	// pending finds those that a later dump may list again, by id and submit time.
	pending map[uint64]int
	// latest is the last time at which anything happened in the log.
	latest int64
}

// withdraw adds the job, or the tasks, of a row that never started.
func (r *sacctReader) withdraw(job *sacctJob, id jobID) {
	r.readRequest(job, id)
	n, line := &r.nodes.withdrawals, &r.nodes.facts.line
	w := model.Withdrawn{
		Submit: job.submit, Until: job.leftQueue, User: r.Text(r.userColumn), Request: r.nodes.request,
		Submission: model.Submission{
			TimeLimit: max(job.requested, 0), HasLimit: job.requested > 0, IsLogged: true,
			Held:    heldFor(job.submit, job.queued, line.hold),
			Account: cmp.Or(r.Text(sacctAccount), line.account), QOS: cmp.Or(r.Text(sacctQOS), line.qos),
			Reservation: cmp.Or(r.Text(sacctReservation), line.reservation),
		},
	}
	if id.kind == taskID || id.array != nil {
		w.Array, w.Throttle = strconv.FormatInt(id.number, 10), int(line.throttle)
	}
	add := func(name []byte) {
		if job.progress == waiting {
			n.forget(name, job.submitted)
			n.pending[xxh3.HashSeed(name, uint64(job.submitted))] = len(n.jobs)
		}
		n.jobs = append(n.jobs, w)
	}
	if id.array == nil {
		add(r.Bytes(r.idColumn))
	}
	last := len(n.jobs) + mostWaitingTasks
	for name := range id.tasks {
		if add(name); len(n.jobs) == last {
			break
		}
	}
}

// forget takes back a pending job of which a later row says more.
func (n *withdrawals) forget(name []byte, submitted int64) {
	if index, isPending := n.pending[xxh3.HashSeed(name, uint64(submitted))]; isPending {
		n.jobs[index].Until = unknown
	}
}

// since returns the jobs on a clock that starts at a time. One that was waiting by then joins the queue then.
func (n *withdrawals) since(start float64) (jobs []model.Withdrawn) {
	for _, job := range n.jobs {
		if math.IsInf(job.Until, 1) {
			job.Until = float64(n.latest)
		}
		job.Held += max(start-job.Submit, 0)
		job.Submit, job.Until = max(job.Submit-start, 0), job.Until-start
		if job.Until > job.Submit {
			jobs = append(jobs, job)
		}
	}
	slices.SortStableFunc(jobs, func(a, b model.Withdrawn) int { return cmp.Compare(a.Submit, b.Submit) })
	return jobs
}

// heldFor returns how long before it was eligible a job took its place in the queue.
// One that its user held takes it when it is released.
func heldFor(eligible float64, submitted int64, hold bool) float64 {
	if hold || submitted == unknown {
		return 0
	}
	return max(eligible-float64(submitted), 0)
}
