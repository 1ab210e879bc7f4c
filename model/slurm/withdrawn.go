package slurm

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// withdrawn holds the log's jobs that never started. They wait in the queue like any other, and
// leave it when they did in the log, or as soon as they could start.
type withdrawn struct {
	coming []model.Withdrawn
	origin float64
	// leaving has each one's position in jobs, by when it leaves.
	leaving minheap.Heap[int]
	jobs    []*job
}

func (w *withdrawn) next() float64 {
	if len(w.coming) == 0 {
		return w.leaving.Least()
	}
	return min(w.leaving.Least(), w.coming[0].Submit+w.origin)
}

func (p *controller) followWithdrawn() {
	w := &p.withdrawn
	for ; len(w.coming) > 0 && w.coming[0].Submit+w.origin <= p.now; w.coming = w.coming[1:] {
		logged := &w.coming[0]
		j := &job{id: model.NoAttempt, number: model.MaxJobs + len(w.jobs), user: logged.User}
		if j.shape = p.cluster.Resource().Shapes.Of(logged.Request); logged.Until+w.origin > p.now {
			p.submit(j, logged.Submission, logged.Submit+w.origin)
			p.admit(j)
			w.leaving.Push(minheap.Item[int]{Key: logged.Until + w.origin, Value: len(w.jobs)})
			w.jobs = append(w.jobs, j)
		}
	}
	for w.leaving.Least() <= p.now {
		position := w.leaving.Pop().Value
		p.withdraw(w.jobs[position])
		w.jobs[position] = nil
	}
}

func (p *controller) withdraw(j *job) {
	if j.state == waiting {
		p.dequeue(j)
		p.timers.request(p.now)
	}
	j.state = gone
}
