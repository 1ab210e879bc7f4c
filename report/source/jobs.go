package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

func jobColumns(metrics []param.Metric) []string {
	columns := []string{"run_id", "job_id"}
	for _, m := range metrics {
		columns = append(columns, m.From, cmp.Or(m.To, m.Name))
	}
	return columns
}

// reserveJobs makes room for runs with so many jobs.
func (c *collector) reserveJobs(counts []float64) {
	total, most := 0, 0
	for _, jobs := range counts {
		if jobs > 0 {
			total = min(total+int(jobs), maxRows)
			most = min(max(most, int(jobs)), maxRows)
		}
	}
	c.listed = map[int32]int32{}
	c.Run = make([]int32, 0, total)
	c.labels.Codes = make([]int32, 0, total)
	c.labels.Values = make([]string, 0, most)
	for _, metric := range c.metrics {
		c.numbers[metric] = make([]float64, 0, total)
	}
}

func (c *collector) addJobs(t *frame.Table) error {
	ids, jobs := t.Column("run_id"), t.Column("job_id")
	sources := make([]int, 0, t.Rows)
	for i := range t.Rows {
		for _, run := range c.runs[ids.Text(i)] {
			c.add(run, c.jobLabel(run, jobs.Label(i)))
			sources = append(sources, i)
		}
	}
	for _, m := range c.jobMetrics {
		starts := t.Column(m.From)
		ends := t.Column(cmp.Or(m.To, m.Name))
		added := c.numbers[m.Name][len(c.Run)-len(sources):]
		for at, i := range sources {
			added[at] = ends.Float(i)
			if m.From != "" {
				added[at] -= starts.Float(i)
			}
		}
	}
	return c.checkSize()
}

// jobLabel returns the code of a job's name. Runs tend to list the same jobs in
// the same order, which saves looking a million names up.
func (c *collector) jobLabel(run int32, name string) int32 {
	at := c.listed[run]
	c.listed[run]++
	if len(c.listed) == 1 {
		c.labels.Values = append(c.labels.Values, name)
	} else if int(at) >= len(c.labels.Values) || c.labels.Values[at] != name {
		return c.labels.Intern(name)
	}
	return at
}

// numberDuplicates tells apart the jobs to which a log gives one id, as "7" and "7 #2". It reports
// whether there are any.
func numberDuplicates(names []string) (found bool) {
	rising := slices.IsSortedFunc(names, func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b), -1) // equal neighbours are out of order
	})
	if rising { // as a log's numbers nearly always are, which saves hashing them
		return false
	}
	seen := make(map[string]int32, len(names))
	for i, name := range names {
		seen[name]++
		if seen[name] > 1 {
			names[i] = fmt.Sprint(name, " #", seen[name])
			found = true
		}
	}
	return found
}
