package sweep

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
)

// Load reads a sweep file from disk and hashes the inputs that it names.
// Faults are *param.InputError.
func Load(path string, library Library, o Options) (*Sweep, error) {
	return loadFrom(nil, onDisk(path), library, o)
}

// LoadFS is Load for a sweep whose files all lie in fsys, such as an embed.FS
// or an fstest.MapFS. It touches the disk only for paths in o.Set.
func LoadFS(fsys fs.FS, path string, library Library, o Options) (*Sweep, error) {
	return loadFrom(fsys, packed(path), library, o)
}

func loadFrom(fsys fs.FS, root source, library Library, o Options) (*Sweep, error) {
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return load(newFiles(storage{fsys, working}), root, library, o)
}

// loader holds what is needed only while a sweep loads.
type loader struct {
	keys      *keyring
	files     *files
	root      source
	overrides block
	// reselected says that a file replaces an included choice of scheduler or kind.
	reselected bool
	// overridden says that the command line has a --set.
	overridden bool

	// Counts against the limits.
	includes, values, shapesTried int

	rowSets map[columnSet][]int
	bounded map[bounding]bool
}

func load(f *files, root source, library Library, o Options) (*Sweep, error) {
	l := &loader{
		keys: newKeyring(library.Catalog()), files: f, root: root, overridden: len(o.Set) > 0,
		rowSets: map[columnSet][]int{}, bounded: map[bounding]bool{},
	}
	name, err := folderName(root.path, o)
	if err != nil {
		return nil, err
	}
	d, err := l.read(o.Set)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Origin: f.address(root), library: library, keys: l.keys, files: f, root: root, options: o}
	s.Description = Description{
		Name: name, File: root.path, Overrides: o.Set, Seed: *cmp.Or(d.seed, new(int64(1))), Inputs: f.ordered,
		Title: cmp.Or(d.title, name), Prose: d.prose, Source: d.source, Notes: d.notes, Fitted: d.fitted, Assumed: d.assumed,
	}
	if err := l.expand(s, d); err != nil {
		return nil, err
	}
	s.ReportSection = d.report
	return s, nil
}

// read returns the sweep file with its includes, overrides and typed values.
func (l *loader) read(overrides []string) (*document, error) {
	text, err := l.files.keep(l.root)
	if err != nil {
		return nil, param.ErrorAt(l.root.path, 0, "%v", err)
	}
	d, err := l.readDocument(l.root, text, nil)
	if err != nil {
		return nil, err
	}
	if len(d.studies) == 0 {
		d.studies = []*grid{{name: mainStudy}}
	}
	if err := l.applyOverrides(d, overrides); err != nil {
		return nil, err
	}
	if err := l.readValues(append(d.blocks(), &l.overrides)); err != nil {
		return nil, err
	}
	l.files.nameApart()
	return d, nil
}

// expand plans, checks and describes the studies.
func (l *loader) expand(s *Sweep, d *document) error {
	s.Studies = make([]Study, len(d.studies))
	for i, g := range d.studies {
		s.Studies[i] = Study{
			Name: g.name, Title: g.title, Prose: g.prose,
			Replications: cmp.Or(g.replications, d.replications, 1), Record: *cmp.Or(g.record, d.record, &Record{}),
		}
		p, err := l.planStudy(d, g, &s.Studies[i])
		if err != nil {
			return err
		}
		s.plans = append(s.plans, p)
	}
	if err := l.checkTaken(d); err != nil {
		return err
	}
	s.layOut()
	for _, g := range append([]*grid{&d.grid}, d.studies...) {
		for _, r := range g.exclude {
			if err := s.readTerms(r, r.Node, ""); err != nil {
				return err
			}
		}
	}
	if err := s.count(); err != nil {
		return err
	}
	s.describeAxes()
	s.noticeUnusedReplications()
	return l.checkUsed(s, d)
}

// checkTaken refuses a parameter that no run takes. It spares one that was left
// behind when --set, or an includer, chose another scheduler or kind.
func (l *loader) checkTaken(d *document) error {
	blocks := []*block{&l.overrides}
	if !l.overridden {
		blocks = d.blocks()
	}
	for _, b := range blocks {
		for _, one := range b.bindings() {
			if !one.taken && (l.overridden || !l.reselected || one.Value.File == l.root.path) {
				return one.Errorf("no run here takes this parameter; it applies only when %s", one.key.takers())
			}
		}
	}
	return nil
}

// folderName names the result folder. Overrides get one of their own, so that
// they never replace the plain sweep's results.
func folderName(path string, o Options) (string, error) {
	if o.Name != "" {
		if !filepath.IsLocal(o.Name) || strings.ContainsAny(o.Name, `/\`) || o.Name[0] == '.' {
			return "", param.ErrorAt("--name", 0, "%s must be a plain folder name, with no slash or leading dot", param.Quote(o.Name))
		}
		return o.Name, nil
	}
	name := cmp.Or(strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "."), "sweep")
	if len(o.Set) > 0 {
		name += fmt.Sprintf("-%08x", uint32(xxh3.HashString(strings.Join(o.Set, "\n"))))
	}
	return name, nil
}
