package page

import (
	"html/template"
	"strings"
)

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
