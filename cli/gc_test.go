package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestUsualPaceReturnsAfterTheFirstCollection(t *testing.T) {
	pace := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	t.Setenv("GOGC", "")
	usual := pace()
	delayFirstCollection()
	for range 1000 {
		if runtime.GC(); pace() == usual {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the pace is still %d, and was %d", pace(), usual)
}
