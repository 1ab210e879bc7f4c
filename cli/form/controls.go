package form

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// A control is a field as the page shows it.
type control struct {
	Name, Key, Label, Unit, Help string
	Value, Placeholder           string
	Options                      []optionGroup
	// Upload is set for the resource file.
	Upload  *upload
	Problem string
}

type optionGroup struct {
	Label   string
	Options []option
}

type option struct {
	Value, Label string
	Selected     bool
}

type upload struct {
	Name, Refusal string
	Resources     []resource
	Ticked, Limit int
}

// tickName is that of a resource's checkbox. The template spells it too.
func tickName(resource int) string { return "use-" + strconv.Itoa(resource) }

func (u *setup) control(f field, problem string) control {
	c := control{
		Name: f.name(), Key: f.Key, Label: u.preset.label(f.Key), Unit: f.Unit, Help: u.relabel(f.Help),
		Value: u.typed[f.name()], Problem: u.sentence(problem),
	}
	switch {
	case f.Default != nil:
		c.Placeholder = param.Format(f.Default)
	case !f.Required:
		c.Placeholder = "optional"
	}
	if isChoice(f.Param) {
		c.Options = []optionGroup{{Options: u.options(f)}}
	}
	if strings.HasSuffix(c.Label, " "+c.Unit) {
		c.Unit = ""
	}
	if f.Key == schedulerName {
		c.Help = u.relabel(u.helpOf(u.scheduler))
	}
	if f.Key == platformFile {
		c.Help = "A CSV file with a row for each resource, and columns such as name, cores, mips and price."
		c.Upload = &upload{
			Name: u.file.name, Refusal: u.sentence(u.refusal), Resources: u.file.resources,
			Ticked: len(u.file.ticked()), Limit: maxUpload,
		}
	}
	return c
}

func (s *Server) helpOf(scheduler string) string {
	for _, known := range scenario.Select[model.SchedulerType](s.extensions) {
		if known.Name == scheduler {
			return known.Help
		}
	}
	return ""
}

func (u *setup) options(f field) (options []option) {
	if f.Key == platformPolicy && u.usesFile() {
		options = []option{{Label: "as in the file"}}
	} else if f.Default == nil {
		options = []option{{Label: "default"}}
	}
	text := u.text(f)
	if f.Type == param.Bool {
		return append(options, option{"true", "on", text == "true"}, option{"false", "off", text == "false"})
	}
	for _, choice := range f.Choices {
		options = append(options, option{choice, choice, choice == text})
	}
	return options
}

func (u *setup) rivalControl() control {
	nothing := []option{{Label: "nothing"}}
	if u.rival.key == "" && u.beside != "" { // it is kept in case it applies again
		name := u.beside
		if isOfScheduler(name) {
			name = u.preset.label(name)
		}
		nothing = append(nothing, option{u.beside, name + " (does not apply)", true})
	}
	switches, schedulers := optionGroup{Label: "A switch"}, optionGroup{Label: "Another scheduler"}
	for _, r := range u.rivals {
		if r.isScheduler() {
			schedulers.Options = append(schedulers.Options, option{r.name, r.name, r == u.rival})
		} else {
			label := u.preset.label(r.key) + " on and off"
			switches.Options = append(switches.Options, option{r.name, label, r == u.rival})
		}
	}
	groups := []optionGroup{{Options: nothing}, switches, schedulers}
	return control{
		Name: "beside", Label: "Compare with",
		Help:    "A second run with the same jobs and resources, shown beside the first.",
		Options: slices.DeleteFunc(groups, func(g optionGroup) bool { return g.Options == nil }),
	}
}
