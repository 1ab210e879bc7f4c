package form

import (
	"bytes"
	"encoding/base64"
	"html"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/data"
	"github.com/gridsweep/gridsweep/schedulers"
)

type client struct {
	*testing.T
	*server
}

func newClient(t *testing.T) client {
	s, err := newServer(schedulers.With(), data.Files, "test")
	if err != nil {
		t.Fatal(err)
	}
	return client{t, s}
}

func (c client) do(r *http.Request) (status int, text string) {
	w := httptest.NewRecorder()
	c.routes().ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

func (c client) get(path string) (status int, text string) {
	return c.do(httptest.NewRequest(http.MethodGet, "http://localhost:1"+path, nil))
}

// submit posts a preset's form with changes, given as a query string, and any upload.
func (c client) submit(preset, changes string, upload []byte) (status int, text string) {
	e := c.preset(preset).entries()
	ticked, _ := e.chosen()
	values := url.Values{
		"preset": {preset}, "beside": {e.beside}, platformOnly: ticked,
		"kept-name": {e.fileName}, "kept": {base64.StdEncoding.EncodeToString(e.contents)},
	}
	for key, text := range e.typed {
		values.Set(key, text)
	}
	changed, _ := url.ParseQuery(changes)
	maps.Copy(values, changed)
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for key, texts := range values {
		for _, text := range texts {
			_ = w.WriteField(key, text)
		}
	}
	if upload != nil {
		part, _ := w.CreateFormFile("upload", "mine.csv")
		_, _ = part.Write(upload)
	}
	_ = w.Close()
	r := httptest.NewRequest(http.MethodPost, "http://localhost:1/", &body)
	r.Header.Set("Content-Type", w.FormDataContentType())
	return c.do(r)
}

var (
	resultLink = regexp.MustCompile(`/runs/\w+/`)
	alert      = regexp.MustCompile(`(?s)role="alert">(.*?)</div>`)
	tag        = regexp.MustCompile(`<.*?>`)
)

// problems returns the text of the page's alert.
func problems(page string) string {
	return html.UnescapeString(tag.ReplaceAllString(alert.FindString(page), ""))
}

// file returns a file of the result that a page shows.
func (c client) file(page, name string) string {
	c.Helper()
	status, text := c.get(resultLink.FindString(page) + name)
	if status != http.StatusOK {
		c.Fatalf("no %s; the page says %s", name, problems(page))
	}
	return text
}

// The expected numbers are the papers' own: Table 3 of one and Table 2 of the other.
func TestPresetsGiveThePrintedRows(t *testing.T) {
	c := newClient(t)
	for preset, want := range map[string][]string{
		"grouping": {">8<", ">93.17<", ">31927.0<", ">603.33<", ">36115.7<"},
		"tree":     {">4<", ">115.0", ">1307.7"},
	} {
		_, page := c.submit(preset, "", nil)
		report := c.file(page, "index.html")
		want = append(want, "nav, #set-up { display: none }")
		for _, text := range append(want, "With grouping", "Without grouping", `id="groups"`, `id="gantt-chart"`) {
			if !strings.Contains(report, text) {
				t.Errorf("%s: the results lack %s", preset, text)
			}
		}
	}
}

func TestEveryChoiceRunsOrSaysWhyNot(t *testing.T) {
	c := newClient(t)
	for _, p := range c.params {
		if !slices.Contains([]string{schedulerName, platformKind, "workload.kind"}, p.Key) {
			continue
		}
		for _, choice := range p.Choices {
			status, page := c.submit("tree", "workload.jobs=12&beside=round-robin&"+p.Key+"="+choice, nil)
			// Some workloads need another platform or policy than the preset's.
			refused := status == http.StatusUnprocessableEntity && p.Key == "workload.kind" && problems(page) != ""
			if !refused && strings.Contains(c.file(page, "index.html"), "No run has values") {
				t.Errorf("%s=%s shows an empty item", p.Key, choice)
			}
		}
	}
}

func TestBadValuesAreExplained(t *testing.T) {
	c := newClient(t)
	for changes, want := range map[string]string{
		"workload.jobs=many":                                             "Number of jobs: ",
		"workload.jobs=[1, 2]":                                           "Number of jobs: ",
		"workload.jobs=100001":                                           "too many jobs",
		"workload.kind=dag&workload.workflows=5000":                      "too many jobs",
		"platform.kind=random&platform.resources=5000":                   "too many resources",
		"scheduler.granularity=-1":                                       "Granularity: ",
		"platform.only=":                                                 "tick at least one resource",
		"kept-name=":                                                     "choose a resource file",
		"scheduler.name=external&scheduler.command=false":                "Scheduler: ",
		"workload.kind=file&workload.file=form_test.go":                  "Workload kind: ",
		"platform.kind=random&platform.min_cores=9&platform.max_cores=2": "cores: ",
	} {
		status, page := c.submit("grouping", changes, nil)
		refused := status == http.StatusUnprocessableEntity && strings.Contains(problems(page), want)
		if !refused || resultLink.MatchString(page) {
			t.Errorf("%s gives %d %q, want %q", changes, status, problems(page), want)
		}
	}
}

func TestUploads(t *testing.T) {
	c := newClient(t)
	_, page := c.submit("grouping", "", []byte("Name;Cores;MIPS\r\n<b>a, 1</b>;2;10\r\n007;1;40\r\n"))
	if setup := c.file(page, sweepName); !strings.Contains(setup, "<b>a, 1</b>") || strings.Contains(page, "<b>a") {
		t.Errorf("the set-up is\n%s", setup)
	}
	for contents, want := range map[string]string{
		"name,mips\nR1,fast\n": "mine.csv:2",
		"\x1f\x8b":             "compressed",
		"mips\n" + strings.Repeat("1\n", maxResources+1): "1001 resources",
		strings.Repeat("x", maxUpload+1):                 "1 MiB",
		strings.Repeat("x", maxRequest):                  "1 MiB",
	} {
		if status, page := c.submit("grouping", "", []byte(contents)); status < 400 || !strings.Contains(page, want) {
			t.Errorf("%.20q gives %d %q, want %q", contents, status, problems(page), want)
		}
	}
}

func TestNoPathInARequestIsRead(t *testing.T) {
	c := newClient(t)
	const paths = "platform.file=form_test.go&grid.changes=form_test.go&kept-name=../form_test.go"
	_, page := c.submit("grouping", paths, nil)
	if setup := c.file(page, sweepName); strings.Contains(setup, "form_test.go") {
		t.Errorf("the set-up is\n%s", setup)
	}
	above := resultLink.FindString(page) + "..%2f..%2fform_test.go"
	for _, path := range []string{"/form_test.go", "/assets/form.html", above, "/runs/unknown/index.html"} {
		if status, _ := c.get(path); status != http.StatusNotFound {
			t.Errorf("%s gives %d", path, status)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	c := newClient(t)
	for _, test := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:1", "", 200}, {"localhost:1", "http://localhost:1", 200}, {"[::1]:1", "", 200},
		{"other.test:1", "", 403}, {"localhost.other.test", "", 403}, {"", "", 403},
		{"localhost:1", "http://other.test", 403}, {"localhost:1", "http://localhost:2", 403},
		{"localhost:1", "null", 403},
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			r := httptest.NewRequest(method, "/", strings.NewReader("update="))
			r.Host = test.host
			r.Header.Set("Origin", test.origin)
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			if status, _ := c.do(r); status != test.want {
				t.Errorf("%s %+v gives %d", method, test, status)
			}
		}
	}
}

func TestALongRunIsStopped(t *testing.T) {
	c := newClient(t)
	c.timeout = 20 * time.Millisecond
	const busy = "&platform.policy=fcfs&grid.local_load=0.5&grid.local_run_time=1"
	_, page := c.submit("grouping", "workload.mean_mi=1e12&simulator.max_events=1e15"+busy, nil)
	if !strings.Contains(problems(page), "stopped after") {
		t.Errorf("the page says %q", problems(page))
	}
}

func TestAFieldWithNoEffectIsLeftOutWithANote(t *testing.T) {
	_, page := newClient(t).submit("grouping", "launcher.detection=3", nil)
	explained := strings.Contains(page, "no resource ever goes down")
	if problems(page) != "" || !explained || !strings.Contains(page, `id="download"`) {
		t.Errorf("the page has no results or no note, and says %q", problems(page))
	}
}
