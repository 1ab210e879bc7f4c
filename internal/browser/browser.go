// Package browser drives Chromium for tests. No request leaves the machine:
// one for the pinned ECharts is answered from node_modules, and all others fail.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

// Tab is a browser with one tab.
type Tab struct {
	t       testing.TB
	ctx     context.Context
	echarts []byte

	mu      sync.Mutex
	offline bool
	outside []string
	errors  []string
}

// Open starts Chromium, or skips the test. It is closed with the test.
func Open(t testing.TB) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1300, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	echarts, err := os.ReadFile(testenv.NodeModule(t, "echarts/dist/echarts.min.js"))
	if err != nil {
		t.Fatal(err)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stopClock)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	return openTab(ctx, t, echarts)
}

func openTab(ctx context.Context, t testing.TB, echarts []byte) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewWindow(false))
	t.Cleanup(closeTab)

	tab := &Tab{t: t, ctx: ctx, echarts: echarts}
	tab.check(chromedp.Listen(ctx, tab.observe))
	requests := fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "http*"}}}
	_, err := chromedp.Call(ctx, fetch.Enable, requests)
	tab.check(err)
	return tab
}

func (tab *Tab) observe(event any) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		tab.errors = append(tab.errors, fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		for _, argument := range e.Args {
			tab.errors = append(tab.errors, fmt.Sprintf("console.%s: %s", e.Type, argument.Value))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError {
			tab.errors = append(tab.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	case *fetch.EventRequestPaused:
		local := strings.HasPrefix(e.Request.URL, "http://127.0.0.1:")
		if !local {
			tab.outside = append(tab.outside, e.Request.URL)
		}
		go tab.answer(e, local, tab.offline)
	}
}

// answer ignores errors, which mean that the page has moved on.
func (tab *Tab) answer(e *fetch.EventRequestPaused, local, offline bool) {
	switch {
	case local:
		_, _ = chromedp.Call(tab.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	case !offline && strings.HasSuffix(e.Request.URL, "/echarts.min.js"):
		_, _ = chromedp.Call(tab.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: tab.echarts,
			ResponseHeaders: []*fetch.HeaderEntry{
				{Name: "Content-Type", Value: "text/javascript; charset=utf-8"},
				{Name: "Access-Control-Allow-Origin", Value: "*"},
			},
		})
	default:
		failure := fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonInternetDisconnected}
		_, _ = chromedp.Call(tab.ctx, fetch.FailRequest, failure)
	}
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("%v; the console has %q", err, tab.Errors())
	}
}

// Do runs actions, and ends the test if one fails.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.check(chromedp.Do(tab.ctx, actions...))
}

// Get returns what an action yields.
func Get[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, action)
	tab.check(err)
	return value
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return Get(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Await waits until a JavaScript expression is true, or gives up at an exception.
func (tab *Tab) Await(expression string) {
	tab.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for ; !Eval[bool](tab, "Boolean("+expression+")"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) || slices.ContainsFunc(tab.Errors(), isException) {
			tab.check(fmt.Errorf("never true: %s", expression))
		}
	}
}

func isException(message string) bool { return strings.HasPrefix(message, "Uncaught") }

// Visit opens a file.
func (tab *Tab) Visit(path string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
}

// AwaitCharts waits until every chart is live, and returns their number.
func (tab *Tab) AwaitCharts() int {
	tab.t.Helper()
	tab.Await(`!document.querySelector("figure.chart:not(.drawn)")`)
	return Eval[int](tab, `document.querySelectorAll("figure.chart").length`)
}

// DisableScripts stops pages' own scripts.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	disabled := emulation.SetScriptExecutionDisabledParams{Value: true}
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, disabled)
	tab.check(err)
}

// Emulate sets the medium, "screen" or "print", and the colour scheme, "light" or "dark".
func (tab *Tab) Emulate(medium, scheme string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	tab.check(err)
}

// GoOffline fails the request for ECharts too.
func (tab *Tab) GoOffline() {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.offline = true
}

// Errors returns the exceptions, failed loads and console output so far.
func (tab *Tab) Errors() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.errors)
}

// Outside returns the addresses on other hosts that pages have asked for.
func (tab *Tab) Outside() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.outside)
}
