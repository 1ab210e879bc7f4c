// Package api is the program's side of the Python package: the link between the two, and the
// episodes of a Gymnasium environment. The link is private to them, and is not the protocol of
// external schedulers, which it carries.
//
// The package starts "gridsweep api VERSION" and writes a Request on one line of its stdin. Each
// line of stdout is then one of these:
//
//	{"type": ...}    a Message, which has no reply
//	7 {...}          a message for the class on channel 7, which replies with a line
//	#320             the size of a step of an episode, which follows in binary
package api

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"

	"github.com/gridsweep/gridsweep/internal/pipe"
)

// Version changes whenever the link does.
const Version = 1

// Request is what the package asks for.
type Request struct {
	// Sweep is a file or a built-in sweep, unless Text holds the sweep itself.
	Sweep string   `json:"sweep"`
	Text  string   `json:"text"`
	Set   []string `json:"set"`
	// Scheduler and Policy are the commands that stand for classes of the caller's.
	Scheduler []string `json:"scheduler"`
	Policy    []string `json:"policy"`
	AllowExec bool     `json:"allow_exec"`

	// These are for running the sweep. Detailed keeps jobs and details, whatever it records.
	Out      string `json:"out"`
	Name     string `json:"name"`
	Workers  uint16 `json:"workers"`
	Detailed bool   `json:"detailed"`

	// Env, if given, asks for episodes instead.
	Env *Env `json:"env"`
}

// Message is sent as a JSON object.
type Message map[string]any

// Link is the pair of pipes to the package. Any goroutine may send, and one at a time may read.
type Link struct {
	in *bufio.Reader
	// broken is called once the package has gone.
	broken context.CancelFunc

	sync.Mutex
	out      io.Writer
	line     []byte
	channels int
}

// NewLink returns a link, and a context that ends when the link is found to be broken.
func NewLink(ctx context.Context, in io.Reader, out io.Writer) (context.Context, *Link) {
	ctx, broken := context.WithCancel(ctx)
	l := &Link{out: out, broken: broken}
	if file, ok := in.(*os.File); ok {
		in = pipe.Replies(ctx, file)
	}
	l.in = bufio.NewReaderSize(readerFunc(func(buffer []byte) (int, error) {
		n, err := in.Read(buffer)
		return n, l.check(err)
	}), 64<<10)
	return ctx, l
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

func (l *Link) check(err error) error {
	if err != nil {
		l.broken()
		return context.Canceled
	}
	return nil
}

// ReadRequest reads the first line.
func (l *Link) ReadRequest() (r Request, err error) {
	line, err := l.in.ReadBytes('\n')
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(line, &r)
}

// Send writes a message. If that fails, the link's context ends.
func (l *Link) Send(kind string, m Message) {
	m["type"] = kind
	line, err := json.Marshal(m)
	if err != nil {
		panic(fmt.Sprintf("the message %q: %v", kind, err))
	}
	_ = l.write("", append(line, '\n'))
}

func (l *Link) write(prefix string, body []byte) error {
	l.Lock()
	defer l.Unlock()
	l.line = append(append(l.line[:0], prefix...), body...)
	_, err := l.out.Write(l.line)
	return l.check(err)
}

// Connect opens a channel to a class.
func (l *Link) Connect(command []string) (input io.Writer, output io.Reader) {
	l.channels++
	l.Send("open", Message{"channel": l.channels, "command": command})
	return channel{l, strconv.Itoa(l.channels) + " "}, l.in
}

type channel struct {
	link   *Link
	prefix string
}

// Write takes one whole line.
func (c channel) Write(line []byte) (int, error) { return len(line), c.link.write(c.prefix, line) }
