package execute

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/results/store"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Shard is one of Count equal shares of a sweep. Index may count from 0 or from
// 1, as batch systems differ: 0 and Count are the same shard. The zero value is
// the whole sweep.
type Shard struct {
	Index, Count int
	// Resume takes an earlier attempt at the shard as part of this execution, so
	// that its failed runs, and those that may not be reused, are not done again.
	// It is right only if Prepare has begun the execution.
	Resume bool
}

// ParseShard reads a shard written as I/N.
func ParseShard(text string) (Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(left))
	count, countErr := strconv.Atoi(strings.TrimSpace(right))
	if indexErr != nil || countErr != nil || count < 1 || index < 0 || index > count {
		return Shard{}, param.ErrorIn("--shard", "%q is not I/N with I from 1 to N, as in 2/8", text)
	}
	return Shard{Index: index, Count: count}, nil
}

// shardOf deals out runs like cards, starting each round one shard further on,
// so that no shard gets all of one slow scheduler's.
func shardOf(position, count int) int { return (position + position/count) % count }

func (s Shard) has(position int) bool {
	return s.Count == 0 || shardOf(position, s.Count) == s.Index%s.Count
}

// RunShard simulates and stores a shard's missing runs, and writes no table.
// Any number of shards may share a folder.
func RunShard(
	ctx context.Context, library *scenario.Library, s *sweep.Sweep, o Options, shard Shard,
) (_ Progress, err error) {
	e, err := begin(ctx, library, s, o, store.Shard)
	if err != nil {
		return Progress{}, err
	}
	defer e.end(&err)
	if err := e.store.BeginShard(shard.Index%max(shard.Count, 1), shard.Count, shard.Resume); err != nil {
		return Progress{}, err
	}
	return e.simulate(ctx, e.missing(shard))
}

// Missing lists the runs of a sweep that are not stored.
type Missing struct {
	positions []int32
	distinct  int
}

// Runs returns their number.
func (m *Missing) Runs() int { return len(m.positions) }

// Shards returns the indexes, from 0, of the shards among count that have any.
func (m *Missing) Shards(count int) []int {
	shards := make([]int, len(m.positions))
	for i, position := range m.positions {
		shards[i] = shardOf(int(position), count)
	}
	slices.Sort(shards)
	return slices.Compact(shards)
}

func (m *Missing) Error() string {
	return fmt.Sprintf("%d of %d runs have no result from this program and these inputs", len(m.positions), m.distinct)
}

// Prepare checks a sweep and claims its folder, for shards that will run
// elsewhere. It calls submit while it holds the folder's lock.
func Prepare(
	ctx context.Context, library *scenario.Library, s *sweep.Sweep, o Options, submit func(*Missing) error,
) (err error) {
	e, err := begin(ctx, library, s, o, store.Resume)
	if err != nil {
		return err
	}
	defer e.end(&err)
	return submit(&Missing{e.missing(Shard{}), len(e.runs)})
}

// Merge writes the tables from what shards have stored, and simulates nothing.
// Its error is a *Missing if they have not stored every run.
func Merge(ctx context.Context, library *scenario.Library, s *sweep.Sweep, o Options) (_ Summary, err error) {
	e, err := begin(ctx, library, s, o, store.Merge)
	if err != nil {
		return Summary{}, err
	}
	defer e.end(&err)
	if missing := e.missing(Shard{}); len(missing) > 0 {
		return Summary{}, &Missing{missing, len(e.runs)}
	}
	return e.publish(ctx, 0)
}
