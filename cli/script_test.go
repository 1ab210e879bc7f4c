package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers"
)

// TestMain provides the program, and a user's own build of it with one more scheduler.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"gridsweep": func() { cli.Main(schedulers.All()...) },
		"mysweep":   func() { cli.Main(append(schedulers.All(), mine(os.Getenv("BEHAVIOUR")))...) },
	})
}

// mine is a scheduler under development. It sends every job to the first
// resource, or with another behaviour to the last, or fails on a batch of three.
func mine(behaviour string) model.SchedulerType {
	return model.SchedulerType{
		Name: "mine", Help: "Uses one resource.", Wants: model.ReadyEvents,
		New: func(param.Values) model.Scheduler {
			return model.Batch(0, func(g *model.Grid, jobs []int) error {
				if behaviour == "broken" && len(jobs) == 3 {
					return errors.New("three is too many")
				}
				resource := 0
				if behaviour == "altered" {
					resource = g.Resources() - 1
				}
				for _, job := range jobs {
					g.Send(job, resource)
				}
				return nil
			})
		},
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams("testdata"))
}

func scriptParams(dir string) testscript.Params {
	commands := map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus}
	return testscript.Params{Dir: dir, Cmds: commands}
}

// expectStatus is the command "status N PROGRAM ARGS...": exec, with an exit status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
