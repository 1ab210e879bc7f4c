package cli_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```.*?^```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
)

func prose(t *testing.T, page string) string {
	return fencedBlock.ReplaceAllString(projectFile(t, page), "")
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(text string) map[string]bool {
	anchors := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		for repeat := 1; anchors[anchor]; repeat++ {
			anchor = fmt.Sprint(name, "-", repeat)
		}
		anchors[anchor] = true
	}
	return anchors
}

func TestLinksInTheDocsResolve(t *testing.T) {
	project := os.DirFS(testenv.Root(t))
	manual, err := fs.Glob(project, "docs/*.md")
	if err != nil || len(manual) == 0 {
		t.Fatalf("%d pages: %v", len(manual), err)
	}
	readme := prose(t, "README.md")
	for _, page := range manual {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("README.md does not list %s", page)
		}
	}
	pages := append([]string{"README.md", "CHANGELOG.md"}, manual...)
	anchors := map[string]map[string]bool{}
	for _, page := range pages {
		anchors[page] = anchorsOf(prose(t, page))
	}
	for _, page := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(prose(t, page), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(project, target); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if anchor != "" && !anchors[target][anchor] {
				t.Errorf("%s links to %s, but no heading there has that name", page, link[1])
			}
		}
	}
}
