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
	return LoadFS(nil, path, library, o)
}

// LoadFS is Load for a sweep whose files all lie in fsys, such as an embed.FS
// or an fstest.MapFS. It touches the disk only for paths in o.Set.
func LoadFS(fsys fs.FS, path string, library Library, o Options) (*Sweep, error) {
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return load(newFiles(fsys, working), path, library, o)
}

// loader is a sweep, with what is needed only while it loads.
type loader struct {
	*Sweep
	overrides section
	resolver  *param.Resolver

	// Counts against the limits.
	includes, values, subgridsTried int
	// Answers that many subgrids share.
	rowSets  map[columnSet][]int
	inBounds map[boundsCheck]bool
}

func load(f *files, path string, library Library, o Options) (_ *Sweep, err error) {
	root := source{path, f.fsys != nil}
	s := &Sweep{Origin: f.address(root), library: library, keys: newKeyIndex(library.Catalog()), files: f, options: o}
	s.File = path
	s.Overrides = o.Set
	if s.Name, err = folderName(path, o); err != nil {
		return nil, err
	}
	l := &loader{Sweep: s, rowSets: map[columnSet][]int{}, inBounds: map[boundsCheck]bool{}}
	d, err := l.read(root)
	if err != nil {
		return nil, err
	}
	l.describe(d)
	if err := l.defineMetrics(d.metrics); err != nil {
		return nil, err
	}
	if err := l.expand(d); err != nil {
		return nil, err
	}
	return s, nil
}

// read returns the sweep file with its includes, overrides and typed values.
func (l *loader) read(root source) (*document, error) {
	text, err := l.files.keep(root, maxSweepBytes)
	if err != nil {
		return nil, param.ErrorAt(l.File, 0, "%v", err)
	}
	d, err := l.readDocument(root, text, nil)
	if err != nil {
		return nil, err
	}
	if len(d.studies) == 0 {
		d.studies = []*section{{name: mainStudy}}
	}
	l.WrittenAxes = d.namedAxes()
	if err := l.admitGuests(d); err != nil {
		return nil, err
	}
	if err := l.applyOverrides(d); err != nil {
		return nil, err
	}
	if err := l.leaveOutMissing(d); err != nil {
		return nil, err
	}
	l.Seed = optionIn[int64](stack(layer{bind("seed", int64(1))}, d.options, l.overrides.options), "seed")
	if err := l.readValues(append(d.blocks(), &l.overrides.block), l.Seed); err != nil {
		return nil, err
	}
	l.files.disambiguateNames()
	return d, nil
}

// describe fills in the part of the description that does not depend on the runs.
func (l *loader) describe(d *document) {
	// The defaults of parameters depend on the run, so param.Resolver supplies those.
	defaults := layer{bind("title", l.Name), bind("replications", int64(1))}
	file := stack(defaults, d.options, l.overrides.options)
	l.Title = optionIn[string](file, "title")
	l.Prose = optionIn[string](file, "description")
	l.Source = optionIn[string](file, "source")
	l.Opening = Opening{
		Problem: optionIn[string](file, "problem"), Method: optionIn[string](file, "method"),
		Findings: optionIn[string](file, "findings"), Ours: optionIn[string](file, "ours"),
	}
	if optionIn[bool](file, "numbers") {
		l.NumberEntries = []yamltree.Entry{}
	}
	for _, b := range d.numbers {
		l.NumberEntries = append(l.NumberEntries, b.Entry)
	}
	l.Notes = optionIn[[]Note](file, "notes")
	l.ReportSection = optionIn[yamltree.Node](file, "report")
	l.Fitted = reasonsIn(d.fitted)
	l.Assumed = reasonsIn(d.assumed)
	l.Inputs = l.files.ordered
	for _, study := range d.studies {
		inherited := stack(defaults, d.options, study.options, l.overrides.options)
		l.Studies = append(l.Studies, Study{
			Name:         study.name,
			Title:        optionIn[string](study.options, "title"),
			Prose:        optionIn[string](study.options, "description"),
			Replications: int(optionIn[int64](inherited, "replications")),
			Record:       optionIn[Record](inherited, "record"),
		})
	}
}

// expand plans, checks and counts the runs of each study.
func (l *loader) expand(d *document) error {
	l.resolver = param.NewResolver(l.keys.catalog.Params, l.keys.names()) // its slots are the keys' indexes
	for i, study := range d.studies {
		if err := l.planStudy(d, study, &l.Studies[i]); err != nil {
			return err
		}
	}
	if err := l.checkTaken(d); err != nil {
		return err
	}
	l.layOut()
	for _, holder := range d.sections() {
		for _, r := range holder.rules() {
			read := func(e yamltree.Entry) error { return l.readTerm(r, e) }
			if err := eachKey(yamltree.Entry{Name: "exclude", Value: r.Node}, "", l.keys.isNested, read); err != nil {
				return err
			}
		}
	}
	if err := l.count(); err != nil {
		return err
	}
	l.describeAxes()
	l.recordReplays(d)
	l.noticeUnusedReplications()
	l.noticeReplaced(d)
	return l.checkUsed(d)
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
