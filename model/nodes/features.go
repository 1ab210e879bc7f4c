package nodes

import (
	"errors"
	"slices"
	"strings"
)

const maxNesting = 20

// CheckFeatures returns the fault in a Request's Features, or nil.
func CheckFeatures(condition string) error {
	_, err := evaluate(condition, nil)
	return err
}

// Meets reports whether a node's features meet a Request's condition.
func (n *Node) Meets(condition string) bool {
	holds, err := evaluate(condition, n.Features)
	return holds && err == nil
}

// evaluate reads from left to right, as Slurm does. A comma or a space means "and".
// Square brackets only group, and a count, as in gpu*2, makes its feature optional.
func evaluate(condition string, features []string) (holds bool, err error) {
	r := featureReader{text: strings.TrimSpace(condition), features: features}
	if r.text == "" {
		return true, nil
	}
	holds = r.list(0)
	if r.text != "" {
		r.fail("a bracket is closed that was not opened")
	}
	return holds, r.err
}

type featureReader struct {
	text     string
	features []string
	err      error
}

func (r *featureReader) fail(cause string) {
	if r.err == nil {
		r.err = errors.New(cause)
	}
	r.text = ""
}

// take skips spaces, and then one of some characters if it comes next.
func (r *featureReader) take(characters string) bool {
	r.text = strings.TrimLeft(r.text, " \t")
	found := r.text != "" && strings.IndexByte(characters, r.text[0]) >= 0
	if found {
		r.text = r.text[1:]
	}
	return found
}

func (r *featureReader) list(depth int) bool {
	for holds := r.term(depth); ; {
		switch {
		case r.take("|"):
			holds = r.term(depth) || holds
		case r.take("&,;") || r.text != "" && r.text[0] != ')' && r.text[0] != ']':
			holds = r.term(depth) && holds
		default:
			return holds
		}
	}
}

func (r *featureReader) term(depth int) (holds bool) {
	switch {
	case depth > maxNesting:
		r.fail("its brackets are nested too deeply")
	case r.take("(["):
		if holds = r.list(depth + 1); !r.take(")]") {
			r.fail("a bracket is not closed")
		}
	default:
		name := r.word()
		holds = slices.ContainsFunc(r.features, func(f string) bool { return strings.EqualFold(f, name) })
	}
	if r.take("*") {
		r.word()
		return true
	}
	return holds
}

func (r *featureReader) word() (word string) {
	end := strings.IndexAny(r.text+" ", " \t&,;|()[]*")
	word, r.text = r.text[:end], r.text[end:]
	if word == "" {
		r.fail("a feature's name is missing")
	}
	return word
}
