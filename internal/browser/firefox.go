package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

// frame holds a page until its charts are live, and posts the value of an expression, or what was thrown.
const frame = `<!DOCTYPE html><iframe src="page/" style="width: 1300px; height: 900px; border: 0"></iframe>
<script type="module">
const post = body => fetch("answer", {method: "POST", body: JSON.stringify(body)});
const page = document.querySelector("iframe").contentWindow;
await new Promise(loaded => addEventListener("load", loaded));
page.addEventListener("error", event => post(event.message));
while (page.document.querySelector("figure.chart:not(.drawn)")) await new Promise(later => setTimeout(later, 50));
try { post((document => %s)(page.document)) } catch (error) { post(String(error)) }
</script>`

// EvalInFirefox opens a folder's page, and returns the value of an expression on its document.
// Firefox has no protocol in common with Chromium, so a frame around the page reports back.
func EvalInFirefox[T any](t *testing.T, folder, expression string) (value T) {
	t.Helper()
	program, profile := testenv.Tool(t, "firefox-esr"), t.TempDir()
	answers, routes := make(chan error, 100), http.NewServeMux()
	routes.Handle("/page/", http.StripPrefix("/page", http.FileServer(http.Dir(folder))))
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, frame, expression) })
	routes.HandleFunc("/answer", func(_ http.ResponseWriter, r *http.Request) {
		var answer json.RawMessage
		if json.NewDecoder(r.Body).Decode(&answer) != nil || json.Unmarshal(answer, &value) != nil {
			answers <- fmt.Errorf("the page answered %s", answer)
		} else {
			answers <- nil
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	// With no names and no proxy, Firefox reaches none of its own services.
	const settings = `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(settings), 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	firefox := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, server.URL)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	defer func() { stop(); _ = firefox.Wait() }() // it was killed
	err := firefox.Start()
	if err == nil {
		select {
		case err = <-answers:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}
