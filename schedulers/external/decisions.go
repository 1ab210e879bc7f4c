package external

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gridsweep/gridsweep/model"
)

func (r *reply) carryOut(g *model.Grid) error {
	if r.Decisions == nil && r.Ask == nil {
		return errors.New(`a reply must have "decisions", even if the list is empty`)
	}
	for i := range r.Decisions {
		if err := r.Decisions[i].carryOut(g); err != nil {
			return fmt.Errorf("decision %d: %w", i+1, err)
		}
		if err := g.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (d *decision) carryOut(g *model.Grid) error {
	verbs := 0
	for _, given := range []bool{d.Send != nil, d.Bundle != nil, d.Reject != nil, d.WakeAt != nil, d.Note != nil} {
		if given {
			verbs++
		}
	}
	if verbs != 1 {
		return errors.New("it must have one of send, bundle, reject, wake_at and note")
	}
	if err := d.checkKeys(); err != nil {
		return err
	}
	switch {
	case d.Reject != nil:
		g.Reject(*d.Reject)
	case d.WakeAt != nil:
		g.WakeAt(*d.WakeAt)
	case d.Note != nil:
		return d.note(g)
	default:
		if d.Send != nil {
			d.Bundle = []int{*d.Send}
		}
		g.Dispatch(model.Dispatch{
			Jobs: d.Bundle, Resource: *d.Resource, MI: *cmp.Or(d.MI, new(0.0)),
			InBytes: d.InBytes, OutBytes: d.OutBytes, Price: d.Price, After: d.After,
		})
	}
	return nil
}

// note keeps a value as a detail, whose position is the job's number or -1.
func (d *decision) note(g *model.Grid) error {
	detail := model.Detail{Scope: noteScope, Name: *d.Note, Position: -1, Metric: "value", Value: *d.Value}
	if d.Job != nil {
		if err := checkSubmitted(g, *d.Job); err != nil {
			return err
		}
		detail.Position = float64(*d.Job)
	}
	g.NoteDetail(detail)
	return nil
}

func (d *decision) checkKeys() error {
	var f form
	switch {
	case d.Note != nil:
		f = form{[]string{"value"}, []string{"job"}}
	case d.Send != nil || d.Bundle != nil:
		f = form{[]string{"resource"}, []string{"mi", "in_bytes", "out_bytes", "price", "after"}}
	}
	return f.check([]key{
		{"resource", d.Resource != nil}, {"mi", d.MI != nil}, {"in_bytes", d.InBytes != nil},
		{"out_bytes", d.OutBytes != nil}, {"price", d.Price != nil}, {"after", d.After != nil},
		{"value", d.Value != nil}, {"job", d.Job != nil},
	})
}
