package sweep_test

import (
	"fmt"
	"testing/fstest"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

func ExampleLoadFS() {
	const text = `
set: {workload.jobs: 100}
vary:
  scheduler.name: [plain, grouping]
  scheduler.granularity: [5, 10]`
	files := fstest.MapFS{"s.yaml": {Data: []byte(text)}}
	s, err := sweep.LoadFS(files, "s.yaml", library{}, sweep.Options{Set: []string{"workload.jobs=20"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for run := range s.Runs() {
		v := run.Values
		fmt.Println(v.Get("workload.jobs"), v.Get("scheduler.name"), v.Get("scheduler.granularity"))
	}
	// Output:
	// 20 plain <nil>
	// 20 grouping 5
	// 20 grouping 10
}
