package form

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/gridsweep/gridsweep/data"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers"
)

func TestMain(m *testing.M) {
	Work(extensions(), "test")
	m.Run()
}

// extensions adds two schedulers that a user might write by mistake.
func extensions() []model.Extension {
	return schedulers.With(
		faulty("stuck", func() {
			if stuckLock().RLock() == nil {
				time.Sleep(time.Hour)
			}
		}),
		faulty("crashing", func() { os.Exit(3) }))
}

func faulty(name string, decide func()) model.SchedulerType {
	return model.SchedulerType{
		Name: name, Help: "Sends no job.", Wants: model.ReadyEvents,
		New: func(param.Values) model.Scheduler {
			return model.Batch(0, func(*model.Grid, []int) error {
				decide()
				return nil
			})
		},
	}
}

// stuckLock is held by each process that is in the scheduler "stuck", until it ends.
func stuckLock() *flock.Flock { return flock.New(filepath.Join(os.TempDir(), "stuck.lock")) }

func isAnyStuck() bool {
	lock := stuckLock()
	defer lock.Close()
	isFree, _ := lock.TryLock()
	return !isFree
}

// newServer returns a form whose runs have a temporary folder to themselves.
func newServer(t *testing.T) *Server {
	t.Setenv("TMPDIR", t.TempDir())
	s, err := New(extensions(), data.Files)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func hasRunFolders() bool {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), folderPrefix+"*"))
	return len(folders) > 0
}

func await(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isSo(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}
