package results

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Text returns what a column of text holds for a parameter's value: a file's
// name, or a list as a JSON array.
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case *param.File:
		return value.Name
	case []*param.File:
		names := make([]string, len(value))
		for i, file := range value {
			names[i] = file.Name
		}
		return Text(names)
	case []string:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // strings always encode
		return strings.TrimSuffix(text.String(), "\n")
	}
	return fmt.Sprint(value)
}
