package form

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"html"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

type client struct {
	*testing.T
	*Server
}

func newClient(t *testing.T) client { return client{t, newServer(t)} }

func (c client) do(r *http.Request) (status int, text string) {
	w := httptest.NewRecorder()
	c.Handler().ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

func (c client) get(path string) (status int, text string) {
	return c.do(httptest.NewRequest(http.MethodGet, "http://localhost:1"+path, nil))
}

// submit posts a preset's form with changes, given as a query string, and any upload.
func (c client) submit(preset, changes string, upload []byte) (status int, text string) {
	u := c.setUp(c.fill(c.presetNamed(preset)))
	values := url.Values{"do": {"run"}, "beside": {u.beside}}
	for _, texts := range []map[string]string{u.hidden(), u.typed} {
		for name, text := range texts {
			values.Set(name, text)
		}
	}
	for i, r := range u.file.resources {
		if r.Ticked {
			values.Set(tickName(i), "on")
		}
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
	alert      = regexp.MustCompile(`(?s)role="alert">(.*?)</(ul|p)>`)
	tag        = regexp.MustCompile(`<.*?>`)
)

func alertText(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(alert.FindString(page), ""))), " ")
}

// file returns a file of the result that a page shows.
func (c client) file(page, name string) string {
	c.Helper()
	status, text := c.get(cmp.Or(resultLink.FindString(page), "/") + name)
	if status != http.StatusOK {
		c.Fatalf("no %s; the page says %s", name, alertText(page))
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

func TestAnAddedPresetHasItsLabelsAndDoesNotOpenTheForm(t *testing.T) {
	s, err := New(extensions(), fstest.MapFS{
		"forms/defaults.yaml": {Data: []byte("title: Plain")},
		"forms/added.yaml":    {Data: []byte("set: {workload.jobs: 4321}\nlabels: {workload.jobs: Gridlets}")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"/": false, "/?preset=added": true} {
		_, page := client{t, s}.get(path)
		if strings.Contains(page, "Gridlets") != want || strings.Contains(page, `value="4321"`) != want {
			t.Errorf("%s shows the added preset: %v", path, !want)
		}
	}
}

func TestTheTreeHasItsStepsWhicheverSchedulerIsFirst(t *testing.T) {
	c := newClient(t)
	for _, changes := range []string{"beside=mct", "scheduler.name=mct&beside=push-pull"} {
		_, page := c.submit("tree", changes, nil)
		_, tree, _ := strings.Cut(c.file(page, sweepName), "chart: Tree")
		if !strings.Contains(tree, "push-pull") {
			t.Errorf("%s draws the tree with%s", changes, tree)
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
			if choice == "stuck" || choice == "crashing" {
				continue
			}
			status, page := c.submit("tree", "workload.jobs=12&beside=round-robin&"+p.Key+"="+choice, nil)
			// Some workloads need another platform or policy than the preset's.
			refused := status == http.StatusUnprocessableEntity && p.Key == "workload.kind" && alertText(page) != ""
			if !refused && strings.Contains(c.file(page, "index.html"), "No run has values") {
				t.Errorf("%s=%s shows an empty item", p.Key, choice)
			}
		}
	}
}

func TestBadValuesAreExplained(t *testing.T) {
	c := newClient(t)
	const second = "scheduler.name=mct&beside=kpb&"
	for _, test := range [][2]string{
		{"workload.jobs=[1, 2]", "Number of jobs: expected one value, found a list. Enter a whole number"},
		{"workload.jobs=100001", "Number of jobs: too many jobs"},
		{"workload.kind=dag&workload.workflows=5000", "Workflows: too many jobs"},
		{"platform.resources=5000", "Number of resources: too many resources"},
		{"platform.overhead=5MB", "Enter a number of at least 0 (it may have a unit, as in 5min)"},
		{"platform.mips=0", "Enter a number above 0, or leave it empty for 1000."},
		{second + "scheduler.interval@kpb=-1", "Interval of kpb: must be at least 0"},
		{"platform.kind=file", "Resource file: there is none yet"},
		{"platform.kind=file&kept-name=a.csv&kept=bWlwcwox", "Resource file: tick at least one resource"},
		{"platform.queue_score=wait *", "it ends too soon. Change it, or leave it empty."},
		{"workload.kind=etc&platform.kind=random", "choose cluster"},
		{"workload.kind=etc&platform.cores=4", "leave this empty, or multiply them with “Scale”"},
		{"workload.kind=trace&platform.policy=gridsim-time", "Queue policy: the policy gridsim-time does not handle"},
		{"scheduler.name=auto-grouping&workload.kind=etc", "Scheduler: auto-grouping does not handle"},
		{"workload.kind=etc&platform.resources=4", "leave “Number of resources” empty"},
		{"scheduler.name=cds&beside=obs&scheduler.max_bid@obs=0.001", "Max bid of obs: with this, “Min bid” is wrong"},
		{"platform.kind=random&platform.max_mips=100", "Max MIPS: with this"},
		{"scheduler.name=external&scheduler.command@external=false", "Scheduler: "},
		{"workload.kind=file&workload.file=form_test.go", "Workload kind: "},
		{"scheduler.name=crashing", "The run crashed (exit status 3)"},
	} {
		changes, want := test[0], test[1]
		status, page := c.submit("defaults", changes, nil)
		refused := status == http.StatusUnprocessableEntity && strings.Contains(alertText(page), want)
		if !refused || strings.Contains(page, "<iframe") || hasRunFolders() {
			t.Errorf("%s gives %d %q, want %q", changes, status, alertText(page), want)
		}
	}
}

func TestNamesInAnUploadStayText(t *testing.T) {
	c := newClient(t)
	names := []string{"<b>a, 1</b>", "007", "true", "${seed}", "a: b", "a #c"}
	file := "Name;Cores;MIPS\r\n" + strings.Join(names, ";1;10\r\n") + ";1;10\r\nspare;1;10\r\n"
	changes := "platform.kind=file&kept-name=<b>a.csv&kept=" + base64.RawURLEncoding.EncodeToString([]byte(file))
	for i := range names {
		changes += "&" + tickName(i) + "=on"
	}
	_, page := c.submit("defaults", changes, nil)
	report := c.file(page, "index.html")
	for _, name := range names {
		if !strings.Contains(report, ">"+html.EscapeString(name)+"<") {
			t.Errorf("the results lack %s", name)
		}
	}
	if strings.Contains(page, "<b>a") || strings.Contains(report, ">spare<") {
		t.Error("a name became markup, or a resource ran unticked")
	}
}

func TestBadUploadsAreExplained(t *testing.T) {
	c := newClient(t)
	for _, test := range [][2]string{
		{"name,mips\nR1,fast\n", "mine.csv:2"},
		{"a,b\n1,2\n", `the header reads "a,b". Change the file`},
		{"name,mips,count\na,1,2\n", "did you mean machines? Change the file"},
		{"\x1f\x8b", "compressed"},
		{"PAR1PAR1", "Parquet"},
		{"\x00\x01", "save it as UTF-8 text. Change the file"},
		{"\xfd7zXZ", "unpack it. Change the file"},
		{"ARROW1", "save it as CSV. Change the file"},
		{"mips\n" + strings.Repeat("1\n", maxResources+1), "1001 resources"},
		{strings.Repeat("x", maxUpload+1), "1 MiB"},
	} {
		contents, want := test[0], test[1]
		if _, page := c.submit("grouping", "do=update", []byte(contents)); !strings.Contains(alertText(page), want) {
			t.Errorf("%.20q gives %q, want %q", contents, alertText(page), want)
		}
	}
	if status, _ := c.submit("grouping", "", make([]byte, maxRequest)); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a request past the limit gives %d", status)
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

func TestOnlySoManyRunAtOnce(t *testing.T) {
	c := newClient(t)
	ctx, cancel := context.WithCancel(t.Context())
	var runs sync.WaitGroup
	for range maxRunning {
		e := c.read(url.Values{schedulerName: {"stuck"}})
		runs.Go(func() { c.attempt(ctx, e, func(string) {}) })
	}
	await(t, "all have started", func() bool { return len(c.running) == maxRunning })
	if _, page := c.submit("defaults", "", nil); !strings.Contains(alertText(page), "4 runs are under way") {
		t.Errorf("one more run gives %q", alertText(page))
	}
	cancel()
	runs.Wait()
	if status, page := c.submit("defaults", "", nil); status != http.StatusOK || isAnyStuck() || hasRunFolders() {
		t.Errorf("once they are cancelled, something is left or a run gives %q", alertText(page))
	}
}

func TestAFieldWithNoEffectIsNamed(t *testing.T) {
	c := newClient(t)
	for changes, want := range map[string]string{
		"launcher.detection=3":                "Detection</a>: no resource ever goes down; set “Mean uptime”.",
		"network.model=serial":                "Network model</a>: no job has data to move",
		"workload.kind=trace&platform.mips=5": "“Speed of a core” changes no run time",
		"seed=5":                              "Seed</a>: no run draws a random number",
	} {
		status, page := c.submit("defaults", changes, nil)
		if _, results, _ := strings.Cut(page, "<main"); status != http.StatusOK || !strings.Contains(results, want) {
			t.Errorf("%s gives %d and %s", changes, status, results)
		}
	}
}

func TestAFileKeepsItsSpeedsAndMayLeaveWattsToTheForm(t *testing.T) {
	c := newClient(t)
	_, page := c.submit("grouping", "platform.min_mips=100&platform.max_mips=200", nil)
	if !strings.Contains(c.file(page, "index.html"), ">603.33<") {
		t.Error("speeds that were typed for a random platform replace the file's")
	}
	file := []byte("name,cores,mips,idle_watts,queue\nA,2,1000,5,easy\n")
	_, page = c.submit("defaults", "platform.kind=file&platform.busy_watts=100", file)
	if !strings.Contains(c.file(page, "index.html"), "Energy") || !strings.Contains(page, "mine.csv: column queue") {
		t.Errorf("the page lacks the energy or the notice: %s", page[strings.Index(page, "<main"):])
	}
}

func TestOldResultsGoBeforeTheirSetUps(t *testing.T) {
	var r recent
	for i := range maxAttempts + 1 {
		r.keep(attempt{id: strconv.Itoa(i), setup: &setup{}, files: map[string][]byte{}})
	}
	oldestResult := maxAttempts + 1 - maxResults
	for i := range maxAttempts + 1 {
		if a := r.find(strconv.Itoa(i)); (a.setup != nil) != (i > 0) || (a.files != nil) != (i >= oldestResult) {
			t.Errorf("attempt %d is kept as %+v", i, a)
		}
	}
}
