package page

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/report/chart"
)

func FuzzNamesAreSafeAndDistinct(f *testing.F) {
	for _, title := range append(awkward, "", "NUL", "com1", "Notes", "Café", "a-2", strings.Repeat("long ", 99)) {
		f.Add(title, "a")
	}
	safe := regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,79}$`)
	f.Fuzz(func(t *testing.T, first, second string) {
		taken, seen := names{}, []string{"nul", "com1", "notes"}
		for _, title := range []string{first, second, second, first} {
			name := taken.unique(title)
			if !safe.MatchString(name) || slices.Contains(seen, name) {
				t.Fatalf("%q is named %q, after %q", title, name, seen)
			}
			seen = append(seen, name)
		}
	})
}

func TestTheLinkedEChartsIsThePinnedOne(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "package-lock.json"))
	var lock struct {
		Packages map[string]struct{ Version, Resolved string }
	}
	if err != nil || json.Unmarshal(text, &lock) != nil {
		t.Fatalf("cannot read the lock file: %v", err)
	}
	for name, pinned := range lock.Packages {
		if pinned.Resolved != "" {
			t.Errorf("the lock file ties %s to a registry", name)
		}
	}
	version := lock.Packages["node_modules/echarts"].Version
	if !strings.Contains(echartsAddress, "/echarts@"+version+"/") {
		t.Errorf("%s is not version %s", echartsAddress, version)
	}
	script, err := os.ReadFile(testenv.NodeModule(t, "echarts/dist/echarts.min.js"))
	sum := sha256.Sum256(script)
	if want := "sha256-" + base64.StdEncoding.EncodeToString(sum[:]); err != nil || echartsIntegrity != want {
		t.Errorf("the integrity hash should be %s (%v)", want, err)
	}
}

func TestAPageOfManyLargeChartsStaysUnder5MB(t *testing.T) {
	panel := chart.Panel{Series: curves(numbered("%d", 8), 500)}
	item := Item{Title: "Run", Chart: &chart.Chart{Kind: chart.Line, Panels: []chart.Panel{panel}}}
	files, err := Render(&Page{Items: slices.Repeat([]Item{item}, 12)})
	if err != nil {
		t.Fatal(err)
	}
	html := string(files[len(files)-1].Data)
	if len(html) > 5e6 || !strings.Contains(html, `<img src="figures/run-12.svg"`) {
		t.Errorf("the page has %d bytes, or lacks its last chart", len(html))
	}
}

func TestPapersComeFirstOnTheFrontPage(t *testing.T) {
	listings := []Listing{{Folder: "cluster"}, {"tree", Page{Source: "A paper"}}}
	html, err := execute("front", &Front{Listings: listings})
	order := regexp.MustCompile(`(?s)Papers.*tree.*Other sweeps.*cluster.*id="tree".*id="cluster"`)
	if err != nil || !order.Match(html) {
		t.Errorf("got %s, %v", html, err)
	}
}

func TestANewPageRemovesOnlyTheOldOnesDownloads(t *testing.T) {
	folder := t.TempDir()
	if err := disk.WriteFile(filepath.Join(folder, Downloads, "mine.csv"), nil); err != nil {
		t.Fatal(err)
	}
	for _, title := range []string{"Old", "New"} {
		if _, err := Write(folder, &Page{Items: []Item{{Title: title, Table: &Table{}}}}); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := fs.Glob(os.DirFS(filepath.Join(folder, Downloads)), "*")
	if !slices.Equal(got, []string{"mine.csv", "new.csv", "new.tex"}) {
		t.Errorf("the folder has %q", got)
	}
}
