package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// commandKeys are the parameters that hold the command of an external scheduler or policy.
func commandKeys() []string {
	return []string{param.SchedulerPrefix + "command", param.LowerPrefix + "command", "platform.command"}
}

// Commands returns the distinct commands that the runs would start.
func (s *Sweep) Commands() (commands [][]string) {
	mayStartOne := func(g *subgrid) bool {
		first := param.Values{Layout: s.Layout, Slots: g.slots} // the others may have another policy
		return slices.ContainsFunc(commandKeys(), first.Has) || s.library.Commands(first) != nil
	}
	if !slices.ContainsFunc(s.allSubgrids(), mayStartOne) {
		return nil
	}
	for r := range s.Points() {
		for _, command := range s.library.Commands(r.Values) {
			if !slices.ContainsFunc(commands, func(other []string) bool { return slices.Equal(other, command) }) {
				commands = append(commands, command)
			}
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
