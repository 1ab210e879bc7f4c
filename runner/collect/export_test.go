package collect

import (
	"context"
	"os/user"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/runner/slurm"
)

// PretendToBeOrdinary lets a test that runs as root meet PrivateData.
func PretendToBeOrdinary(t *testing.T) {
	t.Cleanup(func() { currentUser = user.Current })
	currentUser = func() (*user.User, error) { return &user.User{Uid: "61001", Username: "hopper"}, nil }
}

// SetPatienceForJobs changes it until the test ends.
func SetPatienceForJobs(t *testing.T, patience time.Duration) {
	usual := patienceForJobs
	t.Cleanup(func() { patienceForJobs = usual })
	patienceForJobs = patience
}

// AnswerWith takes the place of Slurm's commands until the test ends.
func AnswerWith(t *testing.T, answer func(ctx context.Context, name string, args ...string) (string, error)) {
	t.Cleanup(func() { askSlurm = slurm.Ask })
	askSlurm = answer
}
