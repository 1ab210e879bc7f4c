package form

import (
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// entries are what is in the form. Each request carries them all, the resource
// file included, so a page outlives the server that made it.
type entries struct {
	preset *preset
	// typed has the text of each field by its name, even of those that do not apply now.
	typed map[string]string
	file  resourceFile
	// refusal says why the latest upload was not taken.
	refusal string
	// beside is the name of a rival, or "".
	beside string
	// tried and shown are the IDs of the page's last attempt, and of its last with a result.
	tried, shown string
}

// text returns what was typed in a field, or else its default.
func (e *entries) text(f field) string {
	if text := strings.TrimSpace(e.typed[f.name()]); text != "" || f.Default == nil {
		return text
	}
	return param.Format(f.Default)
}

// isSet reports whether a field was given a value. A list always has one, which counts unless it is the default.
func (e *entries) isSet(f field) bool {
	isDefault := isChoice(f.Param) && f.Default != nil && e.text(f) == param.Format(f.Default)
	return strings.TrimSpace(e.typed[f.name()]) != "" && !isDefault
}
