package collect

import (
	"os/user"
	"testing"
	"time"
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
