package policy

// fifo is a queue of tasks in order of arrival, in a ring whose size is a power of two.
type fifo struct {
	ring       []int32
	head, size int
}

func (q *fifo) clear()       { q.head, q.size = 0, 0 }
func (q *fifo) first() int32 { return q.ring[q.head] }

func (q *fifo) push(task int32) {
	if q.size == len(q.ring) {
		q.grow()
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = task
	q.size++
}

func (q *fifo) grow() {
	ring := make([]int32, max(2*len(q.ring), 8))
	copy(ring[copy(ring, q.ring[q.head:]):], q.ring[:q.head])
	q.ring, q.head = ring, 0
}

func (q *fifo) pop() int32 {
	task := q.first()
	q.head, q.size = (q.head+1)&(len(q.ring)-1), q.size-1
	return task
}

// drain empties the queue onto the end of a list.
func (q *fifo) drain(tasks []int32) []int32 {
	for q.size > 0 {
		tasks = append(tasks, q.pop())
	}
	return tasks
}
