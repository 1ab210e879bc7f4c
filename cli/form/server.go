// Package form is the local web form of "gridsweep serve". Its fields come from
// the parameter declarations, and it runs the sweep file that it offers for download.
package form

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

type server struct {
	extensions []model.Extension
	params     []param.Param
	presets    []*preset
	version    string
	// turn lets one run go at a time, for up to timeout.
	turn    chan struct{}
	timeout time.Duration
	recent  recent
}

// New returns the form's handler. Its presets are the files forms/*.yaml in data.
// Schedulers that are other programs are not offered.
func New(extensions []model.Extension, data fs.FS, version string) (http.Handler, error) {
	s, err := newServer(extensions, data, version)
	if err != nil {
		return nil, err
	}
	return s.routes(), nil
}

func newServer(extensions []model.Extension, data fs.FS, version string) (*server, error) {
	s := &server{version: version, turn: make(chan struct{}, 1), timeout: maxRunTime}
	isProgram := func(e model.Extension) bool {
		scheduler, isScheduler := e.(model.SchedulerType)
		return isScheduler && scheduler.Program != nil
	}
	s.extensions = slices.DeleteFunc(slices.Clone(extensions), isProgram)
	library, err := scenario.New(s.extensions)
	if err != nil {
		return nil, err
	}
	s.params = offered(library.Catalog())
	s.presets, err = loadPresets(data, "forms/*.yaml")
	return s, err
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		s.show(w, s.preset(r.URL.Query().Get("preset")).entries(), nil)
	})
	mux.HandleFunc("POST /{$}", s.submit)
	mux.HandleFunc("GET /form.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets, "assets/form.js")
	})
	mux.HandleFunc("GET /runs/{id}/{file...}", s.download)
	return localOnly(http.NewCrossOriginProtection().Handler(mux))
}

// localOnly refuses requests from other sites' pages, and under other sites'
// names. Any port will do, so that the form works through an SSH tunnel.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		isLocal := slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host)
		if !isLocal || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "The form answers only its own pages, at 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "SAMEORIGIN")
		next.ServeHTTP(w, r)
	})
}

// preset returns the one with a name, or else the first.
func (s *server) preset(name string) *preset {
	return s.presets[max(0, slices.IndexFunc(s.presets, func(p *preset) bool { return p.name == name }))]
}

// submit runs the form, or with "update" only shows the fields that now apply.
func (s *server) submit(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
	err := cmp.Or(r.ParseForm(), r.ParseMultipartForm(maxRequest))
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, errTooLarge.Error(), http.StatusRequestEntityTooLarge)
		} else {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
		return
	}
	e, shown := s.read(r), s.recent.find(r.PostFormValue("shown"))
	if r.PostForm.Has("update") {
		s.show(w, e, shown)
		return
	}
	applying := e.applying(s.params)
	shown, err = s.runEntries(r.Context(), e, applying)
	if err != nil {
		shown = nil // older results beside a refused form would pass for its own
		e.blame(err, applying)
	} else if shown != nil {
		s.recent.keep(shown)
	}
	s.show(w, e, shown)
}

// download serves from memory: no path in a request reaches the disk.
func (s *server) download(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	if result := s.recent.find(r.PathValue("id")); result != nil && result.files[name] != nil {
		if ext := path.Ext(name); ext != ".html" && ext != ".js" {
			w.Header().Set("Content-Disposition", "attachment")
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(result.files[name]))
		return
	}
	http.Error(w, "This result is no longer kept. Run the form again.", http.StatusNotFound)
}
