package columnar

import (
	"fmt"
	"math"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/param"
)

// Memory returns a function that reads the current row's size in bytes. 4G is Slurm's, and so the same as 4GiB.
func (s Source) Memory() func() int64 {
	const megabytesAtMost = 1_000_000
	withUnits, isNoted := map[string]int64{}, false
	return func() int64 {
		text := s.Bytes(s.Column)
		if s.Given(s.Column) && text[len(text)-1] > '9' {
			if _, known := withUnits[string(text)]; !known {
				withUnits[string(text)] = s.sizeWithUnit(string(text))
			}
			return withUnits[string(text)]
		}
		bytes := s.Amount(s.Column)
		if bytes > 0 && bytes < megabytesAtMost && !isNoted {
			const remark = "%s %s on line %d is read as bytes, like every plain number; for megabytes write %sM"
			s.Remark(fmt.Sprintf(remark, s.Subject(s.Column), input.Quote(text), s.Line(), text))
			isNoted = true
		}
		return s.wholeBytes(bytes)
	}
}

func (s Source) sizeWithUnit(text string) int64 {
	_, unit := param.SplitUnit(text)
	if bytes, ok := slurmtext.Memory(text); ok && len(unit) == 1 {
		return s.wholeBytes(float64(bytes))
	}
	bytes, err := param.ParseQuantity(text, param.Bytes)
	if err != nil || bytes.IsNegative() {
		s.Refuse(s.Column, "is not a size such as 2800M, 4G or 4GB")
		return 0
	}
	return s.wholeBytes(bytes.InexactFloat64())
}

func (s Source) wholeBytes(bytes float64) int64 {
	const most = 1 << 53
	if bytes > most {
		s.Refuse(s.Column, "is too large")
		return 0
	}
	return int64(math.Ceil(bytes))
}
