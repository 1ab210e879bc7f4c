package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 16 MB before it is first collected,
// instead of 4. That saves a short command a tenth of its time. The usual pace
// then returns, so a large one needs no more memory.
func delayFirstCollection() {
	const percent = 400 // of the runtime's smallest heap
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new([64]byte), func(usual int) {
		if now := debug.SetGCPercent(usual); now != percent {
			debug.SetGCPercent(now) // a large report has chosen its own
		}
	}, usual)
}
