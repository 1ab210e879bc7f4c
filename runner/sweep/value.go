package sweep

import (
	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// ParseValue reads text as a value of the parameter, with its units, aliases
// and bounds. A list is written as a, b or [a, b]. It opens no file: a
// parameter that names one is an error.
func ParseValue(p param.Param, text string) (any, error) {
	n, err := yamltree.ParseArgument(text, p.Type, "")
	if err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	value, err := n.Read(&p)
	if err != nil {
		return nil, err
	}
	if err := p.Check(value); err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	return value, nil
}
