package workload

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// daxRepairs counts what a DAX leaves open or has wrong.
type daxRepairs struct {
	negativeRunTimes, negativeSizes, severalSizes, unsized, unlinked, addedEdges int
}

// workload joins the gathered elements into a workflow.
func (r *daxReader) workload() (*model.Workload, error) {
	needsOf, places := make([]taskNeeds, len(r.jobs)), make(map[input.ID]int, len(r.jobs))
	for i := range r.jobs {
		job := &r.jobs[i]
		needs := job.or(r.programs[job.program])
		if needs.runTime == nil {
			return nil, r.errorAt(job.line, "job %s has no run time; give it the attribute runtime, "+
				"or a profile with the namespace pegasus and the key runtime", input.Quote(job.id))
		}
		if *needs.runTime < 0 {
			r.repairs.negativeRunTimes++
		}
		needsOf[i] = taskNeeds{runTime: max(*needs.runTime, 0), cores: *cmp.Or(needs.cores, new(1.0))}
		places[job.id] = i
	}
	parents, listed := make([][]input.ID, len(r.jobs)), make(map[[2]int]bool, len(r.dependencies))
	for _, d := range r.dependencies {
		parent, knownParent := places[d.parent]
		child, knownChild := places[d.child]
		switch {
		case !knownParent:
			return nil, r.errorAt(d.line, "%v", errNoSuchTask(d.child, "waits for", d.parent))
		case !knownChild:
			return nil, r.errorAt(d.line, "%v", errNoSuchTask(d.parent, "precedes", d.child))
		}
		parents[child] = append(parents[child], d.parent)
		listed[[2]int{parent, child}] = true
	}
	var f workflow
	for i := range r.jobs {
		f.addTask(r.jobs[i].id, "", needsOf[i])
		f.addDependencies(parents[i], false)
		f.addReads(r.jobs[i].inputs)
		r.addOutputs(&f, &r.jobs[i])
	}
	w, remark, job, err := f.workload()
	if err != nil {
		return nil, r.errorAt(r.jobs[job].line, "%v", err)
	}
	w.Attributes = r.attributes()
	r.repairs.addedEdges = w.Graph.Edges() - len(listed)
	w.Notices = input.Notice(r.text.Name, append(r.repairs.remarks(), remark,
		notUsed("element", r.unusedElements), notUsed("attribute", r.unusedAttributes),
		notUsed("profile", r.unusedProfiles))...)
	return w, nil
}

// attributes keeps the name of the program that each job runs, under Pegasus's word for it.
func (r *daxReader) attributes() model.Attributes {
	programs := &model.Attribute{Name: "transformation"}
	names := columnar.NewLabelBuilder(&programs.Texts, len(r.jobs))
	for i := range r.jobs {
		names.Add(i, []byte(r.jobs[i].program.name), 0)
	}
	if programs.Texts.Names == nil {
		return nil
	}
	return model.Attributes{programs}
}

// addOutputs gives each file that a job writes the job's own size for it, or else the first in the workflow.
func (r *daxReader) addOutputs(to *workflow, job *daxJob) {
	slices.SortStableFunc(job.outputs, func(a, b wfFile) int { return cmp.Compare(a.ID, b.ID) })
	var files []wfFile
	for _, f := range job.outputs { // one may be listed both as stdout and with its size
		if last := len(files) - 1; last >= 0 && files[last].ID == f.ID {
			files[last].Size = cmp.Or(files[last].Size, f.Size)
		} else {
			files = append(files, f)
		}
	}
	for _, f := range files {
		size := 0.0
		if f.Size != nil {
			size = *f.Size
		} else if first := r.files[f.ID]; first != nil {
			size = first.size
		} else {
			r.repairs.unsized++
		}
		to.addWrite(f.ID, max(size, 0))
	}
}

func (r daxRepairs) remarks() (remarks []string) {
	for _, repair := range []struct {
		count        int
		one, several string
	}{
		{r.negativeRunTimes, "negative run time counts as 0", "negative run times count as 0"},
		{r.negativeSizes, "negative size counts as 0", "negative sizes count as 0"},
		{r.severalSizes, "file has several sizes, and its writer's is taken",
			"files have several sizes, and their writers' are taken"},
		{r.unsized, "output has no size, and counts as 0", "outputs have no size, and count as 0"},
		{r.unlinked, "use of a file has no link, and moves nothing", "uses of files have no link, and move nothing"},
		{r.addedEdges, "edge is added from a file's writer to its reader",
			"edges are added from files' writers to their readers"},
	} {
		if repair.count > 0 {
			remarks = append(remarks, english.Plural(repair.count, repair.one, repair.several))
		}
	}
	return remarks
}

func notUsed(noun string, names map[string]bool) string {
	return input.NotUsed(noun, slices.Sorted(maps.Keys(names)))
}
