// Package external runs a scheduler written in any language, as a program that
// talks JSON lines in lock step. docs/own-scheduler.md describes the protocol.
package external

import (
	"context"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

const (
	commandKey = "scheduler.command"
	// noteScope is the scope of the details that a program notes.
	noteScope param.Scope = "note"
)

// External declares the scheduler that is another program.
func External() model.SchedulerType {
	return model.SchedulerType{
		Name: "external",
		Help: "Your own program, in any language: events in and decisions out, as JSON lines. It needs --allow-exec.",
		Params: []param.Param{
			{Key: "command", Type: param.Strings, Required: true,
				Help: "The program and its arguments, as a list. It starts in the sweep file's folder, without a shell."},
			{Key: "files", Type: param.Paths,
				Help: "The program's code. Stored runs are reused only if this is given and the files are unchanged."},
			{Key: "params.*", Type: param.Any, Help: "Any parameters of the program's own."},
			{Key: "random", Type: param.Bool, Default: false,
				Help: "Gives the program a seed for each replication, and so replicates its runs."},
			{Key: "timeout", Type: param.Float, Unit: param.Seconds, Default: 30.0, Above: param.Bound(0), Max: param.Bound(1e6),
				Help: "Real time that the program may take over one reply, or ask without deciding, before its run fails."},
		},
		Outputs: []param.Metric{{Scope: noteScope, Name: "value", Label: "Noted value", Help: "A value that the program noted, for its run or for a job."}},
		Random:  isRandom,
		Program: program{},
	}
}

func isRandom(p param.Values) bool { return p.Bool("scheduler.random") }

type program struct{}

func (program) Command(p param.Values) []string { return p.Strings(commandKey) }

func (program) Reusable(p param.Values) bool { return p.Has("scheduler.files") }

func (program) Open() model.Session { return session{} }

// maxProcesses keeps a sweep over many commands from leaving them all running.
const maxProcesses = 8

// session keeps one process for each command, from run to run.
type session map[string]*process

func (s session) New(ctx context.Context, p param.Values) model.Scheduler {
	command, folder := p.Strings(commandKey), p.Folders[commandKey]
	key := folder + "\x00" + strings.Join(command, "\x00")
	if s[key] == nil && len(s) == maxProcesses {
		s.Close()
	}
	if old := s[key]; old == nil || !old.idle {
		old.stop()
		s[key] = &process{command: command, folder: folder}
	}
	s[key].timeout = time.Duration(p.Float("scheduler.timeout") * float64(time.Second))
	return &conversation{ctx: ctx, process: s[key], params: p}
}

func (s session) Close() {
	for _, p := range s {
		p.stop()
	}
	clear(s)
}
