// Package form is the local web form of "gridsweep serve". Its fields come from
// the parameter declarations, and it runs the sweep file that it offers for download.
//
// The page holds the entries, and sends them all after each edit. The server works out
// the setup that they amount to, and answers with the whole page for it. It remembers
// only its last attempts to run one.
package form

import (
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// Server is the form.
type Server struct {
	extensions []model.Extension
	library    *scenario.Library
	params     []param.Param
	presets    []*preset
	// running has a token for each run under way, which may take up to timeLimit.
	running   chan struct{}
	timeLimit time.Duration
	recent    recent
}

// New returns the form, whose runs need the program to call Work. Its presets are the files forms/*.yaml in data.
func New(extensions []model.Extension, data fs.FS) (_ *Server, err error) {
	s := &Server{
		extensions: usable(extensions), running: make(chan struct{}, maxRunning), timeLimit: maxRunTime,
	}
	if s.library, err = scenario.New(s.extensions); err != nil {
		return nil, err
	}
	s.params = offered(s.library.Catalog())
	return s, s.loadPresets(data, "forms/*.yaml")
}

// usable leaves out the schedulers and policies that would start a command, or that need a file of jobs.
func usable(extensions []model.Extension) []model.Extension {
	return slices.DeleteFunc(slices.Clone(extensions), func(e model.Extension) bool {
		scheduler, _ := e.(model.SchedulerType)
		policy, _ := e.(model.PolicyType)
		return scheduler.Program != nil || policy.Program != nil || scheduler.Cannot&model.UntargetedJobs != 0
	})
}

// Close waits until the runs under way have cleared up, and lets no other start. A run ends with its request.
func (s *Server) Close() {
	for range cap(s.running) {
		s.running <- struct{}{}
	}
}

// Handler returns what answers the form's requests.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.open)
	mux.HandleFunc("POST /{$}", s.withEntries(s.submit))
	mux.HandleFunc("POST /run", s.withEntries(s.stream))
	mux.Handle("GET /assets/scripts/", http.FileServerFS(assets))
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
