// Package random provides named random streams that give the same numbers on
// every machine.
package random

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/internal/portable"
)

// Seed identifies one replication of a sweep.
type Seed struct {
	Seed        int64
	Replication int
}

// Stream returns the start of the stream with this name. It depends on the
// seed, the replication and the name alone, so every scheduler meets the same
// workloads.
func (s Seed) Stream(name string) *Stream {
	bySeed := xxh3.HashStringSeed(name, uint64(s.Seed))
	state := xxh3.HashString128Seed(name, bySeed+uint64(s.Replication))
	stream := new(Stream)
	stream.source.Seed(state.Hi, state.Lo)
	return stream
}

// Stream is a sequence of random numbers.
type Stream struct{ source rand.PCG }

// Float returns a number in [0, 1).
func (s *Stream) Float() float64 { return float64(float64(s.source.Uint64()>>11) * 0x1p-53) }

// Int returns a whole number in [0, n).
func (s *Stream) Int(n int) int {
	high, _ := bits.Mul64(s.source.Uint64(), uint64(n))
	return int(high)
}

// Uniform returns a number in [low, high).
func (s *Stream) Uniform(low, high float64) float64 {
	return low + float64((high-low)*s.Float())
}

// Exponential returns an exponentially distributed number.
func (s *Stream) Exponential(mean float64) float64 {
	return float64(mean * s.unitExponential())
}

func (s *Stream) unitExponential() float64 { return math.Abs(portable.Log(1 - s.Float())) }

// Normal returns a normally distributed number, by the polar method.
func (s *Stream) Normal(mean, deviation float64) float64 {
	for {
		x, y := s.Uniform(-1, 1), s.Uniform(-1, 1)
		if r := float64(x*x) + float64(y*y); r > 0 && r < 1 {
			return mean + float64(deviation*x*math.Sqrt(-2*portable.Log(r)/r))
		}
	}
}

// LogNormal returns a log-normal number with the given mean and coefficient of
// variation.
func (s *Stream) LogNormal(mean, variation float64) float64 {
	variance := portable.Log(1 + float64(variation*variation))
	return float64(mean * portable.Exp(s.Normal(float64(-variance/2), math.Sqrt(variance))))
}

// Gamma returns a gamma-distributed number, by Marsaglia and Tsang's method.
func (s *Stream) Gamma(shape, scale float64) float64 {
	if shape < 1 {
		return float64(s.Gamma(shape+1, scale) * portable.Pow(1-s.Float(), 1/shape))
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		x := s.Normal(0, 1)
		root := 1 + float64(c*x)
		if root <= 0 {
			continue
		}
		v := float64(root * root * root)
		if -s.unitExponential() < float64(x*x/2)+float64(d*(1-v+portable.Log(v))) {
			return float64(d * v * scale)
		}
	}
}

// Weibull returns a Weibull-distributed number.
func (s *Stream) Weibull(shape, scale float64) float64 {
	return float64(scale * portable.Pow(s.unitExponential(), 1/shape))
}

// Pareto returns a Pareto-distributed number of at least minimum.
func (s *Stream) Pareto(shape, minimum float64) float64 {
	return float64(minimum * portable.Exp(s.unitExponential()/shape))
}
