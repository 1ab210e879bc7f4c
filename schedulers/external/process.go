package external

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	// maxReplyBytes allows a reply that places several million jobs.
	maxReplyBytes = 256 << 20
	tailBytes     = 2000
	// grace is how long a program has to exit by itself once its input is closed.
	grace = time.Second
)

// process is a running program.
type process struct {
	command []string
	folder  string
	timeout time.Duration
	// idle says that the last run ended in good order, so another may start.
	idle bool

	cmd      *exec.Cmd
	input    io.WriteCloser
	output   io.ReadCloser
	messages *json.Encoder
	replies  *bufio.Scanner
	stderr   tail

	// abort kills the process, from any goroutine, and aborted then gives the cause.
	abort    context.CancelCauseFunc
	aborted  context.Context
	watchdog *time.Timer
	// unwatch stops following the current run's context.
	unwatch func() bool
}

var errTimeout = errors.New("timeout")

func (p *process) beginRun(ctx context.Context) error {
	p.idle = false
	p.stderr.take()
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return fmt.Errorf("cannot start %s: %w", p.command[0], err)
		}
	}
	p.unwatch = context.AfterFunc(ctx, func() { p.abort(ctx.Err()) })
	return nil
}

func (p *process) start() (err error) {
	p.aborted, p.abort = context.WithCancelCause(context.Background())
	cmd := exec.CommandContext(p.aborted, p.command[0], p.command[1:]...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = p.folder, &p.stderr, grace
	if p.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if p.output, err = cmd.StdoutPipe(); err != nil {
		return err
	}
	isolate(cmd)
	cmd.Cancel = func() error {
		killAll(cmd)
		return errors.Join(p.input.Close(), p.output.Close()) // wakes an exchange, whoever else holds the pipes
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.messages, p.replies = cmd, json.NewEncoder(p.input), bufio.NewScanner(p.output)
	p.replies.Buffer(make([]byte, 64<<10), maxReplyBytes)
	p.watchdog = time.AfterFunc(p.timeout, func() { p.abort(errTimeout) })
	return nil
}

func (p *process) endRun() error {
	p.idle = p.unwatch()
	return context.Cause(p.aborted)
}

// exchange sends one line and reads one. After an error the process is gone.
func (p *process) exchange(message, reply any) error {
	p.watchdog.Reset(p.timeout)
	defer p.watchdog.Stop()
	// If the write fails the program has gone, and may have said why before it did.
	_ = p.messages.Encode(message)
	if !p.replies.Scan() {
		return p.fail(p.whySilent())
	}
	line := p.replies.Bytes()
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(reply); err != nil || len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		cause := "more follows it"
		if err != nil {
			cause = err.Error()
		}
		return p.fail(fmt.Errorf("the program printed %.200q, which is not a reply (%s); print anything else to stderr", line, cause))
	}
	return nil
}

func (p *process) whySilent() error {
	switch cause := context.Cause(p.aborted); {
	case errors.Is(cause, errTimeout):
		return fmt.Errorf("the program gave no reply within %v (scheduler.timeout)", p.timeout)
	case cause != nil:
		return cause
	case errors.Is(p.replies.Err(), bufio.ErrTooLong):
		return fmt.Errorf("the program printed a line of more than %d MiB", maxReplyBytes>>20)
	}
	cmd := p.cmd
	p.stop()
	return fmt.Errorf("the program ended without a reply (%v)", cmd.ProcessState)
}

// fail stops the process and adds the end of its stderr to the cause.
func (p *process) fail(cause error) error {
	p.stop()
	text := p.stderr.take()
	if p.folder != "" { // a failed run's row must not depend on where the sweep lies
		text = strings.ReplaceAll(text, p.folder+string(filepath.Separator), "")
	}
	if text == "" {
		return cause
	}
	return fmt.Errorf("%w; its stderr ends:\n%s", cause, text)
}

// stop lets the program exit, and then kills all that is left of it.
func (p *process) stop() {
	if p == nil || p.cmd == nil {
		return
	}
	p.unwatch()
	p.input.Close()
	p.watchdog.Reset(grace)
	_ = p.cmd.Wait() // how it ended is in ProcessState
	p.watchdog.Stop()
	killAll(p.cmd)
	p.abort(nil)
	p.cmd, p.idle = nil, false
}

// tail keeps the end of what is written to it.
type tail struct {
	sync.Mutex
	text []byte
}

func (t *tail) Write(text []byte) (int, error) {
	t.Lock()
	defer t.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(text), nil
}

func (t *tail) take() string {
	t.Lock()
	defer t.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
	t.text = nil
	return text
}
