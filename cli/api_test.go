package cli_test

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/cli/api"
	"github.com/gridsweep/gridsweep/schedulers"
)

// callAPI writes a request and all that follows it, and returns the steps and the last message.
func callAPI(t *testing.T, r api.Request, lines ...string) (steps [][]float64, last map[string]any) {
	t.Helper()
	t.Chdir(t.TempDir())
	request, _ := json.Marshal(r)
	if err := os.WriteFile("in", fmt.Appendf(request, "\n%s\n", strings.Join(lines, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	in, err := os.Open("in")
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdin *os.File) { os.Stdin = stdin; in.Close() }(os.Stdin)
	os.Stdin = in
	var stdout strings.Builder
	cli.Run(t.Context(), []string{"api", strconv.Itoa(api.Version)}, &stdout, io.Discard, schedulers.All()...)
	for out := bufio.NewReader(strings.NewReader(stdout.String())); ; {
		line, err := out.ReadString('\n')
		if err != nil {
			return steps, last
		}
		if size, isStep := strings.CutPrefix(strings.TrimSpace(line), "#"); isStep {
			bytes, _ := strconv.Atoi(size)
			steps = append(steps, make([]float64, bytes/8))
			err = binary.Read(out, binary.LittleEndian, steps[len(steps)-1])
		} else if line[0] == '{' {
			last = nil
			err = json.Unmarshal([]byte(line), &last)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Three jobs of 10 s arrive at once, for two resources of one core.
const threeJobs = "set: {workload: {jobs: 3, mean_mi: 10000}, platform: {resources: 2, cores: 1, mips: 1000}}"

func TestAPIPlaysAnEpisodeAfterOneThatWasAbandoned(t *testing.T) {
	r := api.Request{Text: threeJobs, Env: &api.Env{Decide: "resource", Metric: "makespan"}}
	steps, last := callAPI(t, r, `{}`, "0", `{}`, "1", "1", "1")
	const estimate = 1 // its place in a step
	for i, want := range []float64{0, 10, 0, 10, 20} {
		if i >= len(steps) || math.Abs(steps[i][estimate]-want) > 1e-9 {
			t.Fatalf("step %d of %v should estimate a makespan of %v", i, steps, want)
		}
	}
	if metrics, _ := last["metrics"].(map[string]any); metrics["makespan"] != 30.0 {
		t.Errorf("the episode ends with %v, want a makespan of 30", last)
	}
}

func TestAPIFailsAnEpisodeOnAnActionThatIsNotAllowed(t *testing.T) {
	r := api.Request{Text: threeJobs, Env: &api.Env{Decide: "queue", Slots: 4, Metric: "mean_wait"}}
	for _, action := range []string{"3", "4", "-1", "x", "", "9223372036854775807", "2305843009213693952"} {
		if _, last := callAPI(t, r, `{}`, action); !strings.Contains(fmt.Sprint(last["text"]), "is not allowed") {
			t.Errorf("the action %q gives %v", action, last)
		}
	}
}

func TestAPINamesNoLineOfADict(t *testing.T) {
	_, last := callAPI(t, api.Request{Text: "set: {workload.jobs: -1}"})
	if text := fmt.Sprint(last["text"]); last["input"] != true || !strings.HasPrefix(text, "workload.jobs: ") {
		t.Errorf("got %v", last)
	}
}

func TestAPIGivesEveryNotice(t *testing.T) {
	const logs = 12 // more than a terminal is shown
	var files []string
	for i := range logs {
		files = append(files, filepath.Join(t.TempDir(), fmt.Sprint(i, ".csv")))
		if err := os.WriteFile(files[i], fmt.Appendf(nil, "runtime,colour\n%d,red\n", 1+i), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	list, _ := json.Marshal(files)
	_, last := callAPI(t, api.Request{Text: fmt.Sprintf("vary: {workload.file: %s}", list)})
	if strings.Count(fmt.Sprint(last["notices"]), "column colour") != logs {
		t.Errorf("got %v", last)
	}
}
