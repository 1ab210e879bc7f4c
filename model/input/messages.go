package input

import (
	"fmt"
	"strconv"
	"strings"
)

// Quote returns a piece of input for a message, shortened if it is long.
func Quote[T string | []byte](text T) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

// DescribeCycle returns "a -> b -> a" for a message, shortened if it is long.
func DescribeCycle(cycle []int, name func(int) string) string {
	const mostShown = 10
	var names []string
	for _, member := range cycle[:min(len(cycle), mostShown)] {
		names = append(names, name(member))
	}
	if hidden := len(cycle) - mostShown; hidden > 0 {
		names = append(names, fmt.Sprintf("(%d more)", hidden))
	}
	return strings.Join(append(names, names[0]), " -> ")
}
