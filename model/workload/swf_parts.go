package workload

// The statuses of a line for part of a job that was preempted or swapped out.
const (
	swfContinued      = 2
	swfLastPartFailed = 4
)

func (l *swfLine) isPart() bool { return l.status >= swfContinued && l.status <= swfLastPartFailed }

// swfParts joins the lines of a log in which a job may have several. With the header
// "Preemption: Yes" those are its parts, and with "Double" a summary stands beside them.
type swfParts struct {
	jobs     []swfJob
	byNumber map[float64]int
	// joined and skipped count lines.
	joined, skipped int
}

type swfJob struct {
	swfLine
	// isSplit says that the job is made of parts, and isOpen that more are to come.
	isSplit, isOpen bool
}

// add takes the lines in order. If unmarked is set, parts may lack their statuses.
func (p *swfParts) add(l swfLine, unmarked bool) {
	index, known := p.byNumber[l.number]
	if !known {
		p.start(l)
		return
	}
	job := &p.jobs[index]
	sameSubmit := l.submit < 0 || l.submit == job.submit
	switch {
	case job.isOpen, unmarked && sameSubmit && !job.isSplit && !l.isPart():
		job.run, job.isOpen = max(job.run, 0)+max(l.run, 0), l.status == swfContinued
		job.width, job.requested = max(job.width, l.width), max(job.requested, l.requested)
		job.estimate = max(job.estimate, l.estimate)
		p.joined++
	case l.isPart() && !job.isSplit:
		p.skipped++
	case !l.isPart() && job.isSplit && sameSubmit: // the summary follows the parts
		l.submit = job.submit
		*job = swfJob{swfLine: l}
		p.skipped++
	default:
		p.start(l)
	}
}

func (p *swfParts) start(l swfLine) {
	p.byNumber[l.number] = len(p.jobs)
	p.jobs = append(p.jobs, swfJob{l, l.isPart(), l.status == swfContinued})
}
