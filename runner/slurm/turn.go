package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/model/param"
)

// errUnconfirmed follows a failure of sbatch after which the controller may still queue the array.
var errUnconfirmed = errors.New("the array may have been queued all the same")

// takeTurn queues as many of the waiting shards as Slurm's limits and the throttle allow, and says how many are left.
func (s *submission) takeTurn(ctx context.Context) error {
	if len(s.Waiting) == 0 {
		return nil
	}
	if err := s.queueWaiting(ctx); err != nil {
		return err
	}
	if waiting := len(s.Waiting); waiting > 0 && waiting != s.notifiedWaiting {
		s.notifiedWaiting = waiting
		const message = "%d of %d shards wait for room in the queue, and are submitted in turns while run or attach " +
			"follows the sweep; a lower --shards needs fewer turns"
		s.Notify(fmt.Sprintf(message, waiting, s.Shards))
	}
	return nil
}

// queueWaiting finds the room in the queue by bisection. It depends on the account, the QOS, the partition and other
// people's jobs, so no setting gives it.
func (s *submission) queueWaiting(ctx context.Context) error {
	before, _ := s.readQueue(ctx, s.clusters()) // if the controller is away, sbatch will say so
	s.makeLogFolders()
	// size is the limit on arrays of the clusters sizedFor, which narrow to one once sbatch has chosen.
	var size int
	var sizedFor []string
	// room is the most tasks that may yet be accepted.
	for room, hasMetLimit := len(s.Waiting), false; room > 0; {
		var err error
		if !slices.Equal(sizedFor, s.clusters()) {
			sizedFor = s.clusters()
			size, err = s.arraySize(ctx)
		}
		if err := cmp.Or(err, ctx.Err(), s.save()); err != nil {
			return err
		}
		tasks := room
		if hasMetLimit {
			tasks = (room + 1) / 2
		}
		a := firstArray(s.Waiting[:tasks], size)
		// Stopping sbatch could leave a job queued just after we have looked for it.
		id, listed, err := s.sbatch(context.WithoutCancel(ctx), a, before.jobs)
		switch {
		case err == nil:
			s.LastQueued, s.Listed = time.Now(), listed
			// A throttle holds for one array only, and two arrays must not go to different clusters.
			if err := s.noteQueued(ctx, a, id); err != nil || s.Request.Throttle > 0 || len(s.Candidates) > 0 {
				return err
			}
			room -= a.tasks
		case isOverSubmitLimit(err) && (a.tasks > 1 || s.canExpectRoom(before)):
			room, hasMetLimit = a.tasks-1, true
		case isOverSubmitLimit(err):
			const advice = "If your other jobs use up the limit, submit again when some have ended"
			return param.ErrorIn("--slurm", "%v\nEven one task is refused. %s", err, advice)
		case invalidArray.MatchString(err.Error()) && size > 1:
			highestIndex := s.Waiting[a.tasks-1] - a.offset
			size = max(1, (highestIndex+1)/2)
		case isUnconfirmed(err):
			s.LastQueued, s.Listed = time.Now(), false
			return errors.Join(err, errUnconfirmed, s.save())
		default:
			return param.ErrorIn("--slurm", "%v", err)
		}
	}
	return nil
}

// canExpectRoom tells a queue that is full for now from a limit that may never let a task in.
func (s *submission) canExpectRoom(q queue) bool {
	return !s.LastQueued.IsZero() || s.Behind && q.others > 0
}

// noteQueued records an array that sbatch has accepted.
func (s *submission) noteQueued(ctx context.Context, a array, id arrayID) error {
	s.Waiting = s.Waiting[a.tasks:]
	name := "a job array"
	if id.Number != "" {
		name = "job array " + id.Number
		s.Arrays = append(s.Arrays, id)
		s.Cluster = id.Cluster
		s.Candidates = nil
	}
	if s.Cluster != "" {
		name += " on cluster " + s.Cluster
	}
	err := s.save()
	if errors.Is(err, errCancelled) { // while sbatch ran, so the other process may have missed this array
		return errors.Join(err, s.stopJobs(context.WithoutCancel(ctx)))
	}
	s.Notify(fmt.Sprintf("submitted %s, tasks %s", name, a.indexes))
	return err
}
