package policy

// fifo is a queue of tasks in order of arrival.
type fifo struct {
	tasks []int32
	head  int
}

func (q *fifo) clear()           { q.tasks, q.head = q.tasks[:0], 0 }
func (q *fifo) push(task int32)  { q.tasks = append(q.tasks, task) }
func (q *fifo) waiting() []int32 { return q.tasks[q.head:] }

func (q *fifo) pop() int32 {
	task := q.tasks[q.head]
	if q.head++; 2*q.head >= len(q.tasks) {
		q.tasks, q.head = q.tasks[:copy(q.tasks, q.waiting())], 0
	}
	return task
}
