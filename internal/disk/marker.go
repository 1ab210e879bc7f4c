package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// This file locks where the file system cannot. A process makes a marker, LOCK,MODE,HOST,PID,UNIQUE,
// and then looks for others. Of two that do so at once, at least one sees the other and gives way.

const (
	// A holder rewrites its marker, so that other hosts can tell when it has been killed.
	// NFS may show them a time that is a minute old.
	markerRenewal = 10 * time.Second
	markerLife    = 2 * time.Minute
)

type lockMode string

const (
	exclusive lockMode = "exclusive"
	shared    lockMode = "shared"
)

func (mode lockMode) mark(lock string) (unlock func(), err error) {
	own := fmt.Sprintf("%s,%s,%s,%d,%s", lock, mode, hostName(), os.Getpid(), UniqueName())
	if err := os.WriteFile(own, nil, 0o666); err != nil {
		return nil, err
	}
	if err := mode.checkOthers(lock, own); err != nil {
		_ = os.Remove(own) // if it stays, it grows stale
		return nil, err
	}
	done := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() { keepFresh(own, done) })
	return sync.OnceFunc(func() {
		close(done)
		renewing.Wait()
		_ = os.Remove(own) // its folder may be gone
	}), nil
}

func awaitMarker(lock string) (unlock func(), err error) {
	for {
		if unlock, err = exclusive.mark(lock); !errors.Is(err, ErrLocked) {
			return unlock, err
		}
		time.Sleep(rand.N(100 * time.Millisecond)) // so that two who wait do not keep meeting
	}
}

// checkOthers returns ErrLocked if another marker excludes this one. It removes those that are stale.
func (mode lockMode) checkOthers(lock, own string) error {
	dir := filepath.Dir(lock)
	now, statErr := os.Stat(own) // the file server's clock, from which the hosts' may differ
	entries, listErr := os.ReadDir(dir)
	if err := errors.Join(statErr, listErr); err != nil {
		return err
	}
	for _, entry := range entries {
		fields := strings.Split(entry.Name(), ",")
		if len(fields) != 5 || fields[0] != filepath.Base(lock) || entry.Name() == now.Name() ||
			mode == shared && fields[1] == string(shared) {
			continue
		}
		other, err := entry.Info()
		switch host, pid := fields[2], fields[3]; {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case host == hostName() && hasEnded(pid), // here, an old marker may be that of a suspended command
			host != hostName() && now.ModTime().Sub(other.ModTime()) > markerLife:
			_ = os.Remove(filepath.Join(dir, entry.Name())) // another process may be doing the same
		default:
			return ErrLocked
		}
	}
	return nil
}

// keepFresh writes to a marker, which sets its time by the file server's clock.
func keepFresh(marker string, done <-chan struct{}) {
	for ticks := time.Tick(markerRenewal); ; {
		select {
		case <-done:
			return
		case <-ticks:
			if file, err := os.OpenFile(marker, os.O_WRONLY, 0); err == nil {
				_, _ = file.WriteString("\n") // the next tick tries again
				_ = file.Close()
			}
		}
	}
}

func hostName() string {
	name, _ := os.Hostname() // an empty name serves too
	return url.QueryEscape(name)
}

func hasEnded(pid string) bool {
	number, err := strconv.Atoi(pid)
	if err != nil {
		return false
	}
	process, err := os.FindProcess(number)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
