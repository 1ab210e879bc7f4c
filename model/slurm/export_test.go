package slurm

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// PlainType is the policy without its shortcuts.
func PlainType() model.PolicyType {
	t := Type()
	t.Name = "plain-slurm"
	t.New = func(param.Values) model.Policy { return &controller{plain: true} }
	return t
}
