package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
)

// ParseValue reads text as a value of the parameter, with its units, aliases
// and bounds. A list is written as a, b or [a, b]. It opens no file: a
// parameter that names one is an error.
func ParseValue(p param.Param, text string) (any, error) {
	n, err := typedNode(text, p.Type, &source{})
	if err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	value, err := readValue(&p, n)
	if err != nil {
		return nil, err
	}
	if err := checkValue(&p, value); err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	return value, nil
}

// typedNode returns the node for a value that was typed outside a file. Only
// lists, ranges and free-form values are read as YAML; other text stays as it is.
func typedNode(text string, t param.Type, from *source) (node, error) {
	text = strings.TrimSpace(text)
	isFlow := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") || strings.HasPrefix(text, "{")
	isQuoted := strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'")
	switch {
	case text == "":
		return node{}, errors.New("no value is given")
	case isFlow || isQuoted && t == param.Any:
		n, err := parseYAML([]byte(text), from)
		if err != nil {
			return n, fmt.Errorf("%s is not a list such as [1, 2] or a range such as {from: 1, to: 5, step: 2}", quote(text))
		}
		forgetLines(n.Node)
		return n, nil
	case t == param.Strings || t == param.Paths:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for part := range strings.SplitSeq(text, ",") {
			list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: part})
		}
		return node{list, from}, nil
	}
	return node{&yaml.Node{Kind: yaml.ScalarNode, Value: text}, from}, nil
}

func forgetLines(n *yaml.Node) {
	n.Line = 0
	for _, child := range n.Content {
		forgetLines(child)
	}
}

// readValue reads one value of any type but a file.
func readValue(p *param.Param, n node) (any, error) {
	if p.Type == param.Strings || p.Type == param.Any && n.isList() {
		return readTexts(p.Key, n)
	}
	text, err := n.text(p.Key)
	if err != nil {
		return nil, err
	}
	t := p.Type
	if t == param.Any {
		t = guessType(n)
	}
	value, err := parseScalar(p, t, text)
	if err != nil {
		return nil, n.errorf(p.Key, "%v", err)
	}
	return value, nil
}

func readTexts(key string, n node) ([]string, error) {
	var texts []string
	for _, element := range n.items() {
		text, err := element.text(key)
		if err != nil {
			return nil, err
		}
		if element.Style != 0 {
			text = element.Value // a quoted argument of a command keeps its spaces
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 {
		return nil, n.errorf(key, "the list is empty")
	}
	return texts, nil
}

// guessType gives a free-form value the type that it looks like.
func guessType(n node) param.Type {
	switch n.ShortTag() {
	case "!!bool":
		return param.Bool
	case "!!int":
		return param.Int
	case "!!float":
		return param.Float
	}
	return param.String
}

func parseScalar(p *param.Param, t param.Type, text string) (any, error) {
	switch t {
	case param.Bool:
		return parseBool(text)
	case param.Int, param.Float:
		number, err := parseQuantity(text, p.Unit)
		if err != nil {
			return nil, err
		}
		return toNumber(number, t)
	case param.String:
		return choiceFor(p, text), nil
	}
	return nil, errors.New("a file cannot be given here")
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("expected true or false, found %s", quote(text))
}

// choiceFor returns the choice that text spells, or else the text.
func choiceFor(p *param.Param, text string) string {
	if slices.Contains(p.Choices, text) {
		return text
	}
	if choice, ok := p.Aliases[strings.ToLower(text)]; ok {
		return choice
	}
	for _, choice := range p.Choices {
		if strings.EqualFold(choice, text) {
			return choice
		}
	}
	return text
}

// checkValue tests a value against a declaration's bounds and choices.
func checkValue(p *param.Param, value any) error {
	switch value := value.(type) {
	case int64:
		return checkBounds(p, float64(value))
	case float64:
		return checkBounds(p, value)
	case string:
		if len(p.Choices) > 0 && !slices.Contains(p.Choices, value) {
			return fmt.Errorf("%s is not a choice; %s", quote(value), suggest(value, p.Choices))
		}
	case []string:
		for _, element := range value {
			if err := checkValue(p, element); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkBounds(p *param.Param, x float64) error {
	switch {
	case p.Min != nil && x < *p.Min:
		return fmt.Errorf("must be at least %s, but is %s", plain(*p.Min), plain(x))
	case p.Above != nil && x <= *p.Above:
		return fmt.Errorf("must be more than %s, but is %s", plain(*p.Above), plain(x))
	case p.Max != nil && x > *p.Max:
		return fmt.Errorf("must be at most %s, but is %s", plain(*p.Max), plain(x))
	}
	return nil
}

// plain writes a number without an exponent, unless it is very large or small.
func plain(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }
