package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// number writes a value to so many significant digits, as in 12,500 or 3.2M.
func number(v float64, digits int) string {
	size, suffix := math.Abs(v), ""
	switch {
	case v == 0:
		return "0"
	case !(size >= 1e-4 && size < 1e15):
		return strings.ReplaceAll(strconv.FormatFloat(v, 'g', digits, 64), "-", "−")
	case size >= 1e12:
		v, suffix = v/1e12, "T"
	case size >= 1e9:
		v, suffix = v/1e9, "G"
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return strings.ReplaceAll(humanize.Commaf(rounded), "-", "−") + suffix
}

func count(n int) string { return humanize.Comma(int64(n)) }

// shorten cuts the middle out of a long name, since names often differ only at the end.
func shorten(name string, letters int) string {
	runes := []rune(name)
	if len(runes) <= letters {
		return name
	}
	return string(runes[:letters/2]) + "…" + string(runes[len(runes)-letters/2+1:])
}

// phrase joins the parts that are not empty.
func phrase(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
