package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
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
	report          yamltree.Node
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
func (l *loader) readDocument(from source, text []byte, chain []source) (*document, error) {
	root, err := yamltree.Parse(text, from.path)
	if err != nil {
		return nil, err
	}
	if !root.IsMapping() {
		return nil, root.Errorf("", "a sweep file is a YAML mapping, with keys such as set and vary")
	}
	base, d := new(document), new(document)
	fields := append(l.gridFields(&d.grid),
		yamltree.Field{Name: "include", Read: func(e yamltree.Entry) error { return l.include(base, e, append(chain, from)) }},
		yamltree.TextField("source", &d.source),
		yamltree.Field{Name: "notes", Read: d.readNotes},
		l.reasonsField("fitted", &d.fitted),
		l.reasonsField("assumed", &d.assumed),
		yamltree.Field{Name: "seed", Read: d.readSeed},
		yamltree.Field{Name: "studies", Read: func(e yamltree.Entry) error { return l.readStudies(d, e) }},
		yamltree.Field{Name: "report", Read: func(e yamltree.Entry) error { d.report = e.Value; return nil }},
	)
	if err := l.keys.checkMisplaced(root); err != nil {
		return nil, err
	}
	if err := root.ReadFields("", fields...); err != nil {
		return nil, err
	}
	l.merge(base, d)
	return base, nil
}

func (l *loader) include(into *document, list yamltree.Entry, chain []source) error {
	for _, n := range list.Value.Items() {
		path, err := n.Text(list.Name)
		if err != nil {
			return err
		}
		from := l.files.sourceOf(n).resolve(path)
		if at := slices.IndexFunc(chain, func(s source) bool { return l.files.same(s, from) }); at >= 0 {
			var cycle []string
			for _, s := range chain[at:] {
				cycle = append(cycle, s.path)
			}
			return n.Errorf(list.Name, "the includes form a cycle: %s -> %s", strings.Join(cycle, " -> "), from.path)
		}
		l.includes++
		if l.includes > maxIncludes {
			return n.Errorf(list.Name, "the sweep has more than the limit of %d includes", maxIncludes)
		}
		text, err := l.files.keep(from)
		if err != nil {
			return n.Errorf(list.Name, "%s: %v", from.path, err)
		}
		included, err := l.readDocument(from, text, chain)
		if err != nil {
			return err
		}
		l.merge(into, included)
	}
	return nil
}

func (l *loader) gridFields(g *grid) []yamltree.Field {
	return append(l.keys.blockFields(&g.block),
		yamltree.TextField("title", &g.title),
		yamltree.TextField("description", &g.prose),
		yamltree.Field{Name: "replications", Read: g.readReplications},
		yamltree.Field{Name: "record", Read: g.readRecord},
		yamltree.Field{Name: "exclude", Read: func(e yamltree.Entry) (err error) {
			g.exclude, err = readRules(e)
			return err
		}},
	)
}

func (l *loader) readStudies(d *document, mapping yamltree.Entry) error {
	entries, err := mapping.Value.Entries(mapping.Name)
	if err == nil && len(entries) == 0 {
		return mapping.Errorf("there is no study under it")
	}
	for _, e := range entries {
		study := &grid{name: e.Name}
		d.studies = append(d.studies, study)
		if e.Value.IsEmpty() { // it runs the top level as it is
			continue
		}
		if err := cmp.Or(l.keys.checkMisplaced(e.Value), e.Value.ReadFields(e.Name, l.gridFields(study)...)); err != nil {
			return err
		}
	}
	return err
}

func readWhole(e yamltree.Entry, p param.Param) (int64, error) {
	p.Key, p.Type = e.Name, param.Int
	value, err := e.Value.Read(&p)
	if err != nil {
		return 0, err
	}
	if err := p.Check(value); err != nil {
		return 0, e.Errorf("%v", err)
	}
	return value.(int64), nil
}

func (d *document) readSeed(e yamltree.Entry) error {
	seed, err := readWhole(e, param.Param{})
	d.seed = &seed
	return err
}

func (g *grid) readReplications(e yamltree.Entry) error {
	count, err := readWhole(e, param.Param{Min: param.Bound(1), Max: param.Bound(maxRuns)})
	g.replications = int(count)
	return err
}

func (g *grid) readRecord(e yamltree.Entry) error {
	g.record = new(Record)
	for _, n := range e.Value.Items() {
		text, err := n.Text(e.Name)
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
			return n.Errorf(e.Name, "%s cannot be recorded; %s", param.Quote(text), param.Suggest(text, []string{"jobs", "details", "scheduler_time"}))
		}
	}
	return nil
}

func (d *document) readNotes(list yamltree.Entry) error {
	d.notes = []Note{}
	for _, n := range list.Value.Items() {
		var note Note
		if err := n.ReadFields(list.Name, yamltree.TextField("title", &note.Title), yamltree.TextField("text", &note.Text)); err != nil {
			return err
		}
		d.notes = append(d.notes, note)
	}
	return nil
}

// reasonsField reads fitted or assumed. A label that is nearly a key is a
// mistake: the parameter would go unmarked.
func (l *loader) reasonsField(name string, to *[]Reason) yamltree.Field {
	return yamltree.Field{Name: name, Read: func(mapping yamltree.Entry) error {
		entries, err := mapping.Value.Entries(name)
		for _, e := range entries {
			group, _, isDotted := strings.Cut(e.Name, ".")
			if isDotted && l.keys.isGroup(group) && !strings.ContainsAny(e.Name, " ,") {
				if _, err := l.keys.lookUp(e); err != nil {
					return err
				}
			}
			because, err := e.Value.Text(e.Name)
			if err != nil {
				return err
			}
			*to = append(*to, Reason{e.Name, because})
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
