// Package spreadsheet makes text safe to open in one.
package spreadsheet

import "strings"

// Text puts an apostrophe before text that a spreadsheet would take for a formula.
func Text(text string) string {
	if start := strings.TrimLeft(text, " \n"); start != "" && strings.ContainsRune("=+-@\t\r", rune(start[0])) {
		return "'" + text
	}
	return text
}
