package param

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format writes a parameter's value as filters, labels and columns of text hold
// it: a file by its name, and a list as a JSON array.
func Format(value any) string {
	switch value := value.(type) {
	case float64:
		if size := math.Abs(value); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strconv.FormatFloat(value, 'g', -1, 64)
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []string:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // strings always encode
		return strings.TrimSuffix(text.String(), "\n")
	case *File:
		return value.Name
	case []*File:
		names := make([]string, len(value))
		for i, file := range value {
			names[i] = file.Name
		}
		return Format(names)
	}
	return fmt.Sprint(value)
}
