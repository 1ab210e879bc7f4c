package disk

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAMarkerWhoseProcessMayLiveKeepsOthersOut(t *testing.T) {
	const noProcess = math.MaxInt32
	for _, c := range []struct {
		host     string
		pid      int
		age      time.Duration
		isLocked bool
	}{
		{hostName(), os.Getpid(), 0, true},
		{hostName(), os.Getpid(), markerLife * 2, true},
		{hostName(), noProcess, 0, false},
		{"other-" + hostName(), noProcess, markerLife / 2, true},
		{"other-" + hostName(), noProcess, markerLife * 2, false},
	} {
		lock := filepath.Join(t.TempDir(), "lock")
		left, then := fmt.Sprintf("%s,shared,%s,%d,A", lock, c.host, c.pid), time.Now().Add(-c.age)
		if err := errors.Join(os.WriteFile(left, nil, 0o666), os.Chtimes(left, then, then)); err != nil {
			t.Fatal(err)
		}
		unlock, err := exclusive.mark(lock)
		if errors.Is(err, ErrLocked) != c.isLocked || Exists(left) != c.isLocked {
			t.Errorf("%+v: got %v", c, err)
		}
		if err == nil {
			unlock()
		}
	}
}

func TestAHolderRenewsItsMarker(t *testing.T) {
	dir, long := t.TempDir(), time.Now().Add(-2*markerLife)
	synctest.Test(t, func(t *testing.T) {
		lock := filepath.Join(dir, "lock")
		unlock, err := shared.mark(lock)
		if err != nil {
			t.Fatal(err)
		}
		defer unlock()
		entries, _ := os.ReadDir(dir)
		if err := os.Chtimes(filepath.Join(dir, entries[0].Name()), long, long); err != nil {
			t.Fatal(err)
		}
		time.Sleep(markerRenewal + time.Second)
		if info, err := entries[0].Info(); err != nil || !info.ModTime().After(long.Add(markerLife)) {
			t.Errorf("the marker is %v, with the error %v", info, err)
		}
	})
}

func TestThoseWhoWaitForAMarkerTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var holders atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			unlock, err := awaitMarker(filepath.Join(dir, "lock"))
			if err != nil {
				t.Error(err)
				return
			}
			defer unlock()
			if holders.Add(1) > 1 {
				t.Error("two hold the lock")
			}
			time.Sleep(time.Millisecond)
			holders.Add(-1)
		})
	}
	all.Wait()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
