package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// setup describes the experiment: in words, and then setting by setting.
func setup(r *source.Results) page.Setup {
	studies := r.Sweep.Studies
	d := describer{Results: r}
	d.addOrigins(page.Fitted, r.Sweep.Fitted)
	d.addOrigins(page.Assumed, r.Sweep.Assumed)
	common := studies[0].Fixed
	for _, study := range studies {
		common = slices.DeleteFunc(slices.Clone(common), func(s sweep.Setting) bool { return !slices.Contains(study.Fixed, s) })
	}
	paragraphs := shared(common)
	if len(studies) > 1 {
		d.addFixed("All studies", common)
	}
	for _, study := range studies {
		varied := "Varied"
		fixed := "Fixed"
		lead := "The sweep"
		if len(studies) > 1 {
			varied = cmp.Or(study.Title, study.Name)
			fixed, lead = varied, "The study `"+study.Name+"`"
			study.Fixed = slices.DeleteFunc(slices.Clone(study.Fixed), func(s sweep.Setting) bool { return slices.Contains(common, s) })
		}
		paragraphs = append(paragraphs, strings.TrimSpace(lead+" "+d.addVaried(varied, study)+" "+study.Prose))
		d.addFixed(fixed, study.Fixed)
	}
	if slices.ContainsFunc(studies, func(s sweep.Study) bool { return s.Size > s.Points }) {
		paragraphs = append(paragraphs, fmt.Sprintf(
			"The seed is %d. Runs of one replication share their random numbers, and a run that draws none is made once.", r.Sweep.Seed))
	}
	return page.Setup{Text: strings.Join(paragraphs, "\n\n"), Settings: d.settings, Notices: r.Manifest.Notices}
}

type describer struct {
	*source.Results
	settings []page.Setting
}

// shared says in a sentence what all runs share. It passes over defaults but the
// workload's, such as a broker that has only one cluster to choose from.
func shared(settings []sweep.Setting) []string {
	var clauses []string
	for _, form := range [][2]string{
		{"workload.file", "the jobs come from `%s`"}, {"workload.kind", "the workload is of kind `%s`"}, {"workload.jobs", "there are %s jobs"},
		{"platform.file", "the resources are those of `%s`"}, {"platform.cores", "the cluster has %s cores"}, {"platform.policy", "the policy is `%s`"},
		{"network.model", "the network model is `%s`"}, {"scheduler.name", "the scheduler is `%s`"},
	} {
		for _, s := range settings {
			if s.Key == form[0] && s.Value != "file" && (!s.Default || strings.HasPrefix(s.Key, "workload.")) {
				clauses = append(clauses, fmt.Sprintf(form[1], path.Base(s.Value)))
			}
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{"In every run " + present.List(clauses) + "."}
}

// addOrigins lists what was fitted or assumed, before all else.
func (d *describer) addOrigins(origin page.Origin, reasons []sweep.Reason) {
	for _, reason := range reasons {
		setting := page.Setting{Group: "Fitted or assumed", Name: reason.Key, Origin: origin, Because: reason.Because}
		if _, ok := d.Param(reason.Key); ok {
			setting.Value = d.written(reason.Key, d.Runs.Axis(reason.Key).Values)
		}
		d.settings = append(d.settings, setting)
	}
}

func (d *describer) add(group, key string, values ...string) {
	p, _ := d.Param(key)
	d.settings = append(d.settings, page.Setting{Group: group, Name: key, Value: d.written(key, values), Help: p.Help})
}

// addFixed lists what the sweep sets, and the defaults that choose a model.
func (d *describer) addFixed(group string, settings []sweep.Setting) {
	for _, s := range settings {
		if !s.Default || slices.Contains([]string{"workload.kind", "scheduler.name", "network.model", "platform.policy"}, s.Key) {
			d.add(group, s.Key, s.Value)
		}
	}
}

// addVaried lists a study's axes, and returns the end of a sentence about them.
func (d *describer) addVaried(group string, study sweep.Study) string {
	runs := d.Runs.All()
	if len(d.Sweep.Studies) > 1 {
		runs = d.Runs.Keep(runs, frame.Is(spec.StudyAxis, study.Name))
	}
	var varied []string
	for _, axis := range d.Sweep.Axes {
		if !slices.Contains(study.Axes, axis.Name) {
			continue
		}
		values := d.Runs.Distinct(runs, axis.Name)
		varied = append(varied, fmt.Sprintf("`%s` (%s)", axis.Name, d.inBrief(axis.Name, values)))
		d.add(group, axis.Name, values...)
		for _, label := range values[:min(len(values), maxListed)] {
			d.addCase(group, axis.Name+" = "+label, axis.Cases[label])
		}
	}
	sentence := "has " + present.Count(study.Size, "run")
	if varied != nil {
		sentence += ", varying " + present.List(varied)
	}
	if study.Size > study.Points {
		sentence += fmt.Sprintf(", with %d replications", study.Replications)
	}
	return sentence + "."
}

func (d *describer) addCase(group, name string, settings []sweep.Setting) {
	var terms []string
	for _, s := range settings {
		terms = append(terms, s.Key+": "+d.written(s.Key, []string{s.Value}))
	}
	if terms != nil {
		d.settings = append(d.settings, page.Setting{Group: group, Name: name, Value: strings.Join(terms, ", ")})
	}
}

// inBrief gives a few values in full, and otherwise their number and any range.
func (d *describer) inBrief(key string, values []string) string {
	const few = 4
	switch numbers := frame.Numbers(values); {
	case len(values) <= few:
		return d.written(key, values)
	case numbers != nil:
		return fmt.Sprintf("%d values from %s to %s", len(values), param.Format(slices.Min(numbers)), d.written(key, []string{param.Format(slices.Max(numbers))}))
	}
	return present.Count(len(values), "value")
}

const maxListed = 24

// written lists values with their unit, leaving out the middle of a long list.
func (d *describer) written(key string, values []string) string {
	p, _ := d.Param(key)
	if n := len(values); n > maxListed {
		values = slices.Concat(values[:3], []string{"…"}, values[n-1:])
	}
	if p.Type == param.String || p.Type == param.Path {
		p.Unit = ""
	}
	return strings.TrimSpace(strings.Join(values, ", ") + " " + p.Unit)
}

func build(b results.Build) string {
	return fmt.Sprintf("gridsweep %s, build %s (%s, %s)", b.Version, b.ID, b.Go, b.Platform)
}

func provenance(m *results.Manifest) page.Provenance {
	p := page.Provenance{Build: build(m.Build), Command: shellescape.QuoteCommand(m.Command)}
	for _, input := range m.Sweep.Inputs {
		p.Inputs = append(p.Inputs, page.Input{Name: input.Name, Hash: input.Hash})
	}
	const mostFiles = 12 // the rest are parts of the jobs table
	for _, file := range m.Files[:min(len(m.Files), mostFiles)] {
		p.Data = append(p.Data, file.Path)
	}
	p.Data = append(p.Data, results.ChecksFile, results.ManifestFile)
	return p
}
