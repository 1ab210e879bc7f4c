package cluster_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/cluster"
)

type inOrder struct{}

func (inOrder) Schedule(c model.Cluster) {
	for c.Head() != model.NoAttempt && c.Fits(c.Head()) {
		c.Start(c.Head())
	}
}

type job struct {
	cores       int32
	work, limit float64
}

// run adds the jobs at time 0, cancels the first at time 2 if asked, and describes how each stops.
func run(sharing model.Sharing, cores int, cancel bool, jobs ...job) string {
	platform := &model.Platform{Resources: []model.Resource{{Cores: cores}}}
	common := &cluster.Common{View: &model.View{Platform: platform}, RecordsCores: true}
	common.Attempts.Reset()
	c := cluster.New(sharing, false)
	c.Reset(&cluster.Config{Common: common, Resource: &platform.Resources[0], Speed: 1, Policy: inOrder{}})
	for number, j := range jobs {
		id, a := common.Attempts.Add(number, 0)
		a.Demand.Cores, a.Work = j.cores, j.work
		if j.limit > 0 {
			a.Limit = j.limit
		}
		c.Add(0, id)
	}
	now := c.Pass(0)
	if cancel {
		c.Cancel(2, 0)
		now = c.Pass(2)
	}
	for ; len(common.Attempts.Stopped) < len(jobs) && !math.IsInf(now, 1); now = c.Pass(now) {
		c.Wake(now)
	}
	var stops []string
	for _, id := range common.Attempts.Stopped {
		a := common.Attempts.At(id)
		stops = append(stops, fmt.Sprintf("%d %s %v-%v on %v", id, a.Reason, a.Start, a.End, common.Allocation(id)))
	}
	return strings.Join(stops, "; ")
}

func TestHandWorkedClusters(t *testing.T) {
	for want, got := range map[string]string{
		"0 completed 0-1 on [{0 1}]; 2 completed 0-1 on [{2 3}]; 3 killed 1-4 on [{0 1} {2 4}]; " +
			"1 completed 0-9 on [{1 2}]; 4 completed 9-10 on [{0 4}]": run(model.SpaceSharing, 4, false,
			job{1, 1, 0}, job{1, 9, 0}, job{1, 1, 0}, job{3, 5, 3}, job{4, 1, 0}),
		"0 cancelled 0-2 on [{0 1}]; 1 completed 2-7 on [{0 1}]": run(model.SpaceSharing, 1, true,
			job{1, 9, 0}, job{1, 5, 0}),
		"1 killed 0-4 on [{0 2}]; 0 completed 0-8 on [{0 2}]": run(model.TimeSharing, 2, false,
			job{2, 6, 0}, job{2, 3, 4}),
		"0 cancelled 0-2 on [{0 1}]; 1 completed 0-6 on [{0 1}]": run(model.GridSimTimeSharing, 1, true,
			job{1, 9, 0}, job{1, 5, 0}),
		"0 cancelled 0-2 on [{0 1}]; 1 completed 2-8 on [{0 1}]": run(model.GridSimSpaceSharing, 1, true,
			job{1, 9, 0}, job{1, 5, 0}),
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
