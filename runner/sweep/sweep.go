// Package sweep loads sweep files and expands them into runs. docs/sweeps.md
// is the reference.
package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// Library is what a sweep is checked against; *scenario.Library is one.
type Library interface {
	Catalog() *param.Catalog
	// Draws reports whether a run uses its seed.
	Draws(v param.Values) bool
	// UseTest returns nil for a parameter that always may have an effect.
	UseTest(key string) param.UseTest
	// Resources names the resources of a run's platform.
	Resources(v param.Values) ([]string, error)
	// Command returns the command that a run starts, or nil.
	Command(v param.Values) []string
}

// Options are the command line's changes to a sweep.
type Options struct {
	// Name replaces the name of the result folder.
	Name string
	// Set holds overrides, as KEY=VALUE. Paths in them are on disk.
	Set []string
}

// Sweep is a sweep file with its includes, overrides and defaults resolved. Once
// its report has been checked it never changes, and is safe for concurrent use.
type Sweep struct {
	Description
	// Origin tells sweep files apart: the absolute path of one on disk, or
	// "built-in:" and its path for one from LoadFS.
	Origin string
	// Layout is that of every run's Values. Its keys are those of Params.
	Layout *param.Layout
	// Notices tell of parameters that have no effect on any run.
	Notices []string
	// ReportSection is the report as it was written, or the zero Node. spec.Check turns it into Report.
	ReportSection yamltree.Node

	library Library
	keys    *keyring
	// slotOf gives the slot of each key in the keyring that has one.
	slotOf []int
	plans  []*plan
	// bookmarks are in grid order.
	bookmarks []bookmark

	// What a snapshot needs.
	root    source
	files   *files
	options Options
}

// Commands returns the distinct commands that the runs would start.
func (s *Sweep) Commands() (commands [][]string) {
	startsOne := func(sh *shape) bool { return s.library.Command(param.Values{Layout: s.Layout, Slots: sh.slots}) != nil }
	if !s.anyShape(startsOne) {
		return nil
	}
	for r := range s.Points() {
		command := s.library.Command(r.Values)
		if command != nil && !slices.ContainsFunc(commands, func(known []string) bool { return slices.Equal(known, command) }) {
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
	return param.ErrorAt(s.File, 0, "this sweep starts the command %s; if you trust it, pass --allow-exec", strings.Join(shown, " and the command "))
}
