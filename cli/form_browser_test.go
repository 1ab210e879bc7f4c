package cli_test

import (
	"archive/zip"
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridsweep/gridsweep/internal/browser"
)

// The form's other steps are tested in its own package. This one needs gridsweep run.
func TestTheFormsDownloadGivesTheSameNumbersInChromium(t *testing.T) {
	tab := browser.Open(t)
	_, address := startForm(t, t.TempDir(), nil)
	field := func(name string) chromedp.CSS { return chromedp.CSS("[id='" + name + "']") }
	upload := filepath.Join(t.TempDir(), "my machines.tsv")
	const resources = "name\tcores\tmips\tprice\nnear\t2\t30\t1\nfar\t4\t25\t2\nspare\t1\t5\t3\n"
	if err := os.WriteFile(upload, []byte(resources), 0o666); err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.Navigate(address+"?preset=grouping"), chromedp.SetValue(field("beside"), "min-min"))
	tab.Do(chromedp.SetUploadFiles(field("platform.file"), []string{upload}))
	tab.Await(`document.getElementById("ticks").innerText.includes("spare")`)
	tab.Do(chromedp.SendKeys(field("use-2"), " "), chromedp.Click(field("run")))
	tab.Await(`document.querySelector("iframe")?.contentDocument.querySelector("figure.chart.drawn")`)

	archive, err := zip.OpenReader(tab.Download("#download"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	folder := t.TempDir()
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	output(t, "run", filepath.Join(folder, "setup.yaml"), "--out", filepath.Join(folder, "out"))
	rerun, _ := os.ReadFile(filepath.Join(folder, "out", "setup", "runs.parquet"))
	shown := browser.Eval[string](tab, `fetch(new URL("runs.parquet", document.querySelector("iframe").src))
		.then(answer => answer.bytes()).then(bytes => btoa(String.fromCharCode(...bytes)))`)
	if len(rerun) == 0 || base64.StdEncoding.EncodeToString(rerun) != shown {
		t.Error("the downloaded set-up gives other numbers")
	}
	if errors := tab.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
