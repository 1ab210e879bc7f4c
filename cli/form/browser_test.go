package form

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridsweep/gridsweep/internal/browser"
)

func TestUsingTheFormInChromium(t *testing.T) {
	first, site := browser.Open(t), newSite(t)
	for _, step := range []struct {
		name string
		test func(*testing.T, tab)
	}{
		{"reload and Back", testReloadAndBack},
		{"cancel", testCancel},
		{"time limit", testTimeLimit},
		{"swap", testSwap},
		{"groups of one", testGroupsOfOne},
		{"bad upload", testBadUpload},
		{"edits", testEdits},
		{"1000 resources", testManyResources},
		{"defaults", testDefaults},
		{"bad values", testBadValues},
		{"expiry", testExpiry},
		{"caret", testCaret},
	} {
		t.Run(step.name, func(t *testing.T) {
			site.server.Store(newServer(t))
			b := tab{first, t, site}.another("/")
			step.test(t, b)
			// A page may ask for a result before it learns that this has expired.
			isExpiry := func(e string) bool { return step.name == "expiry" && strings.Contains(e, "404") }
			if errors := slices.DeleteFunc(b.Errors(), isExpiry); len(errors) > 0 {
				t.Errorf("the console has %q", errors)
			}
		})
	}
}

const threeResources = "name,cores,mips\nnear,2,30\nfar,4,25\nspare,1,5\n"

func testReloadAndBack(t *testing.T, b tab) {
	b.set("workload.jobs", "37", platformKind, "file")
	b.upload("mine.csv", threeResources)
	b.do(click("use-2"))
	b.run()
	b.Await(shownPage + `.querySelector("figure.chart.drawn")`)
	expectAll := func(b tab, seed string) {
		t.Helper()
		b.Await(isIdle)
		b.awaitReport()
		b.expectValues("workload.jobs", "37", seedKey, seed)
		b.expectText("field-"+platformFile, "mine.csv", "2 of 3 ticked")
		b.expect(element("old")+" !== null", strconv.FormatBool(seed != ""))
		if finished := b.table("time-and-cost")["Finished"]; !slices.Equal(finished, []string{"37"}) {
			t.Errorf("the result has %q jobs", finished)
		}
	}
	expectAll(b.another(browser.Eval[string](b.Tab, "location.pathname + location.search")), "")

	b.Raise()
	b.set(seedKey, "5") // which has not been run
	b.do(chromedp.Reload())
	expectAll(b, "5")
	for _, useCache := range []bool{true, false} {
		const hold = `new Promise(held => navigator.locks.request("page", () => new Promise(() => held(true))))`
		if !useCache {
			browser.Eval[bool](b.Tab, hold)
		}
		b.visit("/?preset=tree")
		if !useCache {
			browser.Eval[bool](b.Tab, hold) // the browser frees the lock by dropping the cached page
		}
		if wasCached := b.Back(); wasCached != useCache {
			t.Errorf("Back used the page cache: %v, want %v", wasCached, useCache)
		}
		expectAll(b, "5")
	}
	b.run()
}

func awaitClearedUp(t *testing.T) {
	t.Helper()
	await(t, "the run's process and folder are gone", func() bool { return !isAnyStuck() && !hasRunFolders() })
}

func testCancel(t *testing.T, b tab) {
	start := func() {
		b.Do(click("run"))
		await(t, "the run is under way", isAnyStuck)
	}
	b.set(schedulerName, "stuck")
	start()
	b.Await(element("clock") + `.innerText.includes("limit 30 s")`)
	b.expectText("status", "Simulating")
	b.expect(element("progress")+".checkVisibility()", "true")

	b.another("/").run()
	b.Raise()
	b.do(click("cancel"))
	b.expectText("status", "Cancelled")
	awaitClearedUp(t)

	start()
	b.visit("/?preset=tree")
	awaitClearedUp(t)
	b.Back()
	b.Await(isIdle)
	b.set(schedulerName, "mct")
	b.run()
}

func testTimeLimit(t *testing.T, b tab) {
	hasty := newServer(t)
	hasty.timeLimit = time.Second
	b.site.server.Store(hasty)
	b.set(schedulerName, "stuck")
	b.do(click("run"))
	b.expectText("faults", "stopped after 1 s", "gridsweep run", "Download this set-up")
	b.expectValues(schedulerName, "stuck")
	if isAnyStuck() || hasRunFolders() {
		t.Error("the run's process or folder is left")
	}
}

func testSwap(t *testing.T, b tab) {
	const first, second = "scheduler.granularity@grouping", "scheduler.granularity@push-pull"
	b.visit("/?preset=grouping")
	b.set("beside", "push-pull", first, "5", second, "20")
	b.expectText("section-rival", "Granularity", "Slack", "Shares")
	b.run()
	before := b.table("time-and-cost")
	if times := before["Total time (s)"]; len(times) != 2 || times[0] == times[1] {
		t.Fatalf("there is no winner in %q", before)
	}
	b.do(click("swap"))
	b.expectValues(schedulerName, "push-pull", "beside", "grouping", first, "5", second, "20")
	b.run()
	after := b.table("time-and-cost")
	for _, row := range after {
		slices.Reverse(row)
	}
	if !maps.EqualFunc(before, after, slices.Equal) {
		t.Errorf("swapping changes %q to %q", before, after)
	}

	// The same by the two lists, past a scheduler with no such parameter.
	b.set(schedulerName, "mct", schedulerName, "grouping", "beside", "push-pull")
	b.expectValues(first, "5", second, "20")
}

func testGroupsOfOne(t *testing.T, b tab) {
	b.visit("/?preset=grouping")
	b.set("workload.jobs", "450") // more than the usual table shows
	for granularity, areAllSingle := range map[string]bool{"1": false, "0.01": true} {
		b.set("scheduler.granularity@grouping", granularity)
		b.run()
		groups, jobs, singles := b.table("groups"), 0, 0
		for _, row := range groups {
			size, _ := strconv.Atoi(row[1])
			if jobs += size; size == 1 {
				singles++
			}
		}
		if jobs != 450 || singles == 0 || (singles == len(groups)) != areAllSingle {
			t.Errorf("at %s s, %d groups hold %d jobs, %d of them alone", granularity, len(groups), jobs, singles)
		}
	}
}

func testBadUpload(t *testing.T, b tab) {
	b.set(platformKind, "file")
	b.upload("good.csv", threeResources)
	b.do(click("use-0"))
	for _, bad := range [][3]string{
		{"bad.csv", "name,mips\nR1,fast\n", `bad.csv:2: mips: "fast" is not a number`},
		{"huge.csv", strings.Repeat("x", maxRequest+1), "up to 1 MiB"},
		{"empty.csv", "", "empty.csv"},
	} {
		b.upload(bad[0], bad[1])
		b.expectText("refused", bad[2], "still uses good.csv")
		b.expectText("ticked", "2 of 3")
	}
	b.run()
	b.expectAbsent("refused")
	if names := slices.Sorted(maps.Keys(b.table("resources"))); !slices.Equal(names, []string{"far", "spare"}) {
		t.Errorf("the run used %q", names)
	}
}

func testEdits(t *testing.T, b tab) {
	b.set("workload.jobs", "12")
	b.site.hold(func() { b.Do(click("run"), press("workload.jobs", kb.End+"3")) })
	b.Await(isIdle)
	b.awaitReport()
	b.expectValues("workload.jobs", "123")
	b.expect("document.activeElement.id", "workload.jobs")
	b.expectText("old", "Old result")
	if finished := b.table("time-and-cost")["Finished"]; !slices.Equal(finished, []string{"12"}) {
		t.Errorf("the result has %q jobs", finished)
	}

	browser.Eval[bool](b.Tab, "("+shownPage+").isTheSame = true")
	b.do(chromedp.KeyEvent(kb.Backspace))
	b.expectAbsent("old")
	b.set(schedulerName, "mct")
	b.expectText("old", "Old result")
	b.expect(shownPage+".isTheSame", "true")
}

func testManyResources(t *testing.T, b tab) {
	file := "name,cores,mips\n"
	for i := range maxResources {
		file += fmt.Sprintf("node-%d,1,1000\n", i)
	}
	b.set("workload.jobs", "2000", platformKind, "file")
	b.upload("many.csv", file)
	b.do(click("none"))
	b.expectText("ticked", "0 of 1000")
	b.do(click("all"))
	b.expectText("ticked", "1000 of 1000")
	b.run()
	if makespan := b.table("time-and-cost")["Makespan (s)"]; !slices.Equal(makespan, []string{"20.00"}) {
		t.Errorf("two jobs of 10 s on each resource take %q", makespan)
	}
}

func testDefaults(t *testing.T, b tab) {
	setupText := func() string {
		b.run()
		const address = `document.getElementById("download").href.replace("setup.zip", "setup.yaml")`
		return browser.Eval[string](b.Tab, "fetch("+address+").then(answer => answer.text())")
	}
	b.expect(element(schedulerName)+".getBoundingClientRect().bottom < 300", "true") // in view on a short screen
	if text := setupText(); strings.Contains(text, "\nset:") || !strings.Contains(text, "\nseed: 1\n") {
		t.Errorf("the form opens with\n%s", text)
	}
	b.set("network.latency", "2")
	b.expectText("fold-other-network", "1 set")

	b.visit("/?preset=grouping")
	b.expectText("section-preset", "Java seed", "Queue policy", "Network model") // innerText has nothing folded
	b.expectValues("workload.java_seed", "1062348", platformPolicy, "gridsim-time")
	b.set("workload.jobs", "55")
	b.Do(chromedp.Click(chromedp.CSS("#presets [aria-current]")))
	b.Await(isIdle + " && " + element("workload.jobs") + `.value === "100"`)
	b.do(click("ordinary"))
	b.expectAbsent("about")
	text := setupText()
	for _, setting := range []string{"java_seed", "gridsim", "serial", "bundle_bytes"} {
		if strings.Contains(text, setting) {
			t.Errorf("ordinary defaults leave %s in\n%s", setting, text)
		}
	}
}

func testBadValues(_ *testing.T, b tab) {
	b.set("workload.jobs", "many", "network.latency", "-1")
	b.do(click("run"))
	b.expectText("faults", `Number of jobs: expected a number, found "many". Enter a whole number of at least 1`,
		"Network latency: must be at least 0")
	b.expectText("workload.jobs-help", "or leave it empty for 100")
	b.expect("document.activeElement.id", "workload.jobs")
	b.expectValues("workload.jobs", "many")

	b.do(chromedp.Click(chromedp.CSS("#faults [data-field='network.latency']"))) // which is folded away
	b.expect("document.activeElement.id", "network.latency")
	b.do(chromedp.KeyEvent(kb.End + kb.Backspace + kb.Backspace))
	b.set("workload.jobs", "5")
	b.expectAbsent("faults")

	b.set(platformKind, "random", "platform.min_cores", "9", "platform.max_cores", "2")
	b.do(click("run"))
	b.expectText("faults", "Min cores: 9 is above “Max cores”, which is 2. Change it")
	b.set("workload.jobs", "6")
	b.expectText("faults", "Min cores")
	b.set("platform.min_cores", "1")
	b.expectAbsent("faults")
}

func testExpiry(t *testing.T, b tab) {
	expectExpired := func(b tab) {
		t.Helper()
		b.Await(isIdle + " && " + element("expired"))
		b.expectText("expired", "has expired", "still in the form")
		b.expectValues("workload.jobs", "37")
	}
	b.set("workload.jobs", "37")
	b.run()
	address := browser.Eval[string](b.Tab, `document.querySelector("iframe").getAttribute("src")`)
	for i := range maxResults {
		b.site.server.Load().recent.keep(attempt{id: strconv.Itoa(i), files: map[string][]byte{}})
	}
	other := b.another(address)
	expectExpired(other)
	b.Raise()
	expectExpired(b)

	b.run()
	b.site.server.Store(newServer(t)) // as after a restart
	b.Do(chromedp.Evaluate[chromedp.Void](shownPage + `.querySelector("#time-and-cost a").focus()`))
	expectExpired(b)
	b.do(chromedp.Reload())
	expectExpired(b)
	b.run()

	other.Raise()
	other.visit(address)
	other.expectText("expired", "has expired", "starts afresh")
}

func testCaret(_ *testing.T, b tab) {
	// The answer to a choice comes while the user is typing, with the caret before the last digit.
	typeDuring := func(choice chromedp.Action[chromedp.Void], name string) {
		b.set(name, "19")
		b.site.hold(func() { b.Do(choice, press(name, kb.End+kb.ArrowLeft+"2")) })
		b.Await(isIdle)
		b.expect("document.activeElement.id", name)
		b.do(chromedp.KeyEvent("3"))
		b.expectValues(name, "1239")
	}
	typeDuring(enter(platformKind, "random"), "workload.jobs")
	b.expectValues("platform.min_cores", "")
	typeDuring(enter(schedulerName, "grouping"), seedKey)
	b.set("beside", "mct")
	typeDuring(click("swap"), "scheduler.granularity@grouping") // which moves to another section
	b.expectValues(schedulerName, "mct")

	b.do(press("workload.kind", kb.ArrowDown))
	b.expectValues("workload.kind", "trace")
	b.expect("document.activeElement.id", "workload.kind")
}
