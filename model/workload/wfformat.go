package workload

import (
	"cmp"
	"fmt"
	"path"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// wfLayout is a WfCommons workflow. Schema 1.4 has only Tasks; later ones split
// them into a specification and an execution.
type wfLayout struct {
	Tasks         input.Each[wfTask] `json:"tasks"`
	Specification struct {
		Tasks  input.Each[wfTask] `json:"tasks"`
		Files  input.Each[wfFile] `json:"files"`
		Others input.Others       `json:",embed"`
	} `json:"specification"`
	Execution struct {
		Tasks  input.Each[wfExecuted] `json:"tasks"`
		Others input.Others           `json:",embed"`
	} `json:"execution"`
	Others input.Others `json:",embed"`
}

type wfExecuted struct {
	wfRun
	// These describe the recorded run.
	Command      input.Skipped `json:"command"`
	ExecutedAt   input.Skipped `json:"executedAt"`
	CPUShare     input.Skipped `json:"avgCPU"`
	BytesRead    input.Skipped `json:"readBytes"`
	BytesWritten input.Skipped `json:"writtenBytes"`
	// These would matter if they were modelled.
	Memory   input.Skipped `json:"memoryInBytes"`
	Machines input.Skipped `json:"machines"`
	Priority input.Skipped `json:"priority"`
	Others   input.Others  `json:",embed"`
}

func (e wfExecuted) Check() error { return cmp.Or(e.Others.RefuseNear("coreCount"), e.wfRun.Check()) }

type wfTask struct {
	wfRun
	Name        input.ID            `json:"name"`
	Parents     []input.ID          `json:"parents"`
	Children    []input.ID          `json:"children"`
	InputFiles  []input.ID          `json:"inputFiles"`
	OutputFiles []input.ID          `json:"outputFiles"`
	Files       input.Items[wfFile] `json:"files"`
	Others      input.Others        `json:",embed"`
}

func (t wfTask) Check() error {
	if t.Parents == nil && t.Children == nil && t.Runtime == nil {
		return errMissing("parents")
	}
	misspelt := t.Others.RefuseNear("parents", "children", "inputFiles", "outputFiles", "files")
	return cmp.Or(checkID("id", cmp.Or(t.ID, t.Name)), misspelt)
}

type wfRun struct {
	ID        input.ID `json:"id"`
	Runtime   *float64 `json:"runtimeInSeconds"`
	CoreCount float64  `json:"coreCount"`
	Cores     float64  `json:"cores"`
}

func (r wfRun) Check() error {
	if cores := max(r.CoreCount, r.Cores); cores > model.MaxCores {
		return fmt.Errorf("%v cores are more than the limit of %d", cores, model.MaxCores)
	}
	return checkAmount("runtimeInSeconds", r.Runtime)
}

// needs is for a run that has a Runtime.
func (r wfRun) needs() taskNeeds {
	return taskNeeds{runTime: *r.Runtime, cores: max(r.CoreCount, r.Cores)}
}

type wfFile struct {
	ID   input.ID `json:"id"`
	Name input.ID `json:"name"`
	Path string   `json:"path"`
	Link string   `json:"link"`
	Size *float64 `json:"sizeInBytes"`
}

func (f wfFile) Check() error {
	if f.Size == nil {
		return fmt.Errorf("sizeInBytes is missing; %s", oldestSchema)
	}
	return cmp.Or(checkID("id", cmp.Or(f.ID, f.Name)), checkAmount("sizeInBytes", f.Size))
}

// key tells files apart. Schema 1.4 splits it into a path and a name.
func (f wfFile) key() input.ID {
	if f.Path == "" {
		return cmp.Or(f.Name, f.ID)
	}
	return input.ID(path.Join(f.Path, string(cmp.Or(f.Name, f.ID))))
}

// oldestSchema is where units enter the names. Before it, the schema has sizes in
// kilobytes but WfCommons' own tools take them for bytes.
const oldestSchema = "WfFormat is read from schema version 1.4 on; convert older files with " +
	"wfcommons-migrate-instance.py"
