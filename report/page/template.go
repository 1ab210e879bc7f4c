package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/url"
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
	//go:embed assets/charts.js
	chartsJS string
)

// BaseCSS returns the colours and type of every page, for others that should look the same.
func BaseCSS() string { return baseCSS }

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"styles":  func() template.CSS { return template.CSS(baseCSS + reportCSS + chart.ThemeCSS()) },
		"script":  func() template.JS { return template.JS(chartsJS) },
		"policy":  policy,
		"prose":   prose,
		"words":   words,
		"opening": func(text string) string { return paragraphs(text)[0] },
		"slug":    slug,
		"escape":  url.PathEscape,
		"symbol":  func(t Tone) string { return symbols[t] },
		"tone":    toneOf,
		"misses":  func(all []Finding) []Finding { misses, _ := splitFindings(all); return misses },
		"hits":    func(all []Finding) []Finding { _, hits := splitFindings(all); return hits },
		"within":  func(page string, all []Finding) findingList { return findingList{page, all} },
	}).ParseFS(templateFiles, "assets/*.html"))
})

// A findingList links to items of the page at an address.
type findingList struct {
	Page     string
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

// policy lets a page run our script and ECharts, show its own pictures, and fetch nothing else.
func policy(library *script) string {
	const closed = "default-src 'none'; style-src 'unsafe-inline'; img-src data: 'self' file:"
	if library == nil {
		return closed
	}
	sum := sha256.Sum256([]byte(chartsJS))
	return closed + "; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "' " + library.source
}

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

// words marks up what lies between backticks as code.
func words(text string) template.HTML {
	var html strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return template.HTML(html.String() + template.HTMLEscapeString(text))
		}
		html.WriteString(template.HTMLEscapeString(before) + "<code>" + template.HTMLEscapeString(code) + "</code>")
		text = after
	}
}
