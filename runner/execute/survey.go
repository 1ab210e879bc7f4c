package execute

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// survey is what one pass over a sweep's rows finds.
type survey struct {
	// runs are the distinct runs in grid order, and rows says where each first appears.
	runs []results.Wanted
	rows []int32
	// applies marks the catalog's metrics that some run can have.
	applies []bool
}

func takeSurvey(ctx context.Context, s *sweep.Sweep, catalog *param.Catalog, workers int) (*survey, error) {
	const rowsPerTask = 1 << 14
	all := make([]results.Wanted, s.Size)
	met := make([]conditionsMet, (s.Size+rowsPerTask-1)/rowsPerTask)
	var group errgroup.Group
	group.SetLimit(workers)
	for task := range met {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			met[task] = newConditionsMet(catalog)
			for run := range s.Range(task*rowsPerTask, min((task+1)*rowsPerTask, s.Size)) {
				all[run.Index] = results.Wanted{ID: run.ID, Record: run.Study.Record}
				met[task].note(run.Values)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found := &survey{applies: make([]bool, len(catalog.Metrics))}
	for i, metric := range catalog.Metrics {
		found.applies[i] = slices.ContainsFunc(met, func(c conditionsMet) bool { return c.meets(metric.When) })
	}
	found.keepDistinct(all)
	return found, nil
}

// keepDistinct takes over all, and merges the rows that have one ID.
func (s *survey) keepDistinct(all []results.Wanted) {
	s.runs, s.rows = all[:0], make([]int32, 0, len(all))
	positions := make(map[sweep.ID]int32, len(all))
	for row, run := range all {
		position, seen := positions[run.ID]
		if !seen {
			positions[run.ID] = int32(len(s.runs))
			s.runs, s.rows = append(s.runs, run), append(s.rows, int32(row))
			continue
		}
		record := &s.runs[position].Record
		record.Jobs = record.Jobs || run.Record.Jobs
		record.Details = record.Details || run.Record.Details
		record.SchedulerTime = record.SchedulerTime || run.Record.SchedulerTime
	}
}

// conditionsMet gathers the values taken by the parameters that metrics depend on.
type conditionsMet []takenValues

type takenValues struct {
	key    string
	values []string
}

func newConditionsMet(catalog *param.Catalog) (c conditionsMet) {
	for _, metric := range catalog.Metrics {
		if metric.When != nil && c.find(metric.When.Key) < 0 {
			c = append(c, takenValues{key: metric.When.Key})
		}
	}
	return c
}

func (c conditionsMet) find(key string) int {
	return slices.IndexFunc(c, func(t takenValues) bool { return t.key == key })
}

func (c conditionsMet) note(v param.Values) {
	for i := range c {
		if value := v.String(c[i].key); !slices.Contains(c[i].values, value) {
			c[i].values = append(c[i].values, value)
		}
	}
}

func (c conditionsMet) meets(when *param.Condition) bool {
	return when == nil || slices.ContainsFunc(c[c.find(when.Key)].values, func(value string) bool { return slices.Contains(when.Values, value) })
}
