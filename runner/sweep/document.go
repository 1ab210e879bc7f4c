package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// document is a sweep file as it was written, before its values are read.
type document struct {
	// grid is the top level, which all studies share.
	grid
	source          string
	notes           []Note
	fitted, assumed []Reason
	seed            *int64
	studies         []*grid
	report          *node
}

// grid is what both a file and a study may hold. Zero values were not given.
type grid struct {
	name, title, prose string
	block
	replications int
	record       *Record
	exclude      []*rule
}

// readDocument reads a sweep file and lays it over the files that it includes.
// The chain lists the files whose includes led here.
func (l *loader) readDocument(from *source, text []byte, chain []*source) (*document, error) {
	root, err := parseYAML(text, from)
	if err != nil {
		return nil, err
	}
	if !root.isMapping() {
		return nil, root.errorf("", "a sweep file is a YAML mapping, with keys such as set and vary")
	}
	base, d := new(document), new(document)
	fields := append(l.gridFields(&d.grid),
		field{"include", func(e entry) error { return l.include(base, e, append(chain, from)) }},
		textField("source", &d.source),
		field{"notes", d.readNotes},
		l.reasonsField("fitted", &d.fitted),
		l.reasonsField("assumed", &d.assumed),
		field{"seed", d.readSeed},
		field{"studies", func(e entry) error { return l.readStudies(d, e) }},
		field{"report", func(e entry) error { d.report = &e.value; return nil }},
	)
	if err := l.keys.checkMisplaced(root); err != nil {
		return nil, err
	}
	if err := root.readFields("", fields...); err != nil {
		return nil, err
	}
	l.merge(base, d)
	return base, nil
}

func (l *loader) include(into *document, list entry, chain []*source) error {
	for _, n := range list.value.items() {
		path, err := n.text(list.name)
		if err != nil {
			return err
		}
		from := n.from.resolve(path)
		if at := slices.IndexFunc(chain, func(s *source) bool { return l.files.same(s, from) }); at >= 0 {
			var cycle []string
			for _, s := range chain[at:] {
				cycle = append(cycle, s.path)
			}
			return n.errorf(list.name, "the includes form a cycle: %s -> %s", strings.Join(cycle, " -> "), from.path)
		}
		l.includes++
		if l.includes > maxIncludes {
			return n.errorf(list.name, "the sweep has more than the limit of %d includes", maxIncludes)
		}
		text, err := l.files.keep(from)
		if err != nil {
			return n.errorf(list.name, "%s: %v", from.path, err)
		}
		included, err := l.readDocument(from, text, chain)
		if err != nil {
			return err
		}
		l.merge(into, included)
	}
	return nil
}

func (l *loader) gridFields(g *grid) []field {
	return append(l.keys.blockFields(&g.block),
		textField("title", &g.title),
		textField("description", &g.prose),
		field{"replications", g.readReplications},
		field{"record", g.readRecord},
		field{"exclude", func(e entry) (err error) {
			g.exclude, err = readRules(e)
			return err
		}},
	)
}

func (l *loader) readStudies(d *document, mapping entry) error {
	entries, err := mapping.value.entries(mapping.name)
	if err == nil && len(entries) == 0 {
		return mapping.errorf("there is no study under it")
	}
	for _, e := range entries {
		study := &grid{name: e.name}
		d.studies = append(d.studies, study)
		if e.value.isEmpty() { // it runs the top level as it is
			continue
		}
		if err := cmp.Or(l.keys.checkMisplaced(e.value), e.value.readFields(e.name, l.gridFields(study)...)); err != nil {
			return err
		}
	}
	return err
}

func readWhole(e entry, p param.Param) (int64, error) {
	p.Key, p.Type = e.name, param.Int
	value, err := readValue(&p, e.value)
	if err != nil {
		return 0, err
	}
	if err := checkValue(&p, value); err != nil {
		return 0, e.errorf("%v", err)
	}
	return value.(int64), nil
}

func (d *document) readSeed(e entry) error {
	seed, err := readWhole(e, param.Param{})
	d.seed = &seed
	return err
}

func (g *grid) readReplications(e entry) error {
	count, err := readWhole(e, param.Param{Min: param.Bound(1), Max: param.Bound(maxRuns)})
	g.replications = int(count)
	return err
}

func (g *grid) readRecord(e entry) error {
	g.record = new(Record)
	for _, n := range e.value.items() {
		text, err := n.text(e.name)
		if err != nil {
			return err
		}
		switch strings.ToLower(text) {
		case "jobs":
			g.record.Jobs = true
		case "details":
			g.record.Details = true
		case "scheduler_time":
			g.record.SchedulerTime = true
		default:
			return n.errorf(e.name, "%s cannot be recorded; %s", quote(text), suggest(text, []string{"jobs", "details", "scheduler_time"}))
		}
	}
	return nil
}

func (d *document) readNotes(list entry) error {
	d.notes = []Note{}
	for _, n := range list.value.items() {
		var note Note
		if err := n.readFields(list.name, textField("title", &note.Title), textField("text", &note.Text)); err != nil {
			return err
		}
		d.notes = append(d.notes, note)
	}
	return nil
}

// reasonsField reads fitted or assumed. A label that is nearly a key is a
// mistake: the parameter would go unmarked.
func (l *loader) reasonsField(name string, to *[]Reason) field {
	return field{name, func(mapping entry) error {
		entries, err := mapping.value.entries(name)
		for _, e := range entries {
			group, _, isDotted := strings.Cut(e.name, ".")
			if isDotted && l.keys.isGroup(group) && !strings.ContainsAny(e.name, " ,") {
				if _, err := l.keys.lookUp(e); err != nil {
					return err
				}
			}
			because, err := e.value.text(e.name)
			if err != nil {
				return err
			}
			*to = append(*to, Reason{e.name, because})
		}
		return err
	}}
}

// merge lays one document over another.
func (l *loader) merge(d, over *document) {
	l.mergeGrid(&d.grid, &over.grid)
	d.source = cmp.Or(over.source, d.source)
	d.seed = cmp.Or(over.seed, d.seed)
	d.report = cmp.Or(over.report, d.report)
	if over.notes != nil {
		d.notes = over.notes
	}
	d.fitted = mergeReasons(d.fitted, over.fitted)
	d.assumed = mergeReasons(d.assumed, over.assumed)
	for _, study := range over.studies {
		if at := slices.IndexFunc(d.studies, func(old *grid) bool { return old.name == study.name }); at >= 0 {
			l.mergeGrid(d.studies[at], study)
		} else {
			d.studies = append(d.studies, study)
		}
	}
}

func (l *loader) mergeGrid(g, over *grid) {
	for _, old := range g.bindings() {
		if old.key.selects && slices.ContainsFunc(over.bindings(), func(b *binding) bool { return b.key == old.key }) {
			l.reselected = true
		}
	}
	g.merge(&over.block)
	g.title, g.prose = cmp.Or(over.title, g.title), cmp.Or(over.prose, g.prose)
	g.replications = cmp.Or(over.replications, g.replications)
	g.record = cmp.Or(over.record, g.record)
	if over.exclude != nil {
		g.exclude = over.exclude
	}
}

func mergeReasons(reasons, over []Reason) []Reason {
	kept := slices.DeleteFunc(reasons, func(old Reason) bool {
		return slices.ContainsFunc(over, func(r Reason) bool { return r.Key == old.Key })
	})
	return append(kept, over...)
}

// blocks returns every layer of the document.
func (d *document) blocks() []*block {
	all := d.withCases()
	for _, study := range d.studies {
		all = append(all, study.withCases()...)
	}
	return all
}
