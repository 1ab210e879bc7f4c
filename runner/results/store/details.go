package store

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// A stored run may have more details than its sweep now records, and the tables must
// not show those. So details are stored in sections, each with the flags that ask for
// it. A section is published if the sweep records one of its flags, or if it has none.

// needs returns the flags that ask for a detail, if a run has it only because of what it records.
func (r *Recorder) needs(d *model.Detail, isTrace bool) flags {
	isPlacement := d.Scope == param.PerResource || d.Scope == param.PerBundle
	isSeries := !isTrace && (d.Scope == param.PerTime || d.Scope == param.PerQuantile)
	declares := func(m param.Metric) bool { return m.Scope == d.Scope && m.Name == d.Metric }
	if !isPlacement && !isSeries || slices.ContainsFunc(r.ownOutputs, declares) {
		return 0
	}
	return hasDetails | flagIf(isPlacement, hasJobs)
}

// packDetails appends a result's details, in sections.
func (r *Recorder) packDetails(out []byte, result *Result) []byte {
	for details := result.Details; len(details) > 0; {
		needs, end := r.needs(&details[0], result.IsTrace), 1
		for end < len(details) && r.needs(&details[end], result.IsTrace) == needs {
			end++
		}
		results.AddDetails(r.details, details[:end])
		r.section = r.pack(r.section, r.details)
		out = appendSized(append(out, byte(needs)), r.section)
		details = details[end:]
	}
	return out
}

// wantedDetails returns the packed batches of those sections that a sweep records.
func wantedDetails(sections []byte, recorded flags) (batches [][]byte) {
	for len(sections) > 0 {
		needs := flags(sections[0])
		var packed []byte
		packed, sections = cutSized(sections[1:])
		if needs == 0 || needs&recorded != 0 {
			batches = append(batches, packed)
		}
	}
	return batches
}
