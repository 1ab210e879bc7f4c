package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
)

// node is a YAML value that knows where it was written.
type node struct {
	*yaml.Node
	from *source
}

// entry is one key of a mapping, and the line that it is on.
type entry struct {
	name  string
	line  int
	value node
	// merged says that << brought it in.
	merged bool
}

func (n node) errorf(key, format string, args ...any) error {
	return &param.InputError{File: n.from.path, Line: n.Line, Key: key, Cause: fmt.Sprintf(format, args...)}
}

func (e entry) errorf(format string, args ...any) error {
	return &param.InputError{File: e.value.from.path, Line: e.line, Key: e.name, Cause: fmt.Sprintf(format, args...)}
}

// replacing returns the one that counts of two entries with one name in different spellings.
func (e entry) replacing(earlier entry) (entry, error) {
	switch {
	case !earlier.merged && !e.merged:
		return e, e.errorf("duplicate key; it is also on line %d", earlier.line)
	case e.merged:
		return earlier, nil
	}
	return e, nil
}

// place says where an entry is, for a message about another.
func (e entry) place() string { return fmt.Sprintf("%s:%d", e.value.from.path, e.line) }

// parseYAML returns the one document of a file.
func parseYAML(text []byte, from *source) (node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root.Node == nil:
			return root, param.ErrorAt(from.path, 0, "the file is empty")
		case errors.Is(err, io.EOF):
			budget := maxNodes
			return root, root.checkSize(&budget, 0)
		case err != nil:
			return root, syntaxError(from.path, text, err)
		case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		case root.Node != nil:
			return root, param.ErrorAt(from.path, document.Line, "a second YAML document starts here; a file holds one sweep, with studies for several grids")
		default:
			root = node{document.Content[0], from}
		}
	}
}

// syntaxError rewords the YAML library's error, whose line counts from 0 when
// it comes from the parser and from 1 when it comes from the scanner.
func syntaxError(path string, text []byte, err error) error {
	if before, _, found := bytes.Cut(text, []byte(":\u00a0")); found {
		return param.ErrorAt(path, bytes.Count(before, []byte("\n"))+1, "not valid YAML: a no-break space follows the colon; type a plain one")
	}
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if where, rest, ok := strings.Cut(cause, ": "); ok && strings.HasPrefix(where, "line ") {
		line, _ = strconv.Atoi(where[len("line "):])
		cause = rest
	}
	switch cause {
	case "did not find expected ',' or ']'":
		line, cause = line+1, "the list that starts here lacks a comma or its closing ]"
	case "did not find expected ',' or '}'":
		line, cause = line+1, "the mapping that starts here lacks a comma or its closing }"
	case "did not find expected key", "did not find expected '-' indicator":
		line, cause = line+1, cause+" at or after this line; check the indentation"
	case "did not find expected node content", "did not find expected <document start>":
		line++
	case "found character that cannot start any token":
		line = max(line, 1)
		cause = cause + "; indent with spaces, not tabs, remove any ``` fence, and quote text that starts with a symbol"
	case "mapping values are not allowed in this context":
		cause += "; check the indentation, and quote text that has a colon in it"
	case "did not find expected alphabetic or numeric character":
		cause += "; quote a value that starts with * or &"
	}
	return param.ErrorAt(path, line, "not valid YAML: %s", cause)
}

// checkSize refuses what aliases would blow up, or make endless.
func (n node) checkSize(budget *int, depth int) error {
	*budget--
	if *budget < 0 {
		return n.errorf("", "with its aliases written out, the file has more than the limit of %d values", maxNodes)
	}
	if depth > maxNesting {
		return n.errorf("", "values are nested deeper than the limit of %d levels", maxNesting)
	}
	for _, child := range n.Content {
		if err := n.child(child).checkSize(budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (n node) child(child *yaml.Node) node {
	if child.Kind == yaml.AliasNode {
		child = child.Alias
	}
	return node{child, n.from}
}

func (n node) isMapping() bool { return n.Kind == yaml.MappingNode }
func (n node) isList() bool    { return n.Kind == yaml.SequenceNode }
func (n node) isEmpty() bool   { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// items returns the elements of a list. Anything else is a list of one.
func (n node) items() []node {
	if !n.isList() {
		return []node{n}
	}
	items := make([]node, len(n.Content))
	for i, child := range n.Content {
		items[i] = n.child(child)
	}
	return items
}

// text returns a scalar as it was written.
func (n node) text(key string) (string, error) {
	switch {
	case n.isEmpty():
		return "", n.errorf(key, "no value is given")
	case n.isList():
		return "", n.errorf(key, "expected one value, found a list")
	case n.isMapping():
		return "", n.errorf(key, "expected one value, found a mapping")
	}
	return strings.TrimSpace(n.Value), nil
}

// entries returns a mapping's keys in order, with those that << brings in first.
func (n node) entries(key string) ([]entry, error) {
	switch {
	case n.isEmpty():
		return nil, n.errorf(key, "nothing is given under it; add its settings, indented, or remove it")
	case !n.isMapping():
		return nil, n.errorf(key, "expected a mapping, written as name: value")
	}
	var own, merged []entry
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		e := entry{line: pair[0].Line, value: n.child(pair[1])}
		var err error
		if pair[0].ShortTag() == "!!merge" {
			if merged, err = e.value.mergedInto(merged); err != nil {
				return nil, err
			}
			continue
		}
		if e.name, err = n.child(pair[0]).text(key); err != nil {
			return nil, err
		}
		if first, twice := lines[e.name]; twice {
			return nil, e.errorf("duplicate key; it is also on line %d", first)
		}
		lines[e.name] = e.line
		own = append(own, e)
	}
	merged = slices.DeleteFunc(merged, func(e entry) bool {
		_, hidden := lines[e.name]
		lines[e.name] = e.line
		return hidden
	})
	return append(merged, own...), nil
}

func (n node) mergedInto(entries []entry) ([]entry, error) {
	for _, mapping := range n.items() {
		more, err := mapping.entries("<<")
		if err != nil {
			return nil, err
		}
		for _, e := range more {
			e.merged = true
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// has reports whether a mapping has one of the keys.
func (n node) has(names ...string) bool {
	entries, _ := n.entries("")
	return slices.ContainsFunc(entries, func(e entry) bool { return slices.Contains(names, strings.ToLower(e.name)) })
}

// field is one key that a mapping may have.
type field struct {
	name string
	read func(entry) error
}

// readFields reads a mapping whose keys are fixed. The fields' order, not the
// file's, is the order of reading.
func (n node) readFields(key string, fields ...field) error {
	return n.readFieldsOr("no such key here", key, fields)
}

// readFieldsOr is readFields with a complaint of its own about an unknown key.
func (n node) readFieldsOr(complaint, key string, fields []field) error {
	entries, err := n.entries(key)
	if err != nil {
		return err
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	found := map[string]entry{}
	for _, e := range entries {
		name := strings.ToLower(e.name)
		if first, twice := found[name]; twice {
			if e, err = e.replacing(first); err != nil {
				return err
			}
		}
		if !slices.Contains(names, name) {
			return e.errorf("%s; %s", complaint, suggest(name, names))
		}
		found[name] = e
	}
	for _, f := range fields {
		if e, ok := found[f.name]; ok {
			if err := f.read(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func textField(name string, to *string) field {
	return field{name, func(e entry) (err error) {
		if !e.value.isEmpty() {
			*to, err = e.value.text(e.name)
		}
		return err
	}}
}

// suggest names the likely intention behind a wrong name, or else all the choices.
func suggest(name string, names []string) string {
	if nearest, edits := param.Nearest(name, names); edits <= max(2, len(name)/3) {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + strings.Join(names, ", ")
}
