package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
)

// A section has some controls in view, and others folded away.
type section struct {
	ID, Title string
	Controls  []control
	Folds     []*fold
	CanSwap   bool
}

type fold struct {
	ID, Title string
	Controls  []control
	// Set counts the controls that have been given a value, so that none applies unseen.
	Set int
	// Faulty opens it, to show a problem.
	Faulty bool
}

// foldTitles gives the folds that have a title, by how their keys begin.
var foldTitles = [][2]string{
	{"network.", "Network"}, {"grid.", "Failures and local load"}, {"launcher.", "Failures and local load"},
	{"information.", "Stale information"}, {"brokers.", "Brokers"},
	{platform.IdleWattsKey, "Energy"}, {platform.BusyWattsKey, "Energy"},
	{"simulator.", "Simulator"}, {"calendar.", "Calendar"},
}

// sections arranges the fields. A field's place never depends on what is typed in it, so it stays under the caret.
func (u *setup) sections(found problems) []*section {
	sections := []*section{
		{ID: "scheduler", Title: "Scheduler"}, // first, so that a short screen shows it
		{ID: "rival", Title: "Second run", Controls: []control{u.rivalControl()}, CanSwap: u.rival.isScheduler()},
		{ID: "workload", Title: "Workload"}, {ID: "platform", Title: "Platform"},
		{ID: "preset", Title: u.preset.Title + "'s settings"}, {ID: "other", Title: "Other"},
	}
	for _, f := range u.fields {
		id, foldTitle := u.place(f)
		home := sections[slices.IndexFunc(sections, func(s *section) bool { return s.ID == id })]
		if c := u.control(f, found[f.name()]); foldTitle == "" {
			home.Controls = append(home.Controls, c)
		} else {
			home.fold(foldTitle).add(c, u.isSet(f))
		}
	}
	return slices.DeleteFunc(sections, func(s *section) bool { return s.Controls == nil && s.Folds == nil })
}

// place returns the ID of a field's section, and the title of its fold or "".
func (u *setup) place(f field) (id, foldTitle string) {
	group, _, _ := strings.Cut(f.Key, ".")
	titled := slices.IndexFunc(foldTitles, func(t [2]string) bool { return strings.HasPrefix(f.Key, t[0]) })
	_, isAsked := u.preset.Ask[f.Key]
	decides := slices.ContainsFunc(u.params, func(p param.Param) bool { return p.When != nil && p.When.Key == f.Key })
	switch {
	case f.scheduler != "" && f.scheduler != u.scheduler:
		return "rival", ""
	case group == "scheduler":
		return group, ""
	case u.preset.sets(f.Key):
		return "preset", ""
	case titled >= 0 && !isAsked:
		return "other", foldTitles[titled][1]
	case group != "workload" && group != "platform":
		return "other", ""
	case isAsked || decides || f.Required || f.OfPolicy || f.Key == platformPolicy:
		return group, ""
	}
	return group, "More"
}

func (s *section) fold(title string) *fold {
	i := slices.IndexFunc(s.Folds, func(f *fold) bool { return f.Title == title })
	if i < 0 {
		i = len(s.Folds)
		s.Folds = append(s.Folds, &fold{ID: s.ID + "-" + strings.ToLower(strings.Fields(title)[0]), Title: title})
	}
	return s.Folds[i]
}

func (f *fold) add(c control, isSet bool) {
	f.Controls = append(f.Controls, c)
	f.Faulty = f.Faulty || c.Problem != ""
	if isSet {
		f.Set++
	}
}
