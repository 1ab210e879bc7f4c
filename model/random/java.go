package random

// Java gives the numbers of java.util.Random, which the papers' jobs came from.
type Java struct{ state uint64 }

const (
	javaMultiplier = 0x5DEECE66D
	javaMask       = 1<<48 - 1
)

// NewJava returns the generator that Java's new Random(seed) does.
func NewJava(seed int64) *Java { return &Java{state: (uint64(seed) ^ javaMultiplier) & javaMask} }

// Float returns the next value of nextDouble, in [0, 1).
func (j *Java) Float() float64 {
	high := j.step() >> 22
	return float64(float64(high<<27+j.step()>>21) * 0x1p-53)
}

func (j *Java) step() uint64 {
	j.state = (j.state*javaMultiplier + 11) & javaMask
	return j.state
}
