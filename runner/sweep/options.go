package sweep

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// option returns the field that adds a setting other than a parameter to a layer.
func option[T any](to *layer, name string, read func(yamltree.Entry) (T, error)) yamltree.Field {
	return yamltree.Field{Name: name, Read: func(e yamltree.Entry) error {
		value, err := read(e)
		*to = append(*to, bind(name, value))
		return err
	}}
}

// textOption is option for a text. An empty one leaves that of a lower layer.
func textOption(to *layer, name string) yamltree.Field {
	return yamltree.Field{Name: name, Read: func(e yamltree.Entry) error {
		var text string
		err := yamltree.TextField(name, &text).Read(e)
		if text != "" {
			*to = append(*to, bind(name, text))
		}
		return err
	}}
}

func bind(name string, value any) *binding {
	return &binding{Entry: yamltree.Entry{Name: name}, values: []any{value}}
}

// optionIn returns the value of an option, or zero if the layer does not set it.
func optionIn[T any](l layer, name string) (value T) {
	if at := slices.IndexFunc(l, func(b *binding) bool { return b.Name == name }); at >= 0 {
		return l[at].values[0].(T)
	}
	return value
}

func readSeed(e yamltree.Entry) (int64, error) { return e.Int(param.Param{}) }

func readReplications(e yamltree.Entry) (int64, error) {
	return e.Int(param.Param{Min: param.Bound(1), Max: param.Bound(maxRuns)})
}

func readRecord(e yamltree.Entry) (record Record, err error) {
	for _, n := range e.Value.Items() {
		text, err := n.Text(e.Name)
		if err != nil {
			return record, err
		}
		switch strings.ToLower(text) {
		case "jobs":
			record.Jobs = true
		case "details":
			record.Details = true
		case "scheduler_time":
			record.SchedulerTime = true
		default:
			hint := param.Suggest(text, []string{"jobs", "details", "scheduler_time"})
			return record, n.Errorf(e.Name, "%s cannot be recorded; %s", param.Quote(text), hint)
		}
	}
	return record, nil
}

func readNotes(list yamltree.Entry) ([]Note, error) {
	return yamltree.ReadEach(list, func(e yamltree.Entry) (note Note, err error) {
		title := yamltree.TextField("title", &note.Title)
		err = e.Value.ReadFields(e.Name, title, yamltree.TextField("text", &note.Text))
		return note, err
	})
}

// readReasons reads fitted or assumed. A label that is nearly a key is a
// mistake: the parameter would go unmarked.
func (l *loader) readReasons(mapping yamltree.Entry) (reasons layer, err error) {
	entries, err := mapping.Value.Entries(strings.ToLower(mapping.Name))
	for _, e := range entries {
		group, _, isDotted := strings.Cut(e.Name, ".")
		if isDotted && l.keys.isGroup(group) && !strings.ContainsAny(e.Name, " ,") {
			if _, err := l.keys.lookUp(e); err != nil {
				return nil, err
			}
		}
		because, err := e.Text()
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, bind(e.Name, because))
	}
	return reasons, err
}

func reasonsIn(l layer) (reasons []Reason) {
	for _, b := range l {
		reasons = append(reasons, Reason{Key: b.Name, Because: b.values[0].(string)})
	}
	return reasons
}
