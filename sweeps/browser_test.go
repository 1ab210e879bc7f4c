package sweeps_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/browser"
)

func TestEveryPageOfThePapersInChromium(t *testing.T) {
	tab := browser.Open(t)
	out, _ := runPapers(t)
	pages, _ := filepath.Glob(filepath.Join(out, "*", "index.html"))
	if len(pages) == 0 {
		t.Fatal("no pages")
	}
	for _, page := range append(pages, filepath.Join(out, "index.html")) {
		tab.Visit(page)
		if tab.AwaitCharts() == 0 && filepath.Dir(page) != out {
			t.Errorf("%s has no chart", page)
		}
		for _, link := range browser.Eval[[]string](tab, `[...document.links].map(a => a.getAttribute("href"))`) {
			checkLink(t, page, link)
		}
	}
	if errors := tab.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
	_, notEmbedded := os.Stat(filepath.Join(filepath.Dir(pages[0]), "scripts", "echarts.min.js"))
	for _, address := range tab.Outside() {
		if notEmbedded == nil || !strings.HasSuffix(address, "/echarts.min.js") {
			t.Errorf("a page asked for %s", address)
		}
	}
}

func checkLink(t *testing.T, page, link string) {
	t.Helper()
	path, anchor, _ := strings.Cut(link, "#")
	if path != "" {
		page = filepath.Join(filepath.Dir(page), path)
	}
	if _, err := os.Stat(page); err != nil {
		t.Errorf("%s leads nowhere: %v", link, err)
	} else if anchor != "" {
		if html, _ := os.ReadFile(page); !bytes.Contains(html, []byte(`id="`+anchor+`"`)) {
			t.Errorf("%s has no #%s", page, anchor)
		}
	}
}
