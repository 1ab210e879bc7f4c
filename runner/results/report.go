package results

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/results/transaction"
)

// WriteReport replaces the folder's checks and pages, together. The function
// write is given an empty folder to fill; its files, sub-folders included, then
// take the place of the last report's. If it is nil, only the checks are written.
func (f *Folder) WriteReport(checks []Check, write func(dir string) error) error {
	unlock, err := transaction.Lock(f.Dir, false)
	if err != nil {
		return err
	}
	defer unlock()
	if now, err := os.ReadFile(filepath.Join(f.Dir, ManifestFile)); err != nil || !bytes.Equal(now, f.Manifest.text) {
		return fmt.Errorf("%s changed while its report was being made", f.Dir)
	}
	if write == nil {
		return writeChecks(filepath.Join(f.Dir, ChecksFile), checks)
	}
	tx, err := transaction.Begin(f.Dir)
	if err != nil {
		return err
	}
	defer tx.Discard()
	if err := write(tx.Staging); err != nil {
		return err
	}
	if err := writeChecks(filepath.Join(tx.Staging, ChecksFile), checks); err != nil {
		return err
	}
	files, err := tx.Staged()
	if err != nil {
		return err
	}
	if err := disk.WriteJSON(filepath.Join(tx.Staging, reportList), files); err != nil {
		return err
	}
	return tx.Commit(ChecksFile, reportFiles(f.Dir))
}

// reportList names the files that the last report wrote.
const reportList = privateFolder + "/report.json"

// The page of a report, the folder of its downloads, and that of its scripts.
const (
	PageFile        = "index.html"
	DownloadsFolder = "figures"
	ScriptsFolder   = "scripts"
)

func reportFiles(dir string) (files []string) {
	if disk.ReadJSON(filepath.Join(dir, reportList), &files) != nil {
		files = PageFiles(dir) // a folder may be copied without its store
	}
	files = slices.DeleteFunc(files, func(path string) bool { return !filepath.IsLocal(path) })
	return append(files, ChecksFile, reportList)
}

// IsOurPage reports whether this program wrote a page.
func IsOurPage(html []byte) bool {
	return bytes.Contains(html, []byte(`name="generator" content="`+program+`"`))
}

// PageFiles lists the downloads and scripts that a folder's page links to, and then the page.
// It returns nil if there is no page, or it is someone else's.
func PageFiles(dir string) (files []string) {
	html, _ := os.ReadFile(filepath.Join(dir, PageFile))
	if !IsOurPage(html) {
		return nil
	}
	const file = `(?:` + DownloadsFolder + `|` + ScriptsFolder + `)/[a-z0-9][a-z0-9.-]*`
	for _, link := range regexp.MustCompile(`<(?:a href|script async src)="(`+file+`)"`).FindAllSubmatch(html, -1) {
		files = append(files, string(link[1]))
	}
	return append(files, PageFile)
}
