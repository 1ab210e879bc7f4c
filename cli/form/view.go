package form

import (
	"embed"
	"encoding/base64"
	"html/template"
	"maps"
	"net/http"
	"sync"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/report/page"
)

var (
	//go:embed assets/*.html assets/scripts
	assets embed.FS
	//go:embed assets/form.css
	formCSS string
)

var formTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("form.html").ParseFS(assets, "assets/*.html"))
})

// forgotten stands for a result of which not even the set-up is known.
const forgotten = "forgotten"

type pageView struct {
	Styles  template.CSS
	Presets []option
	About   string
	// Hidden has the entries that have no control now, by name.
	Hidden   map[string]string
	Sections []*section
	Limit    float64
	outcome
}

// An outcome is what the page says of its attempts.
type outcome struct {
	// Faults are what stopped the last attempt, and FaultySetup the address of its set-up if that may run elsewhere.
	Faults      []note
	FaultySetup string
	// Result is the ID of the one to show, and Setup the address of its set-up.
	Result, Setup      string
	IsZipped           bool
	IsOld              bool
	Expired, Forgotten bool
	Unused             []note
	Notices            []string
}

// A note is about the field with some name, or with "" about the whole form.
type note struct{ Name, Label, Text string }

func (s *Server) show(w http.ResponseWriter, e *entries, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	const policy = "default-src 'self'; style-src 'unsafe-inline'; img-src data:; form-action 'self'"
	w.Header().Set("Content-Security-Policy", policy)
	w.WriteHeader(status)
	_ = formTemplate().Execute(w, s.setUp(e).view()) // it fails only when the browser has gone
}

func (u *setup) view() *pageView {
	tried := u.recent.find(u.tried)
	found := u.standing(tried)
	v := &pageView{
		Styles: template.CSS(page.BaseCSS() + formCSS), Hidden: u.hidden(), Sections: u.sections(found),
		Limit: u.timeLimit.Seconds(), outcome: outcome{Faults: u.notes(found)},
	}
	for _, p := range u.presets {
		v.Presets = append(v.Presets, option{Value: p.name, Label: p.Title, Selected: p == u.preset})
	}
	if u.followsPreset() {
		v.About = u.preset.About
	}
	if found[""] != "" && tried.setupFiles != nil {
		v.FaultySetup, _ = tried.setupAddress()
	}
	switch shown := u.recent.find(u.shown); {
	case shown.files != nil:
		v.Result, v.IsOld = shown.id, shown.setup.fingerprint() != u.fingerprint()
		v.Setup, v.IsZipped = shown.setupAddress()
		v.Unused, v.Notices = shown.setup.notes(shown.unused), shown.notices
	case u.shown != "":
		v.Expired, v.Forgotten = true, u.shown == forgotten
	}
	return v
}

// followsPreset reports whether any of the preset's settings is still in force.
func (u *setup) followsPreset() bool {
	for _, f := range u.fields {
		if u.preset.sets(f.Key) && u.text(f) == u.preset.Set[f.Key] {
			return true
		}
	}
	return false
}

// standing returns the problems of an attempt that edits since then have not mended. Only another run can tell
// that of a value that parses, so its problem stays until its field is edited. A field gets no new one before the
// next attempt, as it may be half typed.
func (u *setup) standing(tried attempt) problems {
	if len(tried.problems) == 0 || tried.setup.fingerprint() == u.fingerprint() {
		return tried.problems
	}
	_, found := u.parse()
	maps.DeleteFunc(found, func(name, _ string) bool { return tried.problems[name] == "" })
	if _, before := tried.setup.parse(); len(before) > 0 {
		return found
	}
	for name, problem := range tried.problems {
		if found[name] == "" && name != platformFile && u.typed[name] == tried.setup.typed[name] {
			found[name] = problem
		}
	}
	return found
}

// notes lists some messages in the order of the fields.
func (u *setup) notes(messages problems) (notes []note) {
	if text := messages[""]; text != "" {
		notes = append(notes, note{Text: words.Capitalised(u.sentence(text))})
	}
	for _, f := range u.fields {
		if text := messages[f.name()]; text != "" {
			notes = append(notes, note{f.name(), u.title(f), u.sentence(text)})
		}
	}
	return notes
}

// setupAddress returns that of the one file with all that the set-up needs.
func (a attempt) setupAddress() (address string, isZipped bool) {
	if a.setupFiles[resourcesName] != nil {
		return "/runs/" + a.id + "/" + archiveName, true
	}
	return "/runs/" + a.id + "/" + sweepName, false
}

// hidden returns what the page must carry besides its controls. That includes
// the entries that do not apply now, in case they do again.
func (u *setup) hidden() map[string]string {
	carried := maps.Clone(u.typed)
	for _, f := range u.fields {
		delete(carried, f.name())
	}
	maps.DeleteFunc(carried, func(_, text string) bool { return text == "" })
	for i, r := range u.file.resources {
		if r.Ticked && !u.usesFile() {
			carried[tickName(i)] = "on"
		}
	}
	maps.Copy(carried, map[string]string{
		"preset": u.preset.name, "tried": u.tried, "shown": u.shown, "refusal": u.refusal,
		"kept-name": u.file.name, "kept": base64.RawURLEncoding.EncodeToString(u.file.contents),
	})
	return carried
}
