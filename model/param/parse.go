package param

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads text as one value of the parameter, with its units and aliases.
func (p *Param) Parse(text string) (any, error) {
	switch p.Type {
	case Bool:
		return parseBool(text)
	case Int, Float:
		number, err := ParseQuantity(text, p.Unit)
		if err != nil {
			return nil, err
		}
		return ToNumber(number, p.Type)
	case String:
		return p.choiceFor(text), nil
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
	return false, fmt.Errorf("expected true or false, found %s", Quote(text))
}

// choiceFor returns the choice that text spells, or else the text.
func (p *Param) choiceFor(text string) string {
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

// Check tests a value against the declaration's bounds and choices.
func (p *Param) Check(value any) error {
	switch value := value.(type) {
	case int64:
		return p.checkBounds(float64(value))
	case float64:
		return p.checkBounds(value)
	case string:
		if len(p.Choices) > 0 && !slices.Contains(p.Choices, value) {
			return fmt.Errorf("%s is not a choice; %s", Quote(value), Suggest(value, p.Choices))
		}
	case []string:
		for _, element := range value {
			if err := p.Check(element); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Param) checkBounds(x float64) error {
	switch {
	case p.Min != nil && x < *p.Min:
		return fmt.Errorf("must be at least %s, but is %s", Plain(*p.Min), Plain(x))
	case p.Above != nil && x <= *p.Above:
		return fmt.Errorf("must be more than %s, but is %s", Plain(*p.Above), Plain(x))
	case p.Max != nil && x > *p.Max:
		return fmt.Errorf("must be at most %s, but is %s", Plain(*p.Max), Plain(x))
	}
	return nil
}

// Plain writes a number without an exponent, unless it is very large or small.
func Plain(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }
