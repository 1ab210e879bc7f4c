// Package slurm is the policy that follows Slurm's rules.
package slurm

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/policy"
)

// Type declares the policy.
func Type() model.PolicyType {
	return model.PolicyType{
		Name: model.Slurm,
		Help: "Slurm's main scheduler and backfill, with the priorities, limits, preemption and reservations " +
			"of platform.slurm_conf and its files, or else with Slurm's defaults.",
		SelfContained: true,
		New:           func(p param.Values) model.Policy { return policy.All()[0].New(p) },
	}
}
