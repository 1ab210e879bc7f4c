package workload

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// document has the keys of all JSON formats, so one pass both reads a file and
// shows which it is.
type document struct {
	// Batsim
	Cores    float64                  `json:"nb_res"`
	Jobs     input.Items[batsimJob]   `json:"jobs"`
	Profiles map[string]batsimProfile `json:"profiles"`
	// WfFormat
	Version  input.ID  `json:"schemaVersion"`
	Workflow *wfReader `json:"workflow"`
	// Task graph
	Processors float64              `json:"processors"`
	Tasks      input.Items[dagTask] `json:"tasks"`
	Edges      input.Items[dagEdge] `json:"edges"`

	// Others also gathers the unused keys of the items.
	Others input.Others `json:",embed"`
}

// descriptiveKeys say where a file or task came from, and could not change a result.
const descriptiveKeys = "name label description comment source model author version date createdAt executedAt " +
	"command arguments category type wms runtimeSystem metrics makespanInSeconds"

func readJSON(text *input.Text, format string) (*model.Workload, error) {
	d := document{Others: input.Others{}}
	err := text.DecodeJSON(&d)
	if slices.Contains([]input.ID{"1", "1.0", "1.1", "1.2", "1.3"}, d.Version) {
		return nil, text.ErrorAt("/schemaVersion", "this is version %s, but %s", d.Version, oldestSchema)
	}
	if err != nil {
		return nil, err
	}
	if err := d.Others.RefuseNear("nb_res", "profiles", "workflow", "edges"); err != nil {
		return nil, param.ErrorAt(text.Path, 0, "%v", err)
	}
	allows := func(f string) bool { return format == f || format == anyJSON }
	switch {
	case d.Workflow != nil && allows(workflowFormat):
		return readWorkflow(text, &d)
	case d.Jobs != nil && allows(batsimFormat):
		return readBatsim(text, &d)
	case d.Tasks != nil && allows(dagFormat):
		return readTaskGraph(text, &d)
	}
	return nil, param.ErrorAt(text.Path, 0,
		"the file lacks the key of its format: jobs for batsim, workflow for wfformat, or tasks for dag")
}

// checkAmount fails if a required time or size is missing or out of range.
func checkAmount(key string, value *float64) error {
	switch {
	case value == nil:
		return errMissing(key)
	case *value < 0 || *value > model.MaxAmount:
		return fmt.Errorf("%s is %v, which is not from 0 to %v", key, *value, model.MaxAmount)
	}
	return nil
}

func checkID(key string, id input.ID) error {
	if id == "" {
		return errMissing(key)
	}
	return nil
}

func errMissing(key string) error { return fmt.Errorf("%s is missing", key) }

func errNoSuchTask(task input.ID, relation string, other input.ID) error {
	return fmt.Errorf("task %s %s %s, but no task has that id", task, relation, input.Quote(other))
}

// itemError returns a fault in an item of a list, such as /jobs.
func itemError(text *input.Text, list string, i int, fault error) error {
	return text.ErrorAt(fmt.Sprintf("%s/%d", list, i), "%v", fault)
}
