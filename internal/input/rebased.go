package input

import "math"

// Rebased returns a time from a file as seconds since a whole second before it.
// A float holds 1700000000.1 only to 2e-7 s, so where a number of microseconds
// gives the same float, that is taken to be what the file said.
func Rebased(time, second float64) float64 {
	since := time - second
	if decimal := math.Round(since*1e6) / 1e6; second > 0 && decimal+second == time {
		return decimal
	}
	return since
}
