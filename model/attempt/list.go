package attempt

// List holds attempts in the order in which they were added, linked through the
// attempts themselves. An attempt is in one list at most. The zero value is empty.
type List struct {
	first, last ID
	length      int32
}

// Len returns the number of attempts.
func (l *List) Len() int { return int(l.length) }

// First returns the oldest attempt, or None.
func (l *List) First() ID {
	if l.length == 0 {
		return None
	}
	return l.first
}

// Next returns the attempt after one in its list, or None.
func (p *Pool) Next(id ID) ID { return p.attempts[id].next }

// Push adds an attempt at the end.
func (l *List) Push(p *Pool, id ID) {
	a := p.At(id)
	a.next = None
	if l.length == 0 {
		a.previous = None
		l.first = id
	} else {
		a.previous = l.last
		p.At(l.last).next = id
	}
	l.last = id
	l.length++
}

// Remove takes out an attempt that the list holds.
func (l *List) Remove(p *Pool, id ID) {
	a := p.At(id)
	if a.previous == None {
		l.first = a.next
	} else {
		p.At(a.previous).next = a.next
	}
	if a.next == None {
		l.last = a.previous
	} else {
		p.At(a.next).previous = a.previous
	}
	l.length--
}
