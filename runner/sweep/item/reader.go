package item

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Limits on what aliases may unfold to.
const (
	maxNodes = 1_000_000
	maxDepth = 20
)

// reader takes values from a YAML tree. It keeps the first fault, after which
// its methods return zero values.
type reader struct {
	file  string
	open  Opener
	nodes int
	err   error
}

// field is one key of a mapping, with its value.
type field struct {
	key  string
	line int
	node *yaml.Node
}

func (r *reader) fail(f field, format string, args ...any) {
	if r.err == nil {
		r.err = &param.InputError{File: r.file, Line: f.line, Key: f.key, Cause: fmt.Sprintf(format, args...)}
	}
}

// is follows any alias, and reports whether the value is of a kind.
func (r *reader) is(f *field, kind yaml.Kind) bool {
	if r.nodes++; r.nodes > maxNodes {
		r.fail(*f, "the report has more than %d values", maxNodes)
	}
	if f.node.Kind == yaml.AliasNode {
		f.node = f.node.Alias
	}
	return r.err == nil && f.node.Kind == kind
}

// fields returns a mapping's keys, and then those it merges in and does not override.
func (r *reader) fields(f field) []field { return r.merged(f, 0) }

func (r *reader) merged(f field, depth int) []field {
	if !r.is(&f, yaml.MappingNode) || depth > maxDepth {
		r.fail(f, "expected a mapping, such as {name: value}")
		return nil
	}
	var own, inherited []field
	seen := map[string]bool{}
	for pair := range slices.Chunk(f.node.Content, 2) {
		entry := field{pair[0].Value, pair[0].Line, pair[1]}
		if seen[entry.key] {
			r.fail(entry, "given twice")
		}
		seen[entry.key] = true
		if pair[0].Tag != "!!merge" {
			own = append(own, entry)
			continue
		}
		for _, source := range r.elements(entry) {
			inherited = append(inherited, r.merged(source, depth+1)...)
		}
	}
	for _, entry := range inherited {
		if !seen[entry.key] {
			seen[entry.key], own = true, append(own, entry)
		}
	}
	return own
}

// dotted returns a mapping's leaves, with nested keys joined by dots.
func (r *reader) dotted(f field) []field {
	var leaves []field
	var descend func(f field, prefix string, depth int)
	descend = func(f field, prefix string, depth int) {
		for _, entry := range r.merged(f, depth) {
			if entry.key = prefix + entry.key; r.is(&entry, yaml.MappingNode) {
				descend(entry, entry.key+".", depth+1)
			} else {
				leaves = append(leaves, entry)
			}
		}
	}
	descend(f, "", 0)
	return leaves
}

// elements returns the members of a list. Any other value is a list of one.
func (r *reader) elements(f field) []field {
	if !r.is(&f, yaml.SequenceNode) {
		return []field{f}
	}
	members := make([]field, len(f.node.Content))
	for i, node := range f.node.Content {
		members[i] = field{f.key, node.Line, node}
	}
	return members
}

func (r *reader) text(f field) string {
	if !r.is(&f, yaml.ScalarNode) {
		r.fail(f, "expected one value; put quotes around text that has a colon or brackets")
		return ""
	}
	if f.node.Tag == "!!null" {
		r.fail(f, "has no value")
	}
	return strings.TrimSpace(f.node.Value)
}

// texts never returns nil, so that an empty list differs from none.
func (r *reader) texts(f field) []string {
	texts := []string{}
	for _, member := range r.elements(f) {
		texts = append(texts, r.text(member))
	}
	return texts
}

func (r *reader) someTexts(f field) []string {
	texts := r.texts(f)
	if len(texts) == 0 {
		r.fail(f, "the list is empty")
	}
	return texts
}

func (r *reader) choices(f field, allowed ...string) []string {
	texts := r.someTexts(f)
	for _, text := range texts {
		if !slices.Contains(allowed, text) {
			r.fail(f, "%q is not one of %s", text, strings.Join(allowed, ", "))
		}
	}
	return texts
}

func (r *reader) choice(f field, allowed ...string) string {
	r.choices(f, allowed...)
	return r.text(f)
}

func (r *reader) flag(f field) bool {
	text := strings.ToLower(r.text(f))
	if text != "true" && text != "false" {
		r.fail(f, "%q is neither true nor false", text)
	}
	return text == "true"
}

func (r *reader) number(f field) float64 {
	x, err := strconv.ParseFloat(strings.TrimSuffix(r.text(f), "%"), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.fail(f, "%q is not a number", r.text(f))
		return 0
	}
	return x
}

func (r *reader) margin(f field) Margin {
	margin, ok := parseMargin(r.text(f))
	if !ok {
		r.fail(f, "%q %s", r.text(f), notAMargin)
	}
	return margin
}

const notAMargin = "is not an amount such as 0.5 or 1%"

func parseMargin(text string) (Margin, bool) {
	digits, relative := strings.CutSuffix(text, "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if relative {
		amount /= 100
	}
	return Margin{amount, relative}, err == nil && amount >= 0 && !math.IsInf(amount, 0)
}

func (r *reader) filter(f field) frame.Filter { return r.terms(f, r.dotted(f)) }

func (r *reader) terms(f field, entries []field) frame.Filter {
	var filter frame.Filter
	for _, entry := range entries {
		if filter.Values(entry.key) != nil {
			r.fail(entry, "given twice")
		}
		filter = append(filter, frame.Term{Axis: entry.key, Values: r.someTexts(entry), Line: entry.line})
	}
	if filter == nil {
		r.fail(f, "names no axis")
	}
	return filter
}

func (r *reader) mapping(entries []field) map[string]string {
	texts := map[string]string{}
	for _, entry := range entries {
		texts[entry.key] = r.text(entry)
	}
	return texts
}

func (r *reader) mappings(f field) map[string]map[string]string {
	maps := map[string]map[string]string{}
	for _, entry := range r.fields(f) {
		maps[entry.key] = r.mapping(r.fields(entry))
	}
	return maps
}
