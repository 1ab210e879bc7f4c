package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// commandKey is the parameter that holds an external scheduler's command.
const commandKey = "scheduler.command"

// Commands returns the distinct commands that the runs would start.
func (s *Sweep) Commands() (commands [][]string) {
	startsOne := func(g *subgrid) bool {
		return s.library.Command(param.Values{Layout: s.Layout, Slots: g.slots}) != nil
	}
	if !slices.ContainsFunc(s.allSubgrids(), startsOne) {
		return nil
	}
	for r := range s.Points() {
		command := s.library.Command(r.Values)
		known := slices.ContainsFunc(commands, func(other []string) bool { return slices.Equal(other, command) })
		if command != nil && !known {
			commands = append(commands, command)
		}
	}
	return commands
}

// ForbidCommands is the check for a user who has not allowed commands. Its error
// shows every one that the sweep would start, with control characters escaped.
func (s *Sweep) ForbidCommands() error {
	var shown []string
	for _, command := range s.Commands() {
		shown = append(shown, fmt.Sprintf("%q", command))
	}
	if shown == nil {
		return nil
	}
	const cause = "this sweep starts the command %s; if you trust it, pass --allow-exec"
	return param.ErrorAt(s.File, 0, cause, strings.Join(shown, " and the command "))
}
