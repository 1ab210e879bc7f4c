package policy

import "github.com/gridsweep/gridsweep/internal/minheap"

// Marks are points in a task's progress, such as the ends of a bundle's jobs.
type Marks struct {
	// Seconds gives each as the seconds of a core that the task has used by then, rising.
	Seconds []float64
	// Times gets the time at which each is passed.
	Times []float64
}

// MarkTimer is a policy under which a task's rate varies with the others, so that
// only the policy can tell when it passes a mark.
type MarkTimer interface {
	// TimeMarks fills in the times for a task that has just been added.
	TimeMarks(task int32, marks *Marks)
}

func (p *timeShared) TimeMarks(task int32, marks *Marks) {
	if p.marks == nil {
		p.marks = map[int32]*Marks{}
	}
	p.marks[task] = marks
	p.awaitMark(task)
}

func (p *timeShared) awaitMark(id int32) {
	t, marks := &p.Floor.Tasks[id], p.marks[id]
	if next := len(marks.Times); next < len(marks.Seconds) {
		p.nextMarks.Push(minheap.Item[int32]{Key: t.Used + marks.Seconds[next], Tie: t.ticket, Value: id})
	}
}

// passMarks times the marks between the clock's last reading and its present one.
func (p *timeShared) passMarks(before, now float64) {
	for p.nextMarks.Least() <= p.served {
		if item := p.nextMarks.Pop(); p.holds(item) {
			marks := p.marks[item.Value]
			marks.Times = append(marks.Times, min(p.timeOf(max(item.Key-before, 0)), now))
			p.awaitMark(item.Value)
		}
	}
}
