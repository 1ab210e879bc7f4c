// Package slurmtext reads the forms in which Slurm writes host lists, durations,
// times, sizes and trackable resources, for every reader of its files. It also writes host lists.
package slurmtext

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// longestHost is more than any system allows. It bounds the memory that a list can take.
const longestHost = 255

// Hosts expands a list such as n[01-04,9],rack[1-2]g[1-3] into at most so many names, repeats included.
func Hosts(list string, most int) (names []string, err error) {
	for _, pattern := range Patterns(list) {
		if names, err = expand(names, pattern, most); err != nil {
			return nil, fmt.Errorf("%s %w", param.Quote(pattern), err)
		}
	}
	return names, nil
}

// Patterns splits a list at the commas and spaces that are outside brackets.
func Patterns(list string) []string {
	inBrackets := false
	start := 0
	var patterns []string
	for i := range len(list) + 1 {
		switch {
		case i < len(list) && (list[i] == '[' || list[i] == ']'):
			inBrackets = list[i] == '['
		case i == len(list) || !inBrackets && strings.IndexByte(", \t", list[i]) >= 0:
			if i > start {
				patterns = append(patterns, list[start:i])
			}
			start = i + 1
		}
	}
	return patterns
}

// numbers is a range within brackets. Each is padded with zeros to the width of the first.
type numbers struct{ first, last, width int }

// expand counts a pattern's names before it makes any.
func expand(names []string, pattern string, most int) ([]string, error) {
	var texts []string
	var brackets [][]numbers
	count, length := 1, 0
	for {
		text, rest, opens := strings.Cut(pattern, "[")
		inside, after, closes := strings.Cut(rest, "]")
		if opens != closes || strings.Contains(text, "]") {
			return nil, errors.New("has brackets that do not match")
		}
		texts, length = append(texts, text), length+len(text)
		if !opens {
			break
		}
		ranges, size, width, err := parseRanges(inside, most)
		if err != nil {
			return nil, err
		}
		brackets, pattern, length = append(brackets, ranges), after, length+width
		count = int(min(int64(count)*int64(size), int64(most)+1))
	}
	switch {
	case count > most-len(names):
		return nil, fmt.Errorf("makes more names than the limit of %d", most)
	case length > longestHost:
		return nil, fmt.Errorf("makes names longer than the limit of %d characters", longestHost)
	}
	return appendNames(slices.Grow(names, count), "", texts, brackets), nil
}

func parseRanges(inside string, most int) (ranges []numbers, size, width int, err error) {
	for item := range strings.SplitSeq(inside, ",") {
		low, high, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			high = low
		}
		first, badFirst := strconv.ParseUint(low, 10, 31)
		last, badLast := strconv.ParseUint(high, 10, 31)
		if badFirst != nil || badLast != nil || last < first {
			return nil, 0, 0, fmt.Errorf("has %s where a number or a rising range belongs", param.Quote(item))
		}
		ranges = append(ranges, numbers{int(first), int(last), len(low)})
		size = int(min(uint64(size)+last-first+1, uint64(most)+1))
		width = max(width, len(low), len(high))
	}
	return ranges, size, width, nil
}

func appendNames(names []string, prefix string, texts []string, brackets [][]numbers) []string {
	prefix += texts[0]
	if len(brackets) == 0 {
		return append(names, prefix)
	}
	for _, r := range brackets[0] {
		for step := range r.last - r.first + 1 {
			digits := strconv.Itoa(r.first + step)
			padded := prefix + strings.Repeat("0", max(0, r.width-len(digits))) + digits
			names = appendNames(names, padded, texts[1:], brackets[1:])
		}
	}
	return names
}

// CompareHosts orders names as Slurm does its nodes: n9 before n10. Numbers that
// start with a zero are compared digit by digit instead.
func CompareHosts(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		} else if x[0] != '0' && y[0] != '0' && len(x) != len(y) {
			return cmp.Compare(len(x), len(y))
		}
		if x != y {
			return strings.Compare(x, y)
		}
		a, b = a[len(x):], b[len(y):]
	}
	return cmp.Compare(len(a), len(b))
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && text[end]-'0' < 10 {
		end++
	}
	return text[:end]
}
