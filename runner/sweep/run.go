package sweep

import (
	"encoding/hex"
	"errors"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// ID identifies a run by all that decides its results: its parameters, with
// file contents in place of paths, and its seed and replication if it draws
// from them. Runs with one ID need executing only once.
type ID [16]byte

// String returns the ID as the run_id column holds it.
func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Run is one row of the runs table.
type Run struct {
	// Index counts rows from 0, in grid order.
	Index int
	ID    ID
	Study *Study
	// Cases has a label, or the number of a point, for each of the sweep's CaseAxes, or "". It never changes.
	Cases  []string
	Values param.Values
	// Seed holds the replication, counted from 0. It is zero unless Draws.
	Seed  random.Seed
	Draws bool

	sweep   *Sweep
	subgrid *subgrid
}

// CopyTo makes a copy that outlasts the iteration, reusing the memory of to.
func (r *Run) CopyTo(to *Run) {
	slots := append(to.Values.Slots[:0], r.Values.Slots...)
	*to = *r
	to.Values.Slots = slots
}

// Locate gives an InputError that has only a Key the file and line where the
// run's value for that key was set. Other errors are returned as they are.
func (r *Run) Locate(err error) error {
	fault, ok := errors.AsType[*param.InputError](err)
	if !ok || fault.File != "" {
		return err
	}
	var cause *binding
	if k := r.sweep.keys.find(fault.Key); k != nil {
		cause = r.subgrid.winners[k.index]
	}
	return r.sweep.locateAt(cause, *fault)
}

// locateAt gives a fault the file and line of a binding, or the sweep's file if the binding is nil.
func (s *Sweep) locateAt(cause *binding, fault param.InputError) error {
	fault.File = s.File
	if cause != nil {
		fault.File, fault.Line = cause.Value.File, cause.Line
	}
	return &fault
}

// LocateCause gives an InputError the file and line where the first of these keys
// is varied, or else set. Other errors are returned as they are.
func (s *Sweep) LocateCause(err error, keys ...string) error {
	fault, ok := errors.AsType[*param.InputError](err)
	if !ok {
		return err
	}
	var cause *binding
	for _, g := range s.allSubgrids() {
		for _, name := range keys {
			k := s.keys.find(name)
			if k == nil || g.winners[k.index] == nil {
				continue
			}
			if cause == nil || g.varies(k) && cause.axis == nil {
				cause = g.winners[k.index]
			}
		}
	}
	return s.locateAt(cause, *fault)
}
