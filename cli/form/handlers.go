package form

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"time"
)

// open shows a preset, or a result with its set-up.
func (s *Server) open(w http.ResponseWriter, r *http.Request) {
	e := s.fill(s.presetNamed(r.URL.Query().Get("preset")))
	if id := r.URL.Query().Get("result"); id != "" {
		e.shown = forgotten
		if a := s.recent.find(id); a.setup != nil && len(a.problems) == 0 {
			*e = *a.setup.entries
			e.tried, e.shown, e.refusal = id, id, ""
		}
	}
	s.show(w, e, http.StatusOK)
}

type entriesHandler func(w http.ResponseWriter, r *http.Request, e *entries, button string)

func (s *Server) withEntries(handle entriesHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
		values, err := readParts(r)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, errTooLarge.Error(), http.StatusRequestEntityTooLarge)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			handle(w, r, s.read(values), values.Get("do"))
		}
	}
}

// submit shows the form as it now stands. A page without its script also runs it this way.
func (s *Server) submit(w http.ResponseWriter, r *http.Request, e *entries, button string) {
	status := http.StatusOK
	if button == "run" {
		if s.attempt(r.Context(), e, func(string) {}); e.shown != e.tried {
			status = http.StatusUnprocessableEntity
		}
	}
	s.show(w, e, status)
}

// stream runs the form. It answers with a line of JSON for each stage, and a last one with the page's new IDs.
func (s *Server) stream(w http.ResponseWriter, r *http.Request, e *entries, _ string) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	send := func(line map[string]string) {
		// These fail only when the browser has gone, which ends the request's context too.
		_ = json.NewEncoder(w).Encode(line)
		_ = http.NewResponseController(w).Flush()
	}
	s.attempt(r.Context(), e, func(stage string) { send(map[string]string{"stage": stage}) })
	if r.Context().Err() == nil {
		send(map[string]string{"tried": e.tried, "shown": e.shown})
	}
}

// download serves from memory: no path in a request reaches the disk.
func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	id, name := r.PathValue("id"), r.PathValue("file")
	a := s.recent.find(id)
	contents := a.files[name]
	if contents == nil {
		contents = a.setupFiles[name]
	}
	switch ext := path.Ext(name); {
	case contents != nil:
		if ext != ".html" && ext != ".js" {
			w.Header().Set("Content-Disposition", "attachment")
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(contents))
	case a.files != nil:
		http.NotFound(w, r)
	case r.Header.Get("Sec-Fetch-Dest") == "document":
		http.Redirect(w, r, "/?result="+url.QueryEscape(id), http.StatusSeeOther)
	default:
		http.Error(w, "This result has expired. Press Run to make it again.", http.StatusNotFound)
	}
}
