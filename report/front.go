package report

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Index writes the front page of all the result folders in out, and returns its path.
func Index(out string) (string, error) {
	folders, err := results.List(out)
	if err != nil {
		return "", err
	}
	front := new(page.Front)
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder.Dir, page.Name)); err != nil {
			continue // it was run without a report
		}
		front.Listings = append(front.Listings, present.Listing(source.New(folder)))
		front.Build = cmp.Or(front.Build, present.Build(folder.Manifest.Build))
	}
	return page.WriteFront(out, front)
}
