package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// leaveOutMissing leaves out the cases that have if_missing and lack a file, as --set would.
// So a template runs on the part of its data that the user has.
func (l *loader) leaveOutMissing(d *document) error {
	var names []string
	for _, b := range d.blocks() {
		for _, a := range b.vary {
			if a.mayLackFiles() && !slices.Contains(names, a.Name) {
				names = append(names, a.Name)
			}
		}
	}
	for _, name := range names {
		if err := l.leaveOutMissingOf(d, d.caseAxes(name)); err != nil {
			return err
		}
	}
	return nil
}

func (a *axis) mayLackFiles() bool {
	return slices.ContainsFunc(a.cases, func(c *caseBlock) bool { return c.ifMissing != "" })
}

// leaveOutMissingOf takes the sets of cases that share a name. A label that lacks a file in one leaves them all.
func (l *loader) leaveOutMissingOf(d *document, axes []*axis) error {
	var causes []string
	isMissing := map[string]bool{}
	for _, a := range axes {
		for _, c := range a.cases {
			if cause := l.missingFile(c); cause != "" && !isMissing[c.label] {
				isMissing[c.label], causes = true, append(causes, cause)
			}
		}
	}
	if causes == nil {
		return nil
	}
	a, kept := axes[0], slices.DeleteFunc(labelsOf(axes), func(label string) bool { return isMissing[label] })
	isChosen := slices.ContainsFunc(l.Overrides, func(o string) bool {
		return strings.EqualFold(overriddenName(o), a.Name)
	})
	switch list := "\n  " + strings.Join(causes, "\n  "); {
	case l.files.sourceOf(a.Value).packed:
		return a.Errorf("%s%s", l.templateAdvice(), list)
	case len(kept) == 0 || isChosen:
		return a.Errorf("files are missing:%s", list)
	}
	for _, cause := range causes {
		l.Notices = append(l.Notices, "left out "+cause)
	}
	labels := strings.Join(kept, ",")
	if strings.ContainsAny(strings.Join(kept, ""), ",[{") {
		quoted, _ := json.Marshal(kept) // which is YAML too
		labels = string(quoted)
	}
	override := a.Name + "=" + labels
	l.Overrides = append(slices.Clip(l.Overrides), override)
	// A snapshot then has the same cases, even if a file turns up later.
	l.options.Set, l.options.Name = append(slices.Clip(l.options.Set), override), l.Name
	l.lacksFiles = true
	return l.override(d, a.Name, labels)
}

// missingFile says which file a case with if_missing lacks, and where to get it. It returns "" if there is none.
func (l *loader) missingFile(c *caseBlock) string {
	for _, b := range c.set {
		if c.ifMissing == "" || b.key.Type != param.Path {
			continue
		}
		from, name := l.files.sourceOf(b.Value), b.Value.Value
		if _, err := l.files.stat(from.resolve(name)); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if names, _ := l.files.glob(from, name); names == nil {
			return fmt.Sprintf("%s: there is no file %s. %s", c.label, name, c.ifMissing)
		}
	}
	return ""
}

// templateAdvice is for a built-in sweep that lacks a file.
func (l *loader) templateAdvice() string {
	name, _ := folderName(l.File, Options{})
	return "this template needs your own files. Copy it into their folder, with " +
		"gridsweep new FILE --from " + name + ", and run the copy."
}
