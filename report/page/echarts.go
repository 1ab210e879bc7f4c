package page

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
)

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
