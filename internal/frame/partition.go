package frame

// partition numbers the classes of entries that agree on some codes.
type partition struct {
	class   []int32
	classes int
}

// split refines the classes by a code below count, and reports whether any class divided.
func (p *partition) split(count int, code func(entry int) int32) bool {
	if p.classes >= len(p.class) {
		return false
	}
	// In order of code, an entry opens a class unless the last of its old class had that code too.
	lastCode, newClass := make([]int32, p.classes), make([]int32, p.classes)
	next := int32(0)
	for _, entry := range sortBy(sequence(len(p.class)), count, code) {
		old, mark := p.class[entry], code(int(entry))-None+1
		if lastCode[old] != mark {
			lastCode[old] = mark
			newClass[old] = next
			next++
		}
		p.class[entry] = newClass[old]
	}
	divided := int(next) > p.classes
	p.classes = int(next)
	return divided
}

// sortBy returns the entries in stable order of a code below count, None first.
// If they are in order already, it returns the same slice.
func sortBy(entries []int32, count int, code func(entry int) int32) []int32 {
	starts := make([]int32, count+2)
	inOrder := true
	last := int32(None)
	for _, entry := range entries {
		next := code(int(entry))
		starts[next+2]++
		inOrder = inOrder && next >= last
		last = next
	}
	if inOrder {
		return entries
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	sorted := make([]int32, len(entries))
	for _, entry := range entries {
		at := &starts[code(int(entry))+1]
		sorted[*at] = entry
		*at++
	}
	return sorted
}

// Gather returns from[i] for each i of at.
func Gather[T any](from []T, at []int32) []T {
	gathered := make([]T, len(at))
	for i, index := range at {
		gathered[i] = from[index]
	}
	return gathered
}
