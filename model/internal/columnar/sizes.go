package columnar

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
)

// Memory returns a function that reads the current row's size in bytes. 4G is Slurm's, and so the same as 4GiB.
func (s Source) Memory() func() int64 {
	withUnits := map[string]int64{}
	return func() int64 {
		text := s.Bytes(s.Column)
		if s.Given(s.Column) && text[len(text)-1] > '9' {
			if _, known := withUnits[string(text)]; !known {
				withUnits[string(text)] = s.sizeWithUnit(string(text))
			}
			return withUnits[string(text)]
		}
		bytes := s.Amount(s.Column)
		if bytes > 0 && bytes < 1e6 {
			s.Refuse(s.Column, "is under a megabyte, as a bare number is bytes; add a unit, as in 4G or 2800M")
		}
		return s.wholeBytes(bytes)
	}
}

func (s Source) sizeWithUnit(text string) int64 {
	bytes, ok := slurmtext.Size(text)
	if !ok {
		s.Refuse(s.Column, "is not a size such as 2800M, 4G or 4GB")
		return 0
	}
	return s.wholeBytes(bytes)
}

func (s Source) wholeBytes(bytes float64) int64 {
	const most = 1 << 53
	if bytes > most {
		s.Refuse(s.Column, "is too large")
		return 0
	}
	return int64(math.Ceil(bytes))
}
