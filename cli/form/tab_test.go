package form

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridsweep/gridsweep/internal/browser"
)

// A site is the form at an address, where it can be restarted or held up.
type site struct {
	url    string
	server atomic.Pointer[Server]
	// While a test holds gate, requests wait.
	gate sync.RWMutex
}

func newSite(t *testing.T) *site {
	s := &site{}
	s.server.Store(newServer(t))
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.gate.RLock()
		handler := s.server.Load().Handler()
		s.gate.RUnlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

// hold keeps back every answer while something is done.
func (s *site) hold(meanwhile func()) {
	s.gate.Lock()
	defer s.gate.Unlock()
	meanwhile()
}

// A tab shows the form.
type tab struct {
	*browser.Tab
	t    *testing.T
	site *site
}

const (
	isIdle    = `document.forms[0]?.ariaBusy === "false" && document.getElementById("cancel").hidden`
	shownPage = `document.querySelector("iframe")?.contentDocument`
)

func element(id string) string { return fmt.Sprintf("document.getElementById(%q)", id) }

// do acts, and waits until the page has caught up.
func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.Do(actions...)
	b.Await(isIdle)
}

func (b tab) visit(path string) { b.t.Helper(); b.do(chromedp.Navigate(b.site.url + path)) }

// another opens a second tab.
func (b tab) another(path string) tab {
	b.t.Helper()
	b.Tab = b.Another(b.t)
	b.visit(path)
	return b
}

// These actions find their field by script, as chromedp loses track of a page that comes from the page cache.

// press types in a field.
func press(id, keys string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		return chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void](element(id)+".focus()"), chromedp.KeyEvent(keys))
	})
}

func click(id string) chromedp.Action[chromedp.Void] { return press(id, " ") }

// enter replaces a field's value, and leaves the focus where it is.
func enter(id, value string) chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](fmt.Sprintf(
		`%[1]s.value = %[2]q; %[1]s.dispatchEvent(new Event("input", {bubbles: true}))`, element(id), value))
}

// set takes the names of fields, each followed by its value.
func (b tab) set(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.do(enter(pairs[i], pairs[i+1]))
	}
}

func (b tab) upload(name, contents string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		b.t.Fatal(err)
	}
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
	b.Await(fmt.Sprintf("%s && %s.innerText.includes(%q)", isIdle, element("field-"+platformFile), name))
}

// run presses Run, and waits for a result that is not old.
func (b tab) run() {
	b.t.Helper()
	b.do(click("run"))
	b.expectAbsent("faults", "old")
	b.awaitReport()
}

func (b tab) awaitReport() {
	b.t.Helper()
	b.Await(shownPage + `?.readyState === "complete" && ` + shownPage + `.querySelector("#time-and-cost")`)
}

// table returns the rows of a table of the result, by their first cell.
func (b tab) table(id string) map[string][]string {
	b.t.Helper()
	return browser.Eval[map[string][]string](b.Tab, fmt.Sprintf(`Object.fromEntries(
		[...%s.querySelectorAll("#%s table tbody tr")]
			.map(row => [...row.cells].map(cell => cell.textContent.replace(/[‡¶].*/s, "").trim()))
			.map(([first, ...rest]) => [first, rest]))`, shownPage, id))
}

// expect checks the value of a JavaScript expression, as text.
func (b tab) expect(expression, want string) {
	b.t.Helper()
	if got := browser.Eval[string](b.Tab, "String("+expression+")"); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// expectValues takes the names of fields, each followed by the value that it should have.
func (b tab) expectValues(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.expect(element(pairs[i])+"?.value", pairs[i+1])
	}
}

func (b tab) expectText(id string, parts ...string) {
	b.t.Helper()
	text := browser.Eval[string](b.Tab, element(id)+`?.innerText ?? ""`)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Errorf("#%s says %q, want %q", id, text, part)
		}
	}
}

func (b tab) expectAbsent(ids ...string) {
	b.t.Helper()
	for _, id := range ids {
		b.expect(element(id)+"?.innerText", "undefined")
	}
}
