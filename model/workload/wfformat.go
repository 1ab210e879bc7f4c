package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
)

// wfWorkflow is a WfCommons workflow. Schema 1.4 has only Tasks; 1.5 splits
// them into a specification and an execution.
type wfWorkflow struct {
	Tasks         input.Items[wfTask] `json:"tasks"`
	Specification struct {
		Tasks input.Items[wfTask] `json:"tasks"`
		Files input.Items[wfFile] `json:"files"`
	} `json:"specification"`
	Execution struct {
		Tasks input.Items[wfRun] `json:"tasks"`
	} `json:"execution"`
}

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
	return cmp.Or(checkID("id", cmp.Or(t.ID, t.Name)), t.Others.RefuseNear("parents", "children", "inputFiles", "outputFiles", "files"))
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

type wfFile struct {
	ID   input.ID `json:"id"`
	Name input.ID `json:"name"`
	Link string   `json:"link"`
	Size *float64 `json:"sizeInBytes"`
}

func (f wfFile) Check() error {
	if f.Size == nil {
		return fmt.Errorf("sizeInBytes is missing; %s", oldestSchema)
	}
	return cmp.Or(checkID("id", cmp.Or(f.ID, f.Name)), checkAmount("sizeInBytes", f.Size))
}

const oldestSchema = "WfFormat is read from schema version 1.4 on"

func readWorkflow(text *input.Text, d *document) (*model.Workload, error) {
	if d.Version != "" && d.Version < "1.4" {
		return nil, text.ErrorAt("/schemaVersion", "this is version %s, but %s", d.Version, oldestSchema)
	}
	tasks, list, prepare := d.Workflow.Tasks, "/workflow/tasks", d.Workflow.nameTasks
	if tasks == nil {
		tasks, list, prepare = d.Workflow.Specification.Tasks, "/workflow/specification/tasks", d.Workflow.joinTasks
	}
	w, cores := &model.Workload{InSeconds: true}, column[int32]{usual: 1}
	job, err := prepare()
	if err == nil {
		for job, t := range tasks {
			w.Name, w.Length = append(w.Name, string(t.Name)), append(w.Length, *t.Runtime)
			cores.add(job, int32(math.Ceil(max(t.CoreCount, t.Cores, 1))))
		}
		w.Cores = cores.values
		job, err = linkWorkflow(w, tasks)
	}
	if err != nil {
		return nil, text.ErrorAt(item(list, job), "%v", err)
	}
	return w, nil
}

// nameTasks checks the tasks of schema 1.4. They are known by name, unless names repeat.
func (wf *wfWorkflow) nameTasks() (task int, err error) {
	names := map[input.ID]bool{"": true}
	for i := range wf.Tasks {
		t := &wf.Tasks[i]
		if err := t.wfRun.Check(); err != nil {
			return i, err
		}
		names[t.Name] = true
		for _, f := range t.Files {
			if strings.EqualFold(f.Link, "input") {
				t.InputFiles = append(t.InputFiles, cmp.Or(f.Name, f.ID))
			}
		}
		t.Files = slices.DeleteFunc(t.Files, func(f wfFile) bool { return !strings.EqualFold(f.Link, "output") })
	}
	for i := 0; len(names) <= len(wf.Tasks) && i < len(wf.Tasks); i++ {
		wf.Tasks[i].Name = cmp.Or(wf.Tasks[i].ID, wf.Tasks[i].Name)
	}
	return 0, nil
}

// joinTasks gives each task of schema 1.5 its run and the files that it writes.
func (wf *wfWorkflow) joinTasks() (task int, err error) {
	runs, files := map[input.ID]wfRun{}, map[input.ID]wfFile{}
	for _, run := range wf.Execution.Tasks {
		runs[run.ID] = run
	}
	for _, f := range wf.Specification.Files {
		files[f.ID] = f
	}
	for i := range wf.Specification.Tasks {
		t := &wf.Specification.Tasks[i]
		t.Name, t.Files = cmp.Or(t.ID, t.Name), nil
		if t.wfRun = runs[t.Name]; t.Runtime == nil {
			return i, fmt.Errorf("task %s has no run time under workflow.execution.tasks", t.Name)
		}
		for _, id := range t.OutputFiles {
			f, ok := files[id]
			if !ok && len(files) > 0 {
				return i, fmt.Errorf("task %s writes %s, which is not under workflow.specification.files", t.Name, input.Quote(string(id)))
			} else if ok {
				t.Files = append(t.Files, f)
			}
		}
	}
	return 0, nil
}
