package present

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// setup describes the experiment: in words, and then setting by setting.
func setup(r *source.Results) page.Setup {
	studies := slices.Clone(r.Sweep.Studies)
	for i, study := range studies {
		isOfCase := func(s sweep.Setting) bool { return isOfSomeCases(r, study, s.Key) }
		studies[i].Fixed = slices.DeleteFunc(slices.Clone(study.Fixed), isOfCase)
	}
	l := settingList{results: r}
	l.addOrigins(page.Fitted, r.Sweep.Fitted)
	l.addOrigins(page.Assumed, slices.Concat(r.Sweep.Assumed, assumedJitter(r)))
	common := studies[0].Fixed
	for _, study := range studies {
		differs := func(s sweep.Setting) bool { return !slices.Contains(study.Fixed, s) }
		common = slices.DeleteFunc(slices.Clone(common), differs)
	}
	paragraphs := commonInWords(common)
	var folded []string
	if len(studies) > 1 {
		l.addFixed("All studies", common)
	}
	for _, study := range studies {
		varied := "Varied"
		fixed := "Fixed"
		lead := "The sweep"
		if len(studies) > 1 {
			varied = cmp.Or(study.Title, study.Name)
			fixed, lead = varied, "The study `"+study.Name+"`"
			isCommon := func(s sweep.Setting) bool { return slices.Contains(common, s) }
			study.Fixed = slices.DeleteFunc(slices.Clone(study.Fixed), isCommon)
		}
		paragraph := strings.TrimSpace(lead + " " + l.addVaried(varied, study) + " " + study.Prose)
		if study.Prose == "" && len(studies) > maxOpenStudies {
			folded = append(folded, paragraph)
		} else {
			paragraphs = append(paragraphs, paragraph)
		}
		l.addFixed(fixed, study.Fixed)
	}
	for _, m := range r.Sweep.Metrics {
		l.settings = append(l.settings,
			page.Setting{Group: "Metrics defined here", Name: m.Name, Value: m.Label, Help: m.Help})
	}
	if slices.ContainsFunc(studies, func(s sweep.Study) bool { return s.Size > s.Points }) {
		const sharing = "Runs of one replication share their random numbers, and a run that draws none is made once."
		paragraphs = append(paragraphs, fmt.Sprintf("The seed is %d. %s", r.Sweep.Seed, sharing))
	}
	return page.Setup{
		Text: strings.Join(paragraphs, "\n\n"), Studies: strings.Join(folded, "\n\n"),
		Settings: l.settings, Notices: r.Manifest.Notices,
	}
}

// isOfSomeCases reports whether a parameter is set by a case, and left unset in some other run of the study.
func isOfSomeCases(r *source.Results, study sweep.Study, key string) bool {
	setsIt := func(axis string) bool { return axis != key && slices.Contains(r.Sets(axis), key) }
	lacksIt := func(run int32) bool { return r.Runs.Axis(key).Value(run) == "" }
	return slices.ContainsFunc(study.Axes, setsIt) && slices.ContainsFunc(r.RunsOf(study), lacksIt)
}

// maxOpenStudies is how many studies a page lists in full. With more, those with no description are folded away.
const maxOpenStudies = 4

// A settingList gathers the lines of the table of all settings.
type settingList struct {
	results  *source.Results
	settings []page.Setting
}

// commonInWords says in a sentence what all runs share. It passes over defaults but the
// workload's, such as a broker that has only one cluster to choose from.
func commonInWords(settings []sweep.Setting) []string {
	var clauses []string
	for _, form := range [][2]string{
		{"workload.file", "the jobs come from `%s`"}, {"workload.kind", "the workload is of kind `%s`"},
		{"workload.jobs", "there are %s jobs"}, {"platform.file", "the resources are those of `%s`"},
		{"platform.cores", "the cluster has %s cores"}, {"platform.policy", "the policy is `%s`"},
		{"network.model", "the network model is `%s`"}, {"scheduler.name", "the scheduler is `%s`"},
	} {
		for _, s := range settings {
			if s.Key == form[0] && s.Value != "file" && (!s.Default || strings.HasPrefix(s.Key, "workload.")) {
				clause := fmt.Sprintf(form[1], path.Base(s.Value))
				clauses = append(clauses, cmp.Or(singulars[clause], clause))
			}
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{"In every run " + list(clauses) + "."}
}

var singulars = map[string]string{
	"there are 1 jobs": "there is 1 job", "the cluster has 1 cores": "the cluster has 1 core",
}

// addOrigins lists what was fitted or assumed, before all else.
func (l *settingList) addOrigins(origin page.Origin, reasons []sweep.Reason) {
	for _, reason := range reasons {
		setting := page.Setting{Group: "Fitted or assumed", Name: reason.Key, Origin: origin, Because: reason.Because}
		if _, ok := l.results.Param(reason.Key); ok {
			setting.Value = l.withUnits(reason.Key, l.results.Runs.Axis(reason.Key).Values...)
		}
		l.settings = append(l.settings, setting)
	}
}

func (l *settingList) add(group, key string, values ...string) {
	p, _ := l.results.Param(key)
	setting := page.Setting{Group: group, Name: key, Value: l.withUnits(key, values...), Help: p.Help}
	l.settings = append(l.settings, setting)
}

// addFixed lists what the sweep sets, and the defaults that choose a model.
func (l *settingList) addFixed(group string, settings []sweep.Setting) {
	models := []string{"workload.kind", "scheduler.name", "network.model", "platform.policy"}
	for _, s := range settings {
		if !s.Default || slices.Contains(models, s.Key) {
			l.add(group, s.Key, s.Value)
		}
	}
}

// addVaried lists a study's axes, and returns the end of a sentence about them.
func (l *settingList) addVaried(group string, study sweep.Study) string {
	runs := l.results.RunsOf(study)
	var varied []string
	for _, axis := range l.results.Sweep.Axes {
		if !slices.Contains(study.Axes, axis.Name) {
			continue
		}
		values := l.results.Runs.Distinct(runs, axis.Name)
		if drawn := study.Samples[axis.Name]; drawn != nil {
			points := count(len(values), "point") + " of a Latin hypercube"
			varied = append(varied, fmt.Sprintf("`%s` (%s)", axis.Name, points))
			l.add(group, axis.Name, points+" over "+list(drawn))
			continue
		}
		if numbers := frame.Numbers(values); numbers != nil && study.IsSampled(axis.Name) {
			order := make([]int, len(values))
			floats.Argsort(numbers, order)
			values = frame.Gather(values, order)
		}
		varied = append(varied, fmt.Sprintf("`%s` (%s)", axis.Name, l.inBrief(axis.Name, values)))
		l.add(group, axis.Name, values...)
		for _, label := range values[:min(len(values), maxListed)] {
			l.addCase(group, axis.Name+" = "+label, axis.Cases[label])
		}
	}
	sentence := "has " + count(study.Size, "run")
	if varied != nil {
		sentence += ", varying " + list(varied)
	}
	if study.Size > study.Points {
		sentence += fmt.Sprintf(", with %d replications", study.Replications)
	}
	return sentence + "."
}

func (l *settingList) addCase(group, name string, settings []sweep.Setting) {
	var terms []string
	for _, s := range settings {
		terms = append(terms, s.Key+": "+l.withUnits(s.Key, s.Value))
	}
	if terms != nil {
		l.settings = append(l.settings, page.Setting{Group: group, Name: name, Value: strings.Join(terms, ", ")})
	}
}

// inBrief gives a few values in full, and otherwise their number and any range.
func (l *settingList) inBrief(key string, values []string) string {
	const few = 4
	switch numbers := frame.Numbers(values); {
	case len(values) <= few:
		p, _ := l.results.Param(key)
		values = slices.Clone(values)
		for i, value := range values {
			values[i] = listInWords(p, key, value)
		}
		return l.withUnits(key, values...)
	case numbers != nil:
		least, most := param.Format(slices.Min(numbers)), param.Format(slices.Max(numbers))
		return fmt.Sprintf("%d values from %s to %s", len(values), least, l.withUnits(key, most))
	}
	return count(len(values), "value")
}

const maxListed = 24

// withUnits lists values with their unit, leaving out the middle of a long list.
func (l *settingList) withUnits(key string, values ...string) string {
	p, _ := l.results.Param(key)
	if n := len(values); n > maxListed {
		values = slices.Concat(values[:3], []string{"…"}, values[n-1:])
	}
	if p.Type == param.String || p.Type == param.Path {
		p.Unit = ""
	}
	if slices.Equal(values, []string{"1"}) && len(p.Unit) > 2 && !strings.Contains(p.Unit, "/") { // a word, not s or ms
		p.Unit = strings.TrimSuffix(p.Unit, "s")
	}
	return strings.TrimSpace(strings.Join(values, ", ") + " " + p.Unit)
}
