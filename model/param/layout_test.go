package param

import (
	"fmt"
	"testing"
)

func TestLayoutFindsItsKeysAndNoOthers(t *testing.T) {
	for _, form := range []string{"%d", "scheduler.params.p%d", "%03d.with.the.same.ending"} {
		var keys []string
		for size := range 100 {
			next := fmt.Sprintf(form, size)
			layout := NewLayout(keys)
			for want, key := range keys {
				if slot, ok := layout.Slot(key); !ok || slot != want {
					t.Fatalf("%s has slot %d, %v; want %d", key, slot, ok, want)
				}
			}
			if _, ok := layout.Slot(next); ok {
				t.Fatalf("found %s among %v", next, keys)
			}
			keys = append(keys, next)
		}
	}
}
