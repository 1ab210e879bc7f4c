package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
)

// A setup is what some entries amount to: the fields that apply, and what is compared.
type setup struct {
	*Server
	*entries
	// scheduler is the first run's.
	scheduler string
	// fields has those of a second scheduler last.
	fields []field
	// rival is one of the rivals, or else has no key.
	rival  rival
	rivals []rival
}

func (s *Server) setUp(e *entries) *setup {
	u := &setup{Server: s, entries: e}
	u.scheduler = u.chosen(schedulerName)
	u.fields = u.applying(u.scheduler)
	u.rivals = u.possibleRivals()
	if i := slices.IndexFunc(u.rivals, func(r rival) bool { return r.name == e.beside }); i >= 0 {
		u.rival = u.rivals[i]
	}
	if u.rival.isScheduler() {
		isShared := func(f field) bool { return f.scheduler == "" }
		u.fields = append(u.fields, slices.DeleteFunc(u.applying(u.rival.name), isShared)...)
	}
	policies := u.policies()
	isInUse := func(policy string) bool { return slices.Contains(policies, policy) }
	u.fields = slices.DeleteFunc(u.fields, func(f field) bool {
		return f.OfPolicy && !slices.ContainsFunc(s.library.PoliciesTaking(f.Key), isInUse)
	})
	return u
}

// applying returns the fields whose conditions the entries meet under a scheduler.
func (u *setup) applying(scheduler string) (fields []field) {
	chosen := map[string]string{}
	for _, p := range u.params {
		if p.When != nil && !slices.Contains(p.When.Values, chosen[p.When.Key]) {
			continue
		}
		f := field{Param: p}
		if isOfScheduler(p.Key) {
			f.scheduler = scheduler
		}
		fields = append(fields, f)
		if chosen[p.Key] = u.text(f); p.Key == schedulerName {
			chosen[p.Key] = scheduler
		}
	}
	return fields
}

// chosen returns the text of a parameter that every run takes.
func (u *setup) chosen(key string) string {
	p, _ := u.declared(key)
	return u.text(field{Param: p})
}

func (u *setup) usesFile() bool { return u.chosen(platformKind) == "file" }

// policies returns the distinct queue policies of the resources.
func (u *setup) policies() (names []string) {
	if name := u.chosen(platformPolicy); name != "" {
		return []string{name}
	}
	for _, r := range u.file.resources {
		if u.usesFile() && r.Ticked && !slices.Contains(names, r.policy) {
			names = append(names, r.policy)
		}
	}
	if names == nil {
		return []string{model.FCFS}
	}
	return names
}

// field returns the one that gives a key its value under a scheduler, if any does.
func (u *setup) field(key, scheduler string) (field, bool) {
	for _, f := range u.fields {
		if f.Key == key && (f.scheduler == "" || f.scheduler == scheduler) {
			return f, true
		}
	}
	return field{}, false
}

// fingerprint is the same for two set-ups that ask for the same runs.
func (u *setup) fingerprint() string {
	parts := []string{u.rival.name}
	for _, f := range u.fields {
		parts = append(parts, f.name(), u.text(f))
	}
	if u.usesFile() {
		parts = append(append(parts, u.file.digest), u.file.ticked()...)
	}
	return strings.Join(parts, "\x00")
}
