package form

import (
	"cmp"
	"embed"
	"encoding/base64"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

var (
	//go:embed assets/form.html assets/form.js
	assets embed.FS
	//go:embed assets/form.css
	formCSS string
)

var formTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "assets/form.html"))
})

type formView struct {
	Styles   template.CSS
	Preset   string
	Presets  []option
	Sections []*section
	Beside   []option
	// Carried has the entries that do not apply now, in case they do again.
	Carried        map[string]string
	FileName, File string
	Resources      []resource
	Problem        string
	Faulty         []field
	// Unused lists the fields that have no effect, and so were left out of the run.
	Unused            []field
	Result, SetupFile string
	MaxUpload         int
}

// A section's Folded fields are out of view until it is opened.
type section struct {
	Title          string
	Fields, Folded []field
	Open           bool
}

type field struct {
	Key, Label, Unit, Help string
	Value, Default         string
	Options                []option
	// Decides says that other fields depend on it, and Upload that it is the resource file.
	Decides, Upload bool
	Problem         string
}

type option struct {
	Value, Label string
	Selected     bool
}

func (s *server) show(w http.ResponseWriter, e *entries, shown *result) {
	view := s.view(e)
	if shown != nil {
		view.Result, view.SetupFile = shown.id, sweepName
		if shown.files[resourcesName] != nil {
			view.SetupFile = archiveName
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	const policy = "default-src 'self'; style-src 'unsafe-inline'; img-src data:; form-action 'self'"
	w.Header().Set("Content-Security-Policy", policy)
	if len(e.problems) > 0 {
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_ = formTemplate().Execute(w, view) // it fails only when the browser has gone
}

func (s *server) view(e *entries) *formView {
	v := &formView{
		Styles: template.CSS(page.BaseCSS() + formCSS), Preset: e.preset.name,
		Carried: maps.Clone(e.typed), Problem: e.problems[""],
		FileName: e.fileName, File: base64.StdEncoding.EncodeToString(e.contents),
		Resources: e.resources, MaxUpload: maxUpload,
	}
	for _, p := range s.presets {
		v.Presets = append(v.Presets, option{p.name, p.Title, p == e.preset})
	}
	sections := map[string]*section{}
	for _, title := range []string{"workload", "platform", "scheduler", "other"} {
		sections[title] = &section{Title: capitalised(title)}
		v.Sections = append(v.Sections, sections[title])
	}
	applying := e.applying(s.params)
	for _, p := range applying {
		delete(v.Carried, p.Key)
		group, _, _ := strings.Cut(p.Key, ".")
		home, f := cmp.Or(sections[group], sections["other"]), s.field(e, p)
		if sections[group] == nil && group != p.Key {
			f.Label = capitalised(group) + " " + strings.ToLower(f.Label)
		}
		if f.Problem != "" {
			v.Faulty = append(v.Faulty, f)
		}
		if cause := e.unused[p.Key]; cause != "" {
			reason := strings.TrimPrefix(cause, sweep.NoEffect)
			v.Unused = append(v.Unused, field{Key: f.Key, Label: f.Label, Problem: reason})
		}
		if _, asked := e.preset.Ask[p.Key]; asked || f.Upload || f.Decides || p.Required {
			home.Fields = append(home.Fields, f)
			continue
		}
		home.Folded = append(home.Folded, f)
		home.Open = home.Open || f.Problem != ""
	}
	maps.DeleteFunc(v.Carried, func(_, text string) bool { return text == "" })
	v.Beside = e.besideOptions(applying)
	return v
}

func (s *server) field(e *entries, p param.Param) field {
	dependsOnIt := func(other param.Param) bool { return other.When != nil && other.When.Key == p.Key }
	f := field{
		Key: p.Key, Label: e.preset.label(p.Key), Unit: p.Unit, Help: p.Help,
		Value: e.typed[p.Key], Problem: e.problems[p.Key], Upload: p.Key == platformFile,
		Decides: slices.ContainsFunc(s.params, dependsOnIt),
	}
	if f.Upload && e.fileFault != nil {
		f.Problem = e.fileFault.Error()
	}
	if p.Default != nil {
		f.Default = param.Format(p.Default)
	} else if isChoice(p) {
		f.Options = []option{{Label: "not set"}}
	}
	if p.Type == param.Bool {
		text := e.text(p)
		f.Options = append(f.Options, option{"true", "on", text == "true"}, option{"false", "off", text == "false"})
	}
	for _, choice := range p.Choices {
		f.Options = append(f.Options, option{choice, choice, choice == e.text(p)})
	}
	return f
}

func (e *entries) besideOptions(applying []param.Param) []option {
	options := []option{{Label: "nothing"}}
	switches, schedulers := comparisons(applying)
	for _, p := range switches {
		options = append(options, option{p.Key, e.preset.label(p.Key) + " on and off", p.Key == e.beside})
	}
	for _, name := range schedulers {
		if name != e.typed[schedulerName] {
			options = append(options, option{name, name, name == e.beside})
		}
	}
	return options
}
