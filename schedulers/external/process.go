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
	"slices"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/internal/pipe"
)

const (
	// maxReplyBytes allows a reply that places several million jobs.
	maxReplyBytes = 256 << 20
	// grace is how long a program has to exit by itself once its input is closed.
	grace = time.Second
)

// process is a running program, or a class in the Host.
type process struct {
	command []string
	folder  string
	timeout time.Duration
	// idle says that the last run ended in good order, so another may start.
	idle bool

	cmd      *exec.Cmd
	input    io.WriteCloser
	exited   chan struct{}
	messages *json.Encoder
	replies  *bufio.Reader
	line     []byte
	stderr   errorOutput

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
	if p.messages == nil {
		if err := p.start(ctx); err != nil {
			if words := strings.Fields(p.command[0]); len(p.command) == 1 && len(words) > 1 {
				err = fmt.Errorf("%w; write a command as a list: [%s]", err, strings.Join(words, ", "))
			}
			return fmt.Errorf("cannot start %s: %w", p.command[0], err)
		}
	}
	p.unwatch = context.AfterFunc(ctx, func() { p.abort(ctx.Err()) })
	return nil
}

func (p *process) start(ctx context.Context) error {
	p.aborted, p.abort = context.WithCancelCause(context.Background())
	if !IsHosted(p.command) {
		p.stderr.printer, _ = ctx.Value(printerKey{}).(*printer)
		return p.launch()
	}
	host, ok := ctx.Value(hostKey{}).(Host)
	if !ok {
		return errNoHost
	}
	p.attach(host.Connect(p.command))
	return nil
}

func (p *process) attach(input io.Writer, output io.Reader) {
	p.messages = json.NewEncoder(input)
	p.replies = bufio.NewReaderSize(output, 64<<10)
	p.watchdog = time.AfterFunc(time.Hour, func() { p.abort(errTimeout) })
	p.watchdog.Stop()
}

func (p *process) launch() (err error) {
	cmd := exec.CommandContext(p.aborted, p.command[0], p.command[1:]...)
	cmd.Dir = p.folder
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = grace
	// Python would order sets differently in each process. It would also take its
	// cached bytecode for a module that was edited within a second and kept its size.
	cmd.Env = append(cmd.Environ(), "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1")
	// This has the Python helper seed the global generators as soon as it is imported.
	cmd.Env = append(cmd.Env, fmt.Sprint("GRIDSWEEP_PROTOCOL=", protocolVersion))
	if p.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	output, stdout, err := pipe.New() // Wait would close a StdoutPipe before its last line is read
	if err != nil {
		return err
	}
	defer stdout.Close()
	input, exited := p.input, make(chan struct{})
	context.AfterFunc(p.aborted, func() { // wakes an exchange, whoever else holds the pipes
		input.Close()
		output.Close()
	})
	isolate(cmd)
	cmd.Stdout, cmd.Cancel = stdout, func() error {
		killAll(cmd)
		return nil
	}
	if err := cmd.Start(); err != nil {
		p.abort(nil)
		return err
	}
	go func() {
		defer close(exited)
		_ = cmd.Wait() // how it ended is in ProcessState
		killAll(cmd)   // children that kept its output open would make a crash look like a hang
		p.stderr.flush()
	}()
	p.cmd = cmd
	p.exited = exited
	p.attach(input, pipe.Replies(p.aborted, output))
	return nil
}

func (p *process) endRun() error {
	p.idle = p.unwatch()
	return context.Cause(p.aborted)
}

// allowTime starts the timeout anew. A question does not, or a program could ask for ever.
// A class in the host has no timeout, since its author may be stepping through it.
func (p *process) allowTime() {
	if p.cmd != nil {
		p.watchdog.Reset(p.timeout)
	}
}

// exchange sends one line and reads one. After an error the process is gone.
func (p *process) exchange(message, reply any) error {
	// If the write fails the program has gone, and may have said why before it did.
	_ = p.messages.Encode(message)
	line, err := p.readLine()
	if err != nil {
		return p.fail(p.whySilent(err))
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(reply)
	if err == nil && len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		err = errors.New("more follows it")
	}
	if err != nil {
		const format = "the program printed %.200q, which is not a reply (%s); print anything else to stderr%s"
		return p.fail(fmt.Errorf(format, line, err, p.ifPython(", or import gridsweep before all that prints")))
	}
	return nil
}

// readLine returns a line that is valid until the next call. A program's last one needs no newline.
func (p *process) readLine() ([]byte, error) {
	for p.line = p.line[:0]; len(p.line) <= maxReplyBytes; {
		part, err := p.replies.ReadSlice('\n')
		p.line = append(p.line, part...)
		switch {
		case errors.Is(err, io.EOF) && len(p.line) > 0:
			return p.line, context.Cause(p.aborted)
		case !errors.Is(err, bufio.ErrBufferFull):
			return bytes.TrimRight(p.line, "\r\n"), err
		}
	}
	return nil, bufio.ErrTooLong
}

func (p *process) whySilent(readErr error) error {
	switch cause := context.Cause(p.aborted); {
	case errors.Is(cause, errTimeout):
		return fmt.Errorf("the program gave no reply within %v (scheduler.timeout), or only asked questions", p.timeout)
	case cause != nil:
		return cause
	case errors.Is(readErr, bufio.ErrTooLong):
		return fmt.Errorf("the program printed a line of more than %d MiB", maxReplyBytes>>20)
	case p.cmd == nil:
		return readErr
	}
	cmd := p.cmd
	p.stop()
	advice := ""
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		advice = p.ifPython("; its last line should be gridsweep.serve(YourClass)")
	}
	return fmt.Errorf("the program ended without a reply (%v)%s", cmd.ProcessState, advice)
}

// ifPython returns advice about the Python helper, or "" if the command names no Python file.
func (p *process) ifPython(advice string) string {
	if slices.ContainsFunc(p.command, func(word string) bool { return filepath.Ext(word) == ".py" }) {
		return advice
	}
	return ""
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
	if p == nil || p.messages == nil {
		return
	}
	p.unwatch()
	if p.cmd != nil {
		p.input.Close()
		p.watchdog.Reset(grace)
		<-p.exited
		p.watchdog.Stop()
	}
	p.abort(nil)
	p.cmd, p.messages, p.idle = nil, nil, false
}
