package page

import (
	"bytes"
	"embed"
	"html/template"
	"net/url"
	"slices"
	"sync"

	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/runner/results"
)

var (
	//go:embed assets/*.html
	templateFiles embed.FS
	//go:embed assets/base.css
	baseCSS string
	//go:embed assets/report.css
	reportCSS string
	//go:embed assets/charts.css
	chartsCSS string
	//go:embed assets/charts.js
	chartsJS string
	//go:embed assets/keys.js
	keysJS string
)

// BaseCSS returns the colours and type of every page, for others that should look the same.
func BaseCSS() string { return baseCSS }

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"styles":  func() template.CSS { return template.CSS(baseCSS + reportCSS + chartsCSS + chart.ThemeCSS()) },
		"scripts": pageScripts,
		"policy":  policy,
		"prose":   prose,
		"words":   words,
		"opening": func(text string) string { return paragraphs(text)[0] },
		"escape":  url.PathEscape,
		"symbol":  func(t Tone) string { return symbols[t] },
		"misses":  func(all []Finding) []Finding { return slices.DeleteFunc(slices.Clone(all), isHit) },
		"hits":    func(all []Finding) []Finding { return slices.DeleteFunc(slices.Clone(all), isMiss) },
		"within":  func(links map[string]string, all []Finding) findingList { return findingList{links, all} },
		"groups":  groups,
		// The chart package has escaped all text, in the SVG and in the JSON.
		"svg":  func(element []byte) template.HTML { return template.HTML(bytes.TrimSpace(element)) },
		"json": func(live []byte) template.JS { return template.JS(live) },
	}).ParseFS(templateFiles, "assets/*.html"))
})

func isHit(f Finding) bool  { return f.Tone == Good }
func isMiss(f Finding) bool { return f.Tone != Good }

// groups divides findings into runs with one Group.
func groups(all []Finding) (runs [][]Finding) {
	for i, f := range all {
		if i == 0 || f.Group != all[i-1].Group {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], f)
	}
	return runs
}

// A findingList links to items by their titles.
type findingList struct {
	Links    map[string]string
	Findings []Finding
}

var symbols = map[Tone]string{Good: "✓", Bad: "✗", Caution: "!", "": "·"}

func toneOf(v results.Verdict) Tone {
	switch v {
	case results.Match, results.Holds:
		return Good
	case results.Differs, results.Fails:
		return Bad
	case results.Undecided:
		return Caution
	}
	return ""
}

func execute(name string, view any) ([]byte, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, name, view)
	return html.Bytes(), err
}
