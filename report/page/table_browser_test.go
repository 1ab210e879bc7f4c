package page

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridsweep/gridsweep/internal/browser"
)

func written(t *testing.T, folder string, p *Page) string {
	t.Helper()
	path, err := Write(folder, p)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// readLastRow scrolls a table to its far corner, and returns the labels that can be seen
// there, and whether the last value can be seen beside them.
const readLastRow = `(box => {
	box.scrollIntoView({block: "end"});
	box.scrollTo(1e5, 1e5);
	const isSeen = (e, r) => [r.left + 2, r.right - 2].every(x => e.contains(document.elementFromPoint(x, r.top + 4)));
	const text = e => { const range = new Range(); range.selectNodeContents(e); return range.getBoundingClientRect() };
	const row = box.querySelector("tbody tr:last-child"), value = row.querySelector("td:last-child span");
	const labels = [...box.querySelectorAll("tbody th")]
		.filter(th => th.getBoundingClientRect().bottom > text(value).bottom && isSeen(th, text(th)))
		.flatMap(th => getComputedStyle(th, "::before").display === "block" ?
			[th.dataset.outer, th.textContent] : [th.textContent]);
	return {Labels: labels.join(" · "), Scrolled: box.scrollLeft > 0, Value: isSeen(value, text(value))};
})(document.querySelector("#%s .scroll"))`

func rowLabelsStayBesideTheValues(t *testing.T, tab *browser.Tab) {
	p := &Page{Items: []Item{
		{Title: "one", Table: wideTable(1, 3, 20)}, {Title: "two", Table: wideTable(2, 3, 20)},
		{Title: "three", Table: wideTable(3, 3, 20)}, {Title: "six", Table: wideTable(6, 3, 20)},
		{Title: "long", Table: wideTable(2, 49, 20)},
	}}
	tab.Visit(written(t, t.TempDir(), p))
	for _, width := range []int64{340, 660, 1100, 1300} {
		tab.Do(chromedp.EmulateViewport(width, 800))
		for _, item := range p.Items {
			got := browser.Eval[struct {
				Labels          string
				Scrolled, Value bool
			}](tab, fmt.Sprintf(readLastRow, item.Title))
			want := strings.Join(item.Table.Rows[len(item.Table.Rows)-1].Labels, " · ")
			if got.Labels != want || !got.Scrolled || !got.Value {
				t.Errorf("%s at %d px: %+v", item.Title, width, got)
			}
		}
	}
}

func eachLinkReachesItsOwnItem(t *testing.T, tab *browser.Tab) {
	p := Page{Setup: Setup{Text: "Fixed.", Ours: "Ours."}}
	for i, item := range []Item{
		{Title: "A < B"}, {Title: "A > B", Judged: true}, {Title: "A < B", Judged: true}, {Title: "a b 2"},
		{Title: "Provenance", Judged: true}, {Title: "Item provenance"}, {Title: "Set-up"}, {Title: "Top"},
		{Title: "Each: x", Repeat: "x", Judged: true}, {Title: "Each: y", Repeat: "y", Judged: true},
	} {
		item.Text = fmt.Sprint("number ", i)
		if i > 0 { // the first is a heading
			item.Table = &Table{RowAxes: []string{item.Text}}
		}
		p.Items = append(p.Items, item)
	}
	p.Findings = []Finding{{Item: "A > B"}, {Item: "A < B"}, {Item: "Provenance"}, {Item: "Each"}}
	out := t.TempDir()
	path := written(t, filepath.Join(out, "a"), &p)
	front, err := WriteFront(out, &Front{Listings: []Listing{{"a", Page{Findings: p.Findings}}, {Folder: "A"}}})
	if err != nil {
		t.Fatal(err)
	}

	follow := func(from, links string) (reached []string) {
		tab.Visit(from)
		const idsDiffer = `(ids => new Set(ids).size === ids.length)(
			[...document.querySelectorAll("[id]")].map(e => e.id))`
		if !browser.Eval[bool](tab, idsDiffer) {
			t.Errorf("%s repeats an id", from)
		}
		hashes := browser.Eval[[]string](tab, `[...document.querySelectorAll("`+links+`")].map(a => a.hash)`)
		tab.Visit(path)
		for _, hash := range hashes {
			reached = append(reached, browser.Eval[string](tab, `location.hash = "`+hash+`";
				document.querySelector(":target > p")?.textContent.replace("number ", "") ?? "none"`))
		}
		return reached
	}
	for _, from := range []string{path, front} {
		if got := follow(from, ".findings a"); !slices.Equal(got, []string{"1", "2", "4", "8"}) {
			t.Errorf("the findings of %s reach %q", from, got)
		}
	}
	if got := strings.Join(follow(path, "nav a"), " "); got != "Ours. Fixed. 0 1 2 3 4 5 6 7 8 8 9 none" {
		t.Errorf("the contents reach %s", got)
	}
	expectAll(t, browser.Eval[string](tab, `document.querySelector("nav").innerText`), "Each\nx\ny")
	for i, file := range browser.Eval[[]string](tab, `[...document.querySelectorAll("[href$='.csv']")]
		.map(a => a.getAttribute("href"))`) {
		if text, _ := os.ReadFile(filepath.Join(out, "a", file)); string(text) != fmt.Sprintln("number", i+1) {
			t.Errorf("%s holds %q", file, text)
		}
	}
}
