package scenario

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/gridsweep/gridsweep/internal/abort"
)

// catch is deferred around a scheduler's or policy's code, and turns its faults into the run's error.
func (w *Worker) catch(err *error) {
	if cause := recover(); cause != nil {
		*err = errorOf(cause)
	}
	*err = cmp.Or(w.watcher.takeError(), *err) // the likely cause of any other
}

// errorOf turns a panic into the run's error.
func errorOf(cause any) error {
	if signal, ok := cause.(abort.Signal); ok {
		return signal.Err
	}
	return fmt.Errorf("panic in %s: %v", panicLocation(), cause)
}

// panicLocation names the function and line that panicked. It leaves out the path
// and the stack, as a failed run's row must be the same on every machine.
func panicLocation() string {
	const ownFrames = 4 // Callers, this function, errorOf and catch
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s, line %d", frame.Function[strings.LastIndex(frame.Function, "/")+1:], frame.Line)
		}
	}
}
