package browser

import (
	"context"
	"fmt"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Another opens one more tab in front of this one. It is closed with t, which may be a subtest.
func (tab *Tab) Another(t testing.TB) *Tab {
	t.Helper()
	return openTab(tab.ctx, t, tab.echarts)
}

// Raise brings the tab to the front, as a user does who returns to it.
func (tab *Tab) Raise() {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, page.BringToFront, cdp.Empty{})
	tab.check(err)
}

// Back goes back one page, and reports whether that came from the page cache. Unlike
// chromedp.NavigateBack it needs no load event, which such a page does not fire.
func (tab *Tab) Back() (wasCached bool) {
	tab.t.Helper()
	arrival := awaitEvent(tab, func() { Eval[bool](tab, "(setTimeout(() => history.back()), true)") },
		func(e *page.EventFrameNavigated) bool { return e.Frame.ParentID == "" })
	return arrival.Type == page.NavigationTypeBackForwardCacheRestore
}

// awaitEvent does something, and returns the first event after that which passes a test.
func awaitEvent[E any](tab *Tab, act func(), isAwaited func(E) bool) (event E) {
	tab.t.Helper()
	ctx, stop := context.WithTimeout(tab.ctx, time.Minute)
	defer stop()
	events := make(chan E, 1)
	tab.check(chromedp.Listen(ctx, func(heard any) {
		if e, ok := heard.(E); ok && isAwaited(e) && len(events) == 0 {
			events <- e
		}
	}))
	act()
	select {
	case event = <-events:
	case <-ctx.Done():
		tab.check(fmt.Errorf("no %T came: %w", event, ctx.Err()))
	}
	return event
}

// Download clicks a link, and returns the path of the file that the browser saves.
func (tab *Tab) Download(link chromedp.CSS) string {
	tab.t.Helper()
	folder := tab.t.TempDir()
	_, err := chromedp.Call(tab.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, EventsEnabled: new(true),
	})
	tab.check(err)
	hasEnded := func(e *cdpbrowser.EventDownloadProgress) bool {
		return e.State != cdpbrowser.DownloadProgressStateInProgress
	}
	end := awaitEvent(tab, func() { tab.Do(chromedp.Click(link)) }, hasEnded)
	if end.FilePath == "" {
		tab.t.Fatalf("the download ended as %s", end.State)
	}
	return end.FilePath
}
