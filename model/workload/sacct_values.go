package workload

import (
	"bytes"
	"math"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
)

// unknown stands for a time or duration that a log does not have.
const unknown = -1

// isUnset knows the words that sacct prints in place of a time or limit.
func isUnset(text []byte) bool {
	if len(text) == 0 || text[0] <= '9' {
		return len(text) == 0
	}
	for _, word := range []string{"Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID"} {
		if bytes.EqualFold(text, []byte(word)) {
			return true
		}
	}
	return false
}

// cutNumber splits up to twelve digits off the start of a text.
func cutNumber(text []byte) (number int64, rest []byte, ok bool) {
	const mostDigits = 12
	n := 0
	for ; n < min(len(text), mostDigits) && text[n]-'0' < 10; n++ {
		number = number*10 + int64(text[n]-'0')
	}
	return number, text[n:], n > 0
}

func isNumber(text []byte) bool {
	_, rest, ok := cutNumber(text)
	return ok && len(rest) == 0
}

func startsWithNumber(text []byte) bool { return len(text) > 0 && text[0]-'0' < 10 }

// parseDuration reads [DD-[HH:]]MM:SS as seconds.
func parseDuration(text []byte) (seconds float64, ok bool) {
	if isUnset(text) {
		return unknown, true
	}
	days, rest, ok := cutNumber(text)
	if ok && bytes.HasPrefix(rest, []byte("-")) {
		text = rest[1:]
	} else {
		days = 0
	}
	var total int64
	for part := 1; part <= 3; part++ {
		number, rest, ok := cutNumber(text)
		total = total*60 + number
		if !ok || part > 1 && number >= 60 {
			break
		}
		if len(rest) == 0 || rest[0] != ':' {
			return float64(days*86400 + total), len(rest) == 0 && part > 1
		}
		text = rest[1:]
	}
	return 0, false
}

// sacctNumber reads for an expression a duration such as 05:30, or a word that stands for none.
func sacctNumber(text []byte) (float64, bool) {
	if isUnset(text) {
		return math.NaN(), true
	}
	return parseDuration(text)
}

// parseTime reads seconds since 1970, or a date whose order is beyond doubt.
func parseTime(text []byte) (d dates.Date, ok bool) {
	if isUnset(text) {
		return dates.Date{Seconds: unknown}, true
	}
	d.Seconds, d.IsLocal, ok = slurmtext.Time(text)
	return d, ok
}

// state is what the State column says that matters here.
type state int

const (
	unknownState state = iota
	pendingState
	runningState
	revokedState
	timeoutState
	// interruptedState ends a run after which the job may have been requeued.
	interruptedState
	preemptedState
	// cancelledState is also that of a job that never started.
	cancelledState
	// endedState is any other end, be it a success or not.
	endedState
)

// parseState reads the first word, as in "CANCELLED by 5". A plus marks one that was cut short.
func parseState(text []byte) state {
	var upper [len("OUT_OF_MEMORY")]byte
	word := upper[:0]
	for _, c := range text {
		if c == ' ' || c == '+' || len(word) == len(upper) {
			break
		}
		word = append(word, c&^('a'-'A'))
	}
	switch string(word) {
	case "PENDING":
		return pendingState
	case "RUNNING", "SUSPENDED":
		return runningState
	case "REVOKED":
		return revokedState
	case "TIMEOUT":
		return timeoutState
	case "PREEMPTED":
		return preemptedState
	case "NODE_FAIL", "BOOT_FAIL", "REQUEUED", "SPECIAL_EXIT":
		return interruptedState
	case "CANCELLED", "DEADLINE":
		return cancelledState
	case "COMPLETED", "COMPLETING", "FAILED", "OUT_OF_MEMORY", "OUT_OF_ME", "RESIZING":
		return endedState
	}
	return unknownState
}

func isTRES(text []byte) bool {
	_, ok := parseCPUs(text)
	return ok && bytes.IndexByte(text, '=') > 0
}

// parseCPUs finds the count in a list of trackable resources such as billing=4,cpu=4,mem=8G, or returns 0.
func parseCPUs(list []byte) (count int64, ok bool) {
	for item := range bytes.SplitSeq(list, []byte(",")) {
		if value, found := bytes.CutPrefix(item, []byte("cpu=")); found {
			count, rest, ok := cutNumber(value)
			return count, ok && len(rest) == 0
		}
	}
	return 0, true
}
