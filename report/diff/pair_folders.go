package diff

import (
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/runner/results"
)

// Folders compares two lists of result folders. Those with one name are paired,
// and so are two lone ones.
func Folders(old, now []*results.Folder, tolerances Tolerances) (all []*Comparison, err error) {
	nameOf := func(f *results.Folder) string { return filepath.Base(f.Dir) }
	old = slices.Clone(old)
	var compared []*Set
	for _, folder := range now {
		at := slices.IndexFunc(old, func(f *results.Folder) bool { return nameOf(f) == nameOf(folder) })
		if len(old) == 1 && len(now) == 1 {
			at = 0
		}
		if at < 0 {
			all = append(all, &Comparison{Name: nameOf(folder), Problem: "only the new results have this sweep"})
			continue
		}
		before, err := ReadFolder(old[at])
		if err != nil {
			return nil, err
		}
		after, err := ReadFolder(folder)
		if err != nil {
			return nil, err
		}
		compared = append(compared, after)
		all = append(all, Compare(nameOf(folder), before, after, tolerances))
		old = slices.Delete(old, at, at+1)
	}
	for _, folder := range old {
		all = append(all, &Comparison{Name: nameOf(folder), Problem: "only the old results have this sweep"})
	}
	return all, tolerances.CheckUsed(compared)
}
