package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// wfReader takes a WfCommons workflow's items as they are decoded, and keeps none.
type wfReader struct {
	// whole has the tasks of schema 1.4, and specified those of later ones.
	whole, specified workflow
	// runs and sizes are by the numbers of specified's names.
	runs     []wfEntry[taskNeeds]
	sizes    []wfEntry[float64]
	unused   input.Others
	measured struct{ memory, machines, priority input.Skipped }
}

// wfEntry is what a list says of one name.
type wfEntry[T any] struct {
	value               T
	isListed, isInDoubt bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (r *wfReader) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	r.unused = input.Others{}
	layout := wfLayout{Tasks: r.takeWholeTask, Others: r.unused}
	layout.Specification.Tasks, layout.Specification.Files = r.takeSpecifiedTask, r.takeFile
	layout.Execution.Tasks = r.takeRun
	layout.Specification.Others, layout.Execution.Others = r.unused, r.unused
	return json.UnmarshalDecode(d, &layout)
}

func (r *wfReader) takeWholeTask(t *wfTask) error {
	if err := t.wfRun.Check(); err != nil {
		return err
	}
	r.takeTask(&r.whole, t, t.Name, t.ID, t.needs())
	for _, f := range t.Files {
		switch {
		case strings.EqualFold(f.Link, "input"):
			t.InputFiles = append(t.InputFiles, f.key())
		case strings.EqualFold(f.Link, "output"):
			r.whole.addWrite(f.key(), *f.Size)
		default:
			return fmt.Errorf("the link of the file %s is neither input nor output", input.Quote(f.key()))
		}
	}
	r.whole.addReads(t.InputFiles)
	r.noteUnused("outputFiles", len(t.OutputFiles) > 0)
	return nil
}

// takeSpecifiedTask leaves the task's needs and its files' sizes to joinLists.
func (r *wfReader) takeSpecifiedTask(t *wfTask) error {
	r.takeTask(&r.specified, t, cmp.Or(t.ID, t.Name), "", taskNeeds{})
	r.specified.addReads(t.InputFiles)
	for _, file := range t.OutputFiles {
		r.specified.addWrite(file, 0)
	}
	r.noteUnused("specification.tasks.runtimeInSeconds", t.Runtime != nil)
	r.noteUnused("specification.tasks.coreCount", t.CoreCount+t.Cores > 0)
	r.noteUnused("specification.tasks.files", len(t.Files) > 0)
	return nil
}

func (r *wfReader) takeTask(into *workflow, t *wfTask, name, alias input.ID, needs taskNeeds) {
	into.addTask(name, alias, needs)
	into.addDependencies(t.Parents, false)
	into.addDependencies(t.Children, true)
	maps.Copy(r.unused, t.Others)
}

func (r *wfReader) noteUnused(key string, isGiven bool) {
	if isGiven {
		r.unused[key] = true
	}
}

func (r *wfReader) takeFile(f *wfFile) error {
	size := buffer.Entry(&r.sizes, int(r.specified.fileNames.number(cmp.Or(f.ID, f.Name))))
	size.isInDoubt = size.isInDoubt || size.isListed && size.value != *f.Size
	size.value, size.isListed = *f.Size, true
	return nil
}

func (r *wfReader) takeRun(e *wfExecuted) error {
	run := buffer.Entry(&r.runs, int(r.specified.taskNames.number(e.ID)))
	run.value, run.isListed, run.isInDoubt = e.needs(), true, run.isListed
	maps.Copy(r.unused, e.Others)
	m := &r.measured
	m.memory, m.machines, m.priority = m.memory || e.Memory, m.machines || e.Machines, m.priority || e.Priority
	return nil
}

// measuredKeys hold what was observed of a recorded run, and not what a task needs.
const measuredKeys = "avgCPU readBytes writtenBytes bytesRead bytesWritten energy energyInKWh avgPower avgPowerInW"

func readWorkflow(text *input.Text, d *document) (*model.Workload, error) {
	r := d.Workflow
	f, list := &r.specified, "/workflow/specification/tasks"
	hasNoSizes := len(r.sizes) == 0 && len(f.writes) > 0
	if len(f.tasks) == 0 {
		f, list = &r.whole, "/workflow/tasks"
		preferIDs(f)
	} else if task, err := r.joinLists(); err != nil {
		return nil, itemError(text, list, int(task), err)
	}
	r.noteUnused("workflow.tasks", f != &r.whole && len(r.whole.tasks) > 0)
	r.noteUnused("execution.tasks", f == &r.whole && len(r.runs) > 0)
	r.noteUnused("specification.files", f == &r.whole && len(r.sizes) > 0)
	r.runs, r.sizes = nil, nil
	w, remark, job, err := f.workload()
	if err != nil {
		return nil, itemError(text, list, job, err)
	}
	r.noteUnused("memoryInBytes", bool(r.measured.memory))
	r.noteUnused("machines", bool(r.measured.machines))
	r.noteUnused("priority", bool(r.measured.priority))
	maps.Copy(d.Others, r.unused)
	remarks := []string{d.Others.Remark(descriptiveKeys + " " + measuredKeys), remark}
	if hasNoSizes {
		remarks = append(remarks, "no file has a size, so none is transferred")
	}
	w.Notices = input.Notice(text.Name, remarks...)
	return w, nil
}

// preferIDs has the tasks of schema 1.4 known by their ids, if a name repeats or is missing.
func preferIDs(f *workflow) {
	isTaken := make([]bool, len(f.taskNames.names))
	isUnfit := func(t task) bool {
		wasTaken := isTaken[t.name]
		isTaken[t.name] = true
		return wasTaken || f.taskNames.names[t.name] == ""
	}
	if slices.ContainsFunc(f.tasks, isUnfit) {
		for i := range f.tasks {
			f.tasks[i].name = f.tasks[i].alias
		}
	}
}

// joinLists gives each specified task its run, and each file that it writes its size.
func (r *wfReader) joinLists() (task int32, err error) {
	f := &r.specified
	hasSizes := len(r.sizes) > 0
	for task := range int32(len(f.tasks)) {
		run := buffer.Entry(&r.runs, int(f.tasks[task].name))
		if !run.isListed {
			return task, fmt.Errorf("task %s has no run time under workflow.execution.tasks", f.nameOf(task))
		}
		if run.isInDoubt {
			return task, fmt.Errorf("task %s is listed twice under workflow.execution.tasks", f.nameOf(task))
		}
		f.tasks[task].needs = run.value
	}
	for i := 0; hasSizes && i < len(f.writes); i++ {
		write := &f.writes[i]
		size := buffer.Entry(&r.sizes, int(write.file))
		if write.size = size.value; size.isListed && !size.isInDoubt {
			continue
		}
		fault := "not under workflow.specification.files"
		if size.isInDoubt {
			fault = "listed with two sizes"
		}
		name := input.Quote(f.fileNames.names[write.file])
		return write.task, fmt.Errorf("task %s writes %s, which is %s", f.nameOf(write.task), name, fault)
	}
	return 0, nil
}
