package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/url"
	"slices"
	"strings"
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

// policy lets a page run our scripts and ECharts, show its own pictures, and fetch nothing else.
func policy(library *script) string {
	const closed = "default-src 'none'; style-src 'unsafe-inline'; img-src data: 'self' file:"
	if library == nil {
		return closed
	}
	sources := library.source
	for _, script := range pageScripts() {
		sum := sha256.Sum256([]byte(script))
		sources += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return closed + "; script-src " + sources
}

func pageScripts() []template.JS { return []template.JS{template.JS(chartsJS), template.JS(keysJS)} }

func paragraphs(text string) []string {
	return strings.Split(strings.TrimLeft(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n\n")
}

// prose marks up paragraphs.
func prose(text string) (html template.HTML) {
	for _, paragraph := range paragraphs(text) {
		if strings.TrimSpace(paragraph) != "" {
			html += "<p>" + words(paragraph) + "</p>"
		}
	}
	return html
}

// plainBacktick stands in prose for a backtick that marks nothing. Unicode leaves it to programs for such uses.
const plainBacktick = "\uFDD0"

// Verbatim returns prose that shows a user's text as it is.
func Verbatim(text string) string { return strings.ReplaceAll(text, "`", plainBacktick) }

// Code returns prose that shows a user's text as code.
func Code(text string) string { return "`" + Verbatim(text) + "`" }

// words marks up what lies between backticks as code.
func words(text string) template.HTML {
	var html strings.Builder
	escape := func(text string) string {
		return template.HTMLEscapeString(strings.ReplaceAll(text, plainBacktick, "`"))
	}
	for {
		before, rest, _ := strings.Cut(text, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return template.HTML(html.String() + escape(text))
		}
		html.WriteString(escape(before) + "<code>" + escape(code) + "</code>")
		text = after
	}
}

// The ECharts release that package-lock.json pins. A test compares both with it.
const (
	echartsAddress   = "https://cdn.jsdelivr.net/npm/echarts@6.1.0/dist/echarts.min.js"
	echartsIntegrity = "sha256-tmslrrTfhOMxmdwhaUAU0zbSIsvZ3rDlp8FL1qoND9A="
)

// A script is how a page loads ECharts.
type script struct {
	Address, Integrity string
	// Licences is the address of those that go with a copy.
	Licences string
	// source admits it in a Content-Security-Policy.
	source string
}
