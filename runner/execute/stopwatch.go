package execute

import (
	"time"
)

// brief is too short a time for a thread to have lost its core for much of it.
const brief = 200 * time.Microsecond

// stopwatch measures a thread's CPU time. Reading that twice adds a tenth to a tiny
// run, so brief spans are taken from the ordinary clock instead.
type stopwatch struct {
	// The thread had used cpu at the time read.
	cpu  time.Duration
	read time.Time
	// started counts from read.
	started time.Duration
}

func (s *stopwatch) start() {
	s.started = time.Since(s.read)
	if s.started > brief {
		s.cpu = threadTime()
		s.read = time.Now()
		s.started = 0
	}
}

func (s *stopwatch) stop() time.Duration {
	elapsed := time.Since(s.read) - s.started
	if elapsed <= brief {
		return elapsed
	}
	return max(0, threadTime()-s.cpu-s.started)
}
