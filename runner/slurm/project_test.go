//go:build unix

package slurm_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

// The test binary doubles as the program, both here and on the nodes, and as a fake site's commands.
func TestMain(m *testing.M) {
	if command, isFake := fakeCommands[filepath.Base(os.Args[0])]; isFake {
		os.Exit(runFake(command))
	}
	if os.Getenv("GRIDSWEEP_TEST_PROGRAM") != "" {
		cli.Main(mortal())
	}
	m.Run()
}

// mortal is round robin that notes its level in a file named after its node, and kills its
// process at level 13 if the variable DIE says "always", or "once" and it has not yet.
func mortal() model.SchedulerType {
	s := basic.RoundRobin()
	roundRobin := s.New
	s.SelfContained = os.Getenv("UNKNOWN_INPUTS") == "" // as far as its results go
	s.Params = []param.Param{{Key: "level", Type: param.Int}}
	s.New = func(p param.Values) model.Scheduler {
		const appending = os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if note, err := os.OpenFile("ran-on-"+os.Getenv("SLURMD_NODENAME"), appending, 0o666); err == nil {
			fmt.Fprint(note, p.Int("scheduler.level"), " ")
			note.Close()
		}
		time.Sleep(110 * time.Millisecond) // long enough for each result to be stored at once
		die := os.Getenv("DIE")
		if p.Int("scheduler.level") == 13 && (die == "always" || die == "once" && os.Mkdir("died", 0o777) == nil) {
			os.Stderr.WriteString("out of luck\n")
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		return roundRobin(p)
	}
	return s
}

const sweepText = `
record: [jobs]
set: {workload: {jobs: 20, deviation: 0.5}, platform.file: my resources.csv}
vary: {scheduler.level: {from: 1, to: 24, step: 1}}
`

// project is a folder with an awkward name, a sweep and a copy of the program.
type project struct {
	*testing.T
	root string
	// env is added to the program's environment.
	env []string
}

// with returns the project as seen from a shell that has these variables.
func (p project) with(variables ...string) project {
	p.env = slices.Concat(p.env, variables)
	return p
}

func newProject(t *testing.T) project {
	t.Parallel()
	p := project{T: t, root: filepath.Join(t.TempDir(), `it's "my" $HOME; 100%j | é`)}
	p.must(os.Mkdir(p.root, 0o777))
	p.write("my sweep.yaml", sweepText)
	p.write("my resources.csv", "name,mips\na,100\nb,300\n")
	p.must(os.Link(os.Args[0], filepath.Join(p.root, "program")))
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.must(os.WriteFile(filepath.Join(p.root, name), []byte(text), 0o666))
}

func (p project) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.root, name))
	return err == nil
}

func (p project) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.Context(), "./program", args...)
	command.Dir = p.root
	command.Env = slices.Concat(os.Environ(), p.env, []string{"GRIDSWEEP_TEST_PROGRAM=1"})
	return command
}

// run fails the test unless the program ends with this status and says all of the phrases.
func (p project) run(status int, args []string, phrases ...string) {
	p.Helper()
	command := p.command(args...)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		p.Fatalf("%v ended with %v, want %d:\n%s", args, command.ProcessState, status, output)
	}
	for _, phrase := range phrases {
		if !bytes.Contains(output, []byte(phrase)) {
			p.Fatalf("%v did not say %q:\n%s", args, phrase, output)
		}
	}
}

func submit(more ...string) []string {
	return append([]string{"run", "my sweep.yaml", "--slurm"}, more...)
}

const folder = "out/my sweep"

func (p project) equalsLocalRun() {
	p.Helper()
	p.run(0, []string{"run", "my sweep.yaml", "--out", "local", "--no-report", "--workers", "8"})
	for _, table := range []string{"runs.parquet", "jobs/packed.parquet", "details.parquet"} {
		merged, mergedErr := os.ReadFile(filepath.Join(p.root, folder, table))
		local, localErr := os.ReadFile(filepath.Join(p.root, "local/my sweep", table))
		p.must(errors.Join(mergedErr, localErr))
		if !bytes.Equal(merged, local) {
			p.Errorf("%s differs from a local run's", table)
		}
	}
}
