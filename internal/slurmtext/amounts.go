package slurmtext

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Megabyte is Slurm's unit of memory.
const Megabyte = 1 << 20

// Scaled reads a number that may end in K, M, G, T or P, each 1024 times the last, with
// or without B or iB. A bare number is multiplied by unit instead.
func Scaled(text string, unit float64) (amount float64, ok bool) {
	const most = 1 << 60
	end := 0
	for end < len(text) && (text[end]-'0' < 10 || text[end] == '.') {
		end++
	}
	number, err := strconv.ParseFloat(text[:end], 64)
	if suffix := strings.TrimSpace(text[end:]); suffix != "" {
		power := strings.IndexByte("kmgtp", suffix[0]|('a'-'A')) + 1
		if rest := strings.ToLower(suffix[1:]); power == 0 || rest != "" && rest != "b" && rest != "ib" {
			return 0, false
		}
		unit = float64(int64(1) << (10 * power))
	}
	if err != nil || number*unit > most {
		return 0, false
	}
	return number * unit, true
}

// Memory reads a size such as 64G or 1.50T as bytes. A bare number is megabytes.
func Memory(text string) (bytes int64, ok bool) {
	amount, ok := Scaled(text, Megabyte)
	return int64(math.Round(amount)), ok
}

// Size reads a table's 64GB as sweeps do, in powers of 1000, and 64G as Slurm does. A bare number is bytes.
func Size(text string) (bytes float64, ok bool) {
	if number, err := param.ParseQuantity(text, param.Bytes); err == nil {
		return number.InexactFloat64(), !number.IsNegative()
	}
	return Scaled(text, 1)
}

// Pairs yields the names and values of a list such as cpu=4,mem=8G,gres/gpu:a100=2.
// An item without = has an empty value.
func Pairs(list string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for item := range strings.SplitSeq(list, ",") {
			name, value, _ := strings.Cut(item, "=")
			if name = strings.TrimSpace(name); name != "" && !yield(name, strings.TrimSpace(value)) {
				return
			}
		}
	}
}
