package cli_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/internal/browser"
	"github.com/gridsweep/gridsweep/schedulers"
)

// startForm runs gridsweep serve until the test ends, and returns its address.
func startForm(t *testing.T) string {
	ctx, stop := context.WithCancel(t.Context())
	printed, output := io.Pipe()
	status := make(chan int)
	go func() {
		code := cli.Run(ctx, []string{"serve", "--port", "0"}, output, output, schedulers.All()...)
		output.Close()
		status <- code
	}()
	t.Cleanup(func() {
		stop()
		if <-status != 0 {
			t.Error("serve did not end cleanly")
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	printed.Close()
	address := strings.TrimSpace(strings.TrimPrefix(line, "The form is at "))
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("serve printed %q", line)
	}
	return address
}

func fetch(t *testing.T, address string) []byte {
	t.Helper()
	answer, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil || answer.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", address, answer.Status, err)
	}
	return body
}

func TestTheFormInChromium(t *testing.T) {
	address := startForm(t)
	tab := browser.Open(t)
	field := func(key string) chromedp.CSS { return chromedp.CSS(fmt.Sprintf("[id='%s']", key)) }
	run := chromedp.Click(field("run"))
	const shown = `document.querySelector("iframe")?.contentDocument`
	awaitResults := func(text string) {
		tab.Await(shown + `?.querySelector("#gantt-chart .drawn") &&
			` + shown + `.body.innerText.includes("` + text + `")`)
	}

	tab.Do(chromedp.Navigate(address), run)
	awaitResults("603.33") // Table 3 of the grouping paper, without grouping

	tab.Do(chromedp.SetValue(field("workload.jobs"), "-5"), run)
	tab.Await(`document.activeElement.matches("[id='workload.jobs'][aria-invalid]")`)
	message := browser.Get(tab, chromedp.Text(field("workload.jobs-help")))
	if !strings.Contains(message, "1") || browser.Eval[bool](tab, "Boolean("+shown+")") {
		t.Errorf("the message is %q, or old results are still shown", message)
	}

	folder := t.TempDir()
	upload := filepath.Join(folder, "mine.csv")
	const resources = "name,cores,mips,price\nnear,2,30,1\nfar,4,25,2\nspare,1,5,3\n"
	if err := os.WriteFile(upload, []byte(resources), 0o666); err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.SetValue(field("workload.jobs"), "60"))
	tab.Do(chromedp.SetUploadFiles(field("platform.file"), []string{upload}))
	tab.Await(`document.querySelector("[value=spare]:checked")`)
	tab.Do(chromedp.Click(chromedp.CSS("[value=spare]")), chromedp.SetValue(field("scheduler.name"), "min-min"))
	tab.Await(`!document.getElementById("scheduler.granularity")`)
	tab.Do(chromedp.SetValue(field("beside"), "round-robin"), run)
	awaitResults("min-min")
	text := browser.Eval[string](tab, shown+`.querySelector("#resources").innerText`)
	if !strings.Contains(text, "far") || strings.Contains(text, "spare") {
		t.Errorf("the resources are %q", text)
	}

	download := browser.Eval[string](tab, `document.getElementById("download").href`)
	zipped := fetch(t, download)
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil || os.CopyFS(folder, archive) != nil {
		t.Fatalf("cannot unpack the download: %v", err)
	}
	mustRun(t, "run", filepath.Join(folder, "setup.yaml"), "--out", filepath.Join(folder, "out"))
	rerun, _ := os.ReadFile(filepath.Join(folder, "out", "setup", "runs.parquet"))
	if !bytes.Equal(rerun, fetch(t, strings.Replace(download, "setup.zip", "runs.parquet", 1))) {
		t.Error("the downloaded set-up gives other numbers")
	}

	// The browser logs the refusal of the bad value.
	errors := slices.DeleteFunc(tab.Errors(), func(e string) bool { return strings.Contains(e, "422") })
	if len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
