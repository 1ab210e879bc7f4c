package input

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestCacheReadsOnceForAllWorkers(t *testing.T) {
	cache := NewCache()
	var reads atomic.Int32
	var workers sync.WaitGroup
	for range 16 {
		workers.Go(func() {
			if got, _ := Load(cache, "key", func() (int32, int64, error) { return reads.Add(1), 0, nil }); got != 1 {
				t.Errorf("got read number %d", got)
			}
		})
	}
	workers.Wait()
}

func TestCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	cache, reads := NewCache(), ""
	const small = cacheBudget * 2 / 5
	sizes := map[rune]int64{'H': 10 * cacheBudget, 'a': small, 'b': small, 'c': small, 'd': small}
	for _, key := range "HaHbHaHcHab" + "cdabcd" + "H" {
		_, _ = Load(cache, key, func() (rune, int64, error) {
			reads += string(key)
			return key, sizes[key], nil
		})
	}
	if want := "Habcb" + "cdabcd" + "H"; reads != want {
		t.Errorf("read %s, want %s", reads, want)
	}
}
