package cli_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

// goEnvironment lets a script build against this checkout, with the caller's caches.
func goEnvironment(t *testing.T) []string {
	t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	variables := []string{"GRIDSWEEP=" + testenv.Root(t)}
	for i, value := range strings.SplitN(string(values), "\n", len(names)) {
		variables = append(variables, names[i]+"="+strings.TrimSpace(value))
	}
	return variables
}

func TestTutorial(t *testing.T) {
	python := testenv.Python(t)
	page := projectFile(t, "docs/tutorial.md")
	commands, files := scriptOf(page)
	// The two languages' rules are the same, so their results must be.
	runScript(t, "env PATH="+filepath.Dir(python)+"${:}$PATH\n"+commands+`
grep 'Makespan against MCT' out/mine/index.html
grep '^consistent,Mine,' out/mine/figures/makespan-against-mct.csv
cmp out/mine/figures/makespan-against-mct.csv go/out/mine/figures/makespan-against-mct.csv
cmp out/queue/figures/mean-wait-against-easy.csv gopolicy/out/queue/figures/mean-wait-against-easy.csv
[exec:pdflatex] exec pdflatex -halt-on-error paper.tex
`+files, nil, goEnvironment(t))

	_, shown, _ := strings.Cut(page, "```python\n")
	shown, _, _ = strings.Cut(shown, "```")
	starter := projectFile(t, "sweeps/examples/python/scheduler.py")
	if !strings.Contains(strings.ReplaceAll(starter, "\n    ", "\n"), shown) {
		t.Error("the tutorial shows another rule than the starter has")
	}
}
