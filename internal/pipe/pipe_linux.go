package pipe

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// New is os.Pipe, but stays out of the runtime's poller, which would wake a thread for each reply.
func New() (r, w *os.File, err error) {
	var ends [2]int
	if err := syscall.Pipe2(ends[:], syscall.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), nil
}

// Replies returns a reader of a pipe, which gives up soon after the context ends. It polls for a moment
// before it sleeps: waking a thread on another core takes several times as long as a quick reply.
func Replies(ctx context.Context, file *os.File) io.Reader {
	raw, err := file.SyscallConn()
	if err != nil {
		return file
	}
	r := &reader{ctx: ctx, file: file, raw: raw}
	r.waitOn = r.wait
	return r
}

const (
	longestPoll = 200 * time.Microsecond
	// Polling is in vain if the other process is slow, or needs this core. Each failure doubles the
	// number of reads that do without, and each success halves it.
	mostSkips = 1024
	// napMilliseconds is how long the end of the context may go unnoticed.
	napMilliseconds = 20
)

type reader struct {
	ctx  context.Context
	file *os.File
	raw  syscall.RawConn
	// waitOn is wait, which would be allocated at each use.
	waitOn           func(fd uintptr)
	request          [1]unix.PollFd
	skips, skipsLeft int
	isReady          bool
}

func (r *reader) Read(buffer []byte) (int, error) {
	if err := r.raw.Control(r.waitOn); err != nil {
		return 0, err
	}
	if !r.isReady {
		return 0, context.Cause(r.ctx)
	}
	return r.file.Read(buffer)
}

func (r *reader) wait(fd uintptr) {
	r.request[0] = unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
	r.isReady = false
	if r.skipsLeft > 0 {
		r.skipsLeft--
	} else if !r.poll(0) { // an answer that is there at once says nothing of polling
		for start := time.Now(); !r.isReady && time.Since(start) < longestPoll; {
			r.poll(0)
		}
		if r.isReady {
			r.skips /= 2
		} else {
			r.skips = min(2*r.skips+2, mostSkips)
			r.skipsLeft = r.skips
		}
	}
	for !r.isReady && r.ctx.Err() == nil {
		r.poll(napMilliseconds)
	}
}

// poll reports whether a read would return at once. A fault is left for the read to find.
func (r *reader) poll(milliseconds int) bool {
	count, err := unix.Poll(r.request[:], milliseconds)
	r.isReady = count > 0 || err != nil && !errors.Is(err, unix.EINTR)
	return r.isReady
}
