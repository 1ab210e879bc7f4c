package scenario

import (
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// ProgramUse is a scheduler or policy that a run starts as another program.
type ProgramUse struct {
	// Policy is the policy's name, or "" for a scheduler.
	Policy  string
	Command []string
	// Set and Folders give a Trial the same program.
	Set     map[string]any
	Folders map[string]string
}

// Programs returns those that a run starts.
func (l *Library) Programs(v param.Values) (uses []ProgramUse) {
	describe := func(policy string, command []string, own param.Values, d *declaredKeys) ProgramUse {
		set := maps.Collect(own.Under(""))
		maps.DeleteFunc(set, func(key string, _ any) bool { return !d.covers(key) })
		return ProgramUse{Policy: policy, Command: command, Set: set, Folders: own.Folders}
	}
	for s, own := range l.schedulersOf(v) {
		if s.Program != nil && s.Program.Command(own) != nil {
			use := describe("", s.Program.Command(own), own, &s.declared)
			use.Set[schedulerKey] = s.Name
			uses = append(uses, use)
		}
	}
	for _, p := range l.programPolicies(v) {
		uses = append(uses, describe(p.Name, p.Program.Command(v), v, &p.declared))
	}
	return uses
}

// programPolicies returns the policies that a run starts as other programs.
func (l *Library) programPolicies(v param.Values) (policies []*registeredPolicy) {
	for _, name := range l.own.Policies {
		if p := l.policies[name]; p.Program != nil && p.Program.Command(v) != nil && l.hasPolicy(v, p.is) {
			policies = append(policies, p)
		}
	}
	return policies
}

// checkPolicyPrograms finds the faults in their parameters.
func (l *Library) checkPolicyPrograms(v param.Values, run *preparedRun) error {
	for _, name := range l.own.Policies {
		isUser := func(r *model.Resource) bool { return r.Cores > 0 && r.Policy == name }
		if program := l.policies[name].Program; program != nil && run.hasResource(isUser) {
			if err := program.Check(v); err != nil {
				return err
			}
		}
	}
	return nil
}

type programRun struct {
	model.PolicyRun
	policy *registeredPolicy
}

// newProgramPolicy is NewPolicy for a program, which serves all its resources in one process.
func (m *policyMaker) newProgramPolicy(r *model.Resource) model.Policy {
	if r.Cores == 0 {
		return idlePolicy{}
	}
	at := slices.IndexFunc(m.programs, func(run programRun) bool { return run.policy == m.last })
	if at < 0 {
		if m.last.Program.Command(m.values) == nil { // only a Trial gets this far
			panic(abort.Signal{Err: m.last.Program.Check(m.values)})
		}
		sessions := m.worker.policySessions
		if sessions[m.last.Name] == nil {
			sessions[m.last.Name] = m.last.Program.Open()
		}
		at = len(m.programs)
		m.programs = append(m.programs, programRun{sessions[m.last.Name].New(m.ctx, m.values, m.seed), m.last})
	}
	for resources := m.worker.prepared.Platform.Resources; &resources[m.resource] != r; {
		m.resource++
	}
	return m.programs[at].Policy(m.resource)
}

// idlePolicy is for a router, which runs nothing.
type idlePolicy struct{}

func (idlePolicy) Schedule(model.Cluster) {}

// finish ends the programs' runs, and adds what they have to say to the outcome.
func (m *policyMaker) finish(outcome *Outcome) error {
	for _, run := range m.programs {
		details, err := run.Finish()
		if err != nil {
			return err
		}
		outcome.Details = append(outcome.Details, details...)
		outcome.Notices = append(outcome.Notices, run.Notices()...)
	}
	return nil
}
