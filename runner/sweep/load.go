package sweep

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/internal/yamltree"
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
	keys      *keyIndex
	files     *files
	root      source
	overrides section
	// overridden says that the command line has a --set.
	overridden bool
	resolver   *param.Resolver

	// Counts against the limits.
	includes, values, subgridsTried int

	// Answers that many subgrids share.
	rowSets  map[columnSet][]int
	inBounds map[boundsCheck]bool
}

func load(f *files, root source, library Library, o Options) (*Sweep, error) {
	l := &loader{
		keys: newKeyIndex(library.Catalog()), files: f, root: root, overridden: len(o.Set) > 0,
		rowSets: map[columnSet][]int{}, inBounds: map[boundsCheck]bool{},
	}
	name, err := folderName(root.path, o)
	if err != nil {
		return nil, err
	}
	d, err := l.read(o.Set)
	if err != nil {
		return nil, err
	}
	s := &Sweep{
		Description: l.describe(d, name), Origin: f.address(root),
		ReportSection: optionIn[yamltree.Node](d.options, "report"),
		library:       library, keys: l.keys, files: f, root: root, options: o,
	}
	s.Overrides = o.Set
	if err := l.expand(s, d); err != nil {
		return nil, err
	}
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
		d.studies = []*section{{name: mainStudy}}
	}
	if err := l.applyOverrides(d, overrides); err != nil {
		return nil, err
	}
	if err := l.readValues(append(d.blocks(), &l.overrides.block)); err != nil {
		return nil, err
	}
	l.files.disambiguateNames()
	return d, nil
}

// describe returns the part of the description that does not depend on the runs.
func (l *loader) describe(d *document, name string) Description {
	file := stack(defaultOptions(name), d.options, l.overrides.options)
	described := Description{
		Name: name, File: l.root.path, Inputs: l.files.ordered,
		Title:  optionIn[string](file, "title"),
		Prose:  optionIn[string](file, "description"),
		Source: optionIn[string](file, "source"),
		Notes:  optionIn[[]Note](file, "notes"),
		Seed:   optionIn[int64](file, "seed"),
		Fitted: reasonsIn(d.fitted), Assumed: reasonsIn(d.assumed),
	}
	for _, study := range d.studies {
		inherited := stack(defaultOptions(name), d.options, study.options, l.overrides.options)
		described.Studies = append(described.Studies, Study{
			Name:         study.name,
			Title:        optionIn[string](study.options, "title"),
			Prose:        optionIn[string](study.options, "description"),
			Replications: int(optionIn[int64](inherited, "replications")),
			Record:       optionIn[Record](inherited, "record"),
		})
	}
	return described
}

// expand plans, checks and counts the runs of each study.
func (l *loader) expand(s *Sweep, d *document) error {
	l.resolver = l.keys.resolver()
	for i, study := range d.studies {
		p, err := l.planStudy(d, study, &s.Studies[i])
		if err != nil {
			return err
		}
		s.plans = append(s.plans, p)
	}
	if err := l.checkTaken(d); err != nil {
		return err
	}
	s.layOut()
	for _, holder := range d.sections() {
		for _, r := range holder.rules() {
			if err := s.readTerms(r); err != nil {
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

// folderName names the result folder. Overrides get one of their own, so that
// they never replace the plain sweep's results.
func folderName(path string, o Options) (string, error) {
	if o.Name != "" {
		if !filepath.IsLocal(o.Name) || strings.ContainsAny(o.Name, `/\`) || o.Name[0] == '.' {
			const cause = "%s must be a plain folder name, with no slash or leading dot"
			return "", param.ErrorAt("--name", 0, cause, param.Quote(o.Name))
		}
		return o.Name, nil
	}
	name := cmp.Or(strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "."), "sweep")
	if len(o.Set) > 0 {
		name += fmt.Sprintf("-%08x", uint32(xxh3.HashString(strings.Join(o.Set, "\n"))))
	}
	return name, nil
}
