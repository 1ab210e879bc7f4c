package present

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/words"
)

// count writes a number of things, as in "1 run" or "1,200 runs".
func count(n int, thing string) string { return english.Plural(n, thing, "") }

// list joins words as prose does: "a, b and c".
func list(words []string) string { return english.WordSeries(words, "and") }

func commas(n int) string { return humanize.Comma(int64(n)) }

// joined makes one text of some sentences, passing over empty ones.
func joined(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func pick[T any](condition bool, ifSo, ifNot T) T {
	if condition {
		return ifSo
	}
	return ifNot
}

// lowered starts a label in lower case, unless it has capitals of its own, as MIPS or SimTime do.
func lowered(label string) string {
	if lower := strings.ToLower(label); words.Capitalised(lower) == label {
		return lower
	}
	return label
}

// keysInWords has the keys whose own words would say nothing on an axis.
var keysInWords = map[string]string{
	"platform.first": "resources used", "platform.only": "resources chosen",
	"workload.first": "jobs kept", "workload.skip": "jobs skipped",
}

// KeyInWords makes words of a parameter's key or another name, as in "mean MI".
func KeyInWords(key string) string {
	parts := strings.Split(key, ".")
	last := parts[len(parts)-1]
	switch {
	case len(parts) == 1:
	case keysInWords[key] != "":
		return keysInWords[key]
	case last == "name" || last == "kind" || last == "model":
		last = parts[len(parts)-2]
	case slices.Contains([]string{"file", "format", "scale", "start"}, last):
		last = parts[len(parts)-2] + " " + last
	}
	words := strings.Fields(strings.ReplaceAll(last, "_", " "))
	for i, word := range words {
		if word == "mi" || word == "mips" || word == "ccr" {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}

// withUnit adds a unit to a label that does not give one.
func withUnit(label, unit string) string {
	words := strings.Fields(strings.ToLower(label))
	if unit == "" || strings.Contains(label, "(") || slices.Contains(words, strings.ToLower(unit)) {
		return label
	}
	return label + " (" + unit + ")"
}
