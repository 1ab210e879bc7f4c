package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// problems holds messages by the name of their field; "" is for the whole form.
type problems map[string]string

// parse returns the value of each field that has one, by its name, and what is wrong with any.
func (u *setup) parse() (map[string]any, problems) {
	values, found := map[string]any{}, problems{}
	for _, f := range u.fields {
		switch text := u.text(f); {
		case f.Key == platformFile && u.file.name == "":
			found[f.name()] = "there is none yet; choose a resource file, or another " + platformKind
		case f.Key == platformFile && u.file.ticked() == nil:
			found[f.name()] = "tick at least one resource"
		case f.Key == platformFile:
			values[f.name()] = resourcesName
		case text == "" && f.Required:
			found[f.name()] = "it needs a value. " + wayOut(f)
		case text != "":
			value, err := sweep.ParseValue(f.Param, text)
			if values[f.name()] = value; err != nil {
				found[f.name()] = withStop(strings.TrimPrefix(err.Error(), f.Key+": ")) + " " + wayOut(f)
			}
		}
	}
	if len(found) == 0 {
		checkSize(values, found)
	}
	return values, found
}

// blame returns the name of the field that a run's fault is about, or "", and the message for it.
func (u *setup) blame(fault *param.InputError, file *sweepFile) (name, message string) {
	if _, cause, ok := strings.Cut(fault.Cause, "no run is applicable: "); ok {
		return u.blameMisfit(cause)
	}
	if fault.Key == platformOnly {
		return platformFile, fault.Cause
	}
	if f, ok := u.field(fault.Key, file.schedulerAt(fault.Line)); ok {
		// A default is at fault only beside some value that was given.
		isCulprit := func(other field) bool {
			return !isChoice(other.Param) && u.isSet(other) && strings.Contains(fault.Cause, other.Key)
		}
		if i := slices.IndexFunc(u.fields, isCulprit); i >= 0 && !isChoice(f.Param) && !u.isSet(f) {
			return u.fields[i].name(), advise(u.fields[i], "with this, "+f.Key+" is wrong: "+fault.Cause)
		}
		return f.name(), advise(f, fault.Cause)
	}
	reworded := param.InputError{Key: fault.Key, Cause: fault.Cause} // the user has not seen the sweep file
	if strings.HasSuffix(fault.File, resourcesName) {
		reworded.File, reworded.Line = u.file.name, fault.Line
	}
	return "", reworded.Error()
}

// blameMisfit is blame for a scheduler or policy that does not handle the jobs or the grid.
func (u *setup) blameMisfit(cause string) (name, message string) {
	switch subject, _, _ := strings.Cut(cause, " "); {
	case strings.HasPrefix(cause, "the policy "):
		name = platformPolicy
	case subject == u.scheduler || subject == u.rival.name:
		name = schedulerName
	case slices.Contains(u.schedulers(), subject):
		name = param.LowerPrefix + "name"
	default:
		name = "brokers.layout"
	}
	return name, cause + ". Choose another, or change what it does not handle"
}

// sentence is a message as the page shows it.
func (u *setup) sentence(message string) string { return withStop(u.relabel(message)) }

func withStop(text string) string {
	if text == "" || strings.HasSuffix(text, "?") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
