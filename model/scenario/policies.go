package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const (
	platformPrefix = "platform."
	policyKey      = platformPrefix + "policy"
)

type registeredPolicy struct {
	model.PolicyType
	declared declaredKeys
}

// Policies returns the policies of one's own, and then those that come with schedulers. One of
// the latter yields to a policy that has its name, or one of its parameters.
func Policies[T model.Extension](extensions []T) []model.PolicyType {
	policies := Select[model.PolicyType](extensions)
	for _, s := range Schedulers(extensions) {
		program, hasPolicy := s.Program.(model.ProgramWithPolicy)
		if !hasPolicy {
			continue
		}
		offered := program.Policy()
		declared := declare("policy", offered.Name, "", offered.Params)
		clashes := func(own model.PolicyType) bool {
			return strings.EqualFold(own.Name, offered.Name) ||
				slices.ContainsFunc(own.Params, func(p param.Param) bool { return declared.covers(p.Key) })
		}
		if !slices.ContainsFunc(policies, clashes) {
			policies = append(policies, offered)
		}
	}
	return policies
}

func (p *registeredPolicy) is(other *registeredPolicy) bool { return p == other }

func (l *Library) registerPolicies(policies []model.PolicyType) error {
	l.policies = map[string]*registeredPolicy{}
	for _, p := range policies {
		if err := l.registerPolicy(p); err != nil {
			return fmt.Errorf("policy %q: %w", p.Name, err)
		}
	}
	return nil
}

func (l *Library) registerPolicy(t model.PolicyType) error {
	switch {
	case t.Name == "" || l.policies[t.Name] != nil || l.own.IsAmbiguous(t.Name):
		return errors.New("its name is empty or taken")
	case t.New == nil && t.Program == nil:
		return errors.New("it has no New function")
	}
	for _, p := range t.Params {
		if err := l.addPolicyParam(p); err != nil {
			return err
		}
	}
	l.policies[t.Name] = &registeredPolicy{PolicyType: t, declared: declare("policy", t.Name, platformPrefix, t.Params)}
	return nil
}

// addPolicyParam lets policies share a parameter that they declare alike. It has no
// condition, since a platform's file may choose the policies; UseTest knows where it is unused.
func (l *Library) addPolicyParam(p param.Param) (err error) {
	p.Key = platformPrefix + p.Key
	p.OfPolicy = true
	if p.Default, err = p.Type.Convert(p.Default); err != nil {
		return fmt.Errorf("the default of %s: %w", p.Key, err)
	}
	known := slices.IndexFunc(l.catalog.Params, func(other param.Param) bool { return other.Covers(p.Key) })
	switch {
	case p.Required:
		return fmt.Errorf("%s may not be required", p.Key)
	case known < 0:
		l.catalog.Params = append(l.catalog.Params, p)
	case len(l.PoliciesTaking(p.Key)) == 0 || !reflect.DeepEqual(l.catalog.Params[known], p):
		return fmt.Errorf("%s is built in, or another policy declares it differently", p.Key)
	}
	return nil
}

// PoliciesTaking returns the policies that declare a parameter.
func (l *Library) PoliciesTaking(key string) (names []string) {
	for _, name := range append(model.Policies(), l.own.Policies...) {
		if p := l.policies[name]; p != nil && p.declared.covers(key) {
			names = append(names, name)
		}
	}
	return names
}

// hasPolicy reports whether some resource of a run has a policy that passes a test.
func (l *Library) hasPolicy(v param.Values, test func(p *registeredPolicy) bool) bool {
	passes := func(name string) bool { return l.policies[name] != nil && test(l.policies[name]) }
	if name, isKnown := commonPolicy(v); isKnown {
		return passes(name)
	}
	return l.inputsShow(v, func(run *preparedRun) bool {
		return run.hasResource(func(r *model.Resource) bool { return r.Cores > 0 && passes(r.Policy) })
	})
}

// commonPolicy returns the policy of all a run's resources, unless its platform file chooses them.
func commonPolicy(v param.Values) (name string, isKnown bool) {
	if name := v.String(policyKey); name != "" {
		return name, true
	}
	return model.FCFS, !v.Has("platform.file")
}

// policyMaker is the engine.PolicyMaker of one run.
type policyMaker struct {
	worker *Worker
	ctx    context.Context
	values param.Values
	seed   random.Seed
	// programs has the run of each policy that is another program, and resource is the last that was given one.
	programs []programRun
	resource int
	// Neighbouring resources mostly have the same policy, so the last one is kept.
	last    *registeredPolicy
	watched param.Values
	traits  model.PolicyTraits
}

func (m *policyMaker) NewPolicy(r *model.Resource) (model.Policy, model.PolicyTraits) {
	name := cmp.Or(r.Policy, model.FCFS)
	if m.last == nil || m.last.Name != name {
		l := m.worker.library
		m.last = l.policies[name]
		if m.last == nil { // only a Trial's own platform can have one
			panic(abort.Signal{Err: fmt.Errorf("no policy is named %q", name)})
		}
		m.watched = m.worker.watcher.watch(l, &m.last.declared, m.values)
		m.traits = m.last.TraitsWith(m.watched)
	}
	if m.last.Program != nil {
		return m.newProgramPolicy(r), m.traits
	}
	if r.Nodes != nil && m.last.NewOnNodes != nil {
		return m.last.NewOnNodes(m.watched), m.traits
	}
	return m.last.New(m.watched), m.traits
}
