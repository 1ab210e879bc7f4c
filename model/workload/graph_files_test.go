package workload_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func TestETCFileLayouts(t *testing.T) {
	const times = "1.5\n2.25\n30.5\n4.5\n5.5\n6.5\n"
	want := &model.ETC{Machines: 2, Seconds: []float64{1.5, 2.25, 30.5, 4.5, 5.5, 6.5}}
	two := settings{"machines": 2}
	for name, s := range map[string]settings{
		"header of three":       saved("m", "3 2 0\n"+times),
		"header of two":         saved("m", "3 2\n"+times),
		"header and size":       saved("m", "3 2\n"+times).with(two),
		"no header":             saved("m", times).with(two),
		"priorities":            saved("m", "3 2\n1\n9\n4\n"+times),
		"priorities, no header": saved("m", "1\n9\n4\n"+times).with(two),
		"rows":                  saved("m", "1.5 2.25\n30.5\t4.5\n5.5 6.5\n"),
		"rows with a header":    saved("m", "3 2\n1.5 2.25\n30.5 4.5\n5.5 6.5\n"),
		"rows with commas":      saved("m", "1.5,2.25\n30.5,4.5\n5.5,6.5\n"),
	} {
		w := s.jobs(t)
		same(t, name, []any{w.ETC, w.Length}, []any{want, []float64{1.875, 17.5, 6}})
	}
	same(t, "whole rows", saved("m", "3 2\n1 2\n").with(two).jobs(t).ETC.Seconds, []float64{3, 2, 1, 2})

	saved("m", times).refused(t, "set workload.machines")
	saved("m", times+"7.5\n").with(two).refused(t, "7 numbers do not make 3 tasks on 2 machines")
	saved("m", times).with(settings{"machines": 2, "tasks": 4}).refused(t, "do not make 4 tasks")
	saved("m", "4 2\n"+times).refused(t, "m:7: the header states 4 tasks on 2 machines")
	saved("m", "3 2\n"+times).with(settings{"machines": 3}).refused(t, "unlike workload.tasks or workload.machines")
	saved("m", "1\n2\n3\n4.5\n5\n6\n").with(two).refused(t, "set workload.tasks")
	saved("m", "1 2\n1.5\n-2.5\n").refused(t, `m:3: "-2.5" is not a run time`)
	saved("m", "1.5 2 3 4\n5 6 7 8\n").with(two).refused(t, "not every line has 2 run times")
	saved("m", "99999999 99999999\n1.5\n").refused(t, "truncated")
}

func TestBraunAndNesmachnowFiles(t *testing.T) {
	files := map[string]int{"braun/u_c_hihi.0": 16, "braun/u_i_lolo.0": 16, "nesmachnow/1024x32.A.u_c_hihi": 32}
	for name, machines := range files {
		want := &model.ETC{Machines: machines}
		_, body, _ := strings.Cut(sharedText(t, name), "\n")
		for field := range strings.FieldsSeq(body) {
			seconds, _ := strconv.ParseFloat(field, 64)
			want.Seconds = append(want.Seconds, seconds)
		}
		same(t, name, sharedFile(t, name).jobs(t).ETC, want)
		// With priorities, the count of numbers is a multiple of the machines too.
		bare := strings.Repeat("3\r\n", len(want.Seconds)/machines) + strings.ReplaceAll(body, "\n", "\r\n")
		same(t, name+" with priorities", saved("m.0", bare).with(settings{"machines": machines}).jobs(t).ETC, want)
	}
}

func TestTaskGraphFile(t *testing.T) {
	w := saved("g.json", dagSample).jobs(t)
	same(t, "graph", []any{jobIDs(w), w.ETC.Seconds, w.Graph.InSeconds, w.Graph.Parents(1)},
		[]any{"1 2", []float64{1, 3, 4, 6}, true, []model.Edge{{Parent: 0, Child: 1, Data: 7}}})
	for old, fault := range map[string][2]string{
		"[4, 6]":    {"[4]", "g.json:5: /tasks/1: task 2 has 1 costs for 2 processors"},
		"[1, 3]":    {"[1, -3]", "g.json:4: /tasks/0: cost is -3"},
		`"from": 1`: {`"from": 9`, `g.json:8: /edges/0: task 2 waits for "9"`},
		`"to": 2`:   {`"to": 1`, "g.json:4: /tasks/0: jobs wait for each other in a cycle: 1 -> 1"},
		`"id": 2`:   {`"id": 1`, `two jobs have the id "1"`},
		`"edges"`:   {`"egdes"`, "did you mean edges?"},
	} {
		saved("g.json", strings.Replace(dagSample, old, fault[0], 1)).refused(t, fault[1])
	}
	w = sharedFile(t, "dag/topcuoglu.json").jobs(t)
	same(t, "the HEFT paper's last task", []any{w.ETC.Row(9), len(w.Graph.Parents(9))}, []any{[]float64{21, 7, 16}, 3})
}

func TestWorkflowFile(t *testing.T) {
	w := saved("w.json", workflowSample).jobs(t)
	same(t, "tasks", []any{jobIDs(w), w.Length, w.Cores, w.InSeconds},
		[]any{"a b c", []float64{1.5, 0, 3}, []int32{2, 1, 1}, true})
	edges := []model.Edge{{Parent: 0, Child: 1, Data: 210}, {Parent: 0, Child: 2, Data: 200}}
	same(t, "edges", w.Graph.Children(0), edges)
	for old, fault := range map[string][2]string{
		`"parents": ["a"]`: {`"parents": ["z"]`,
			`w.json:5: /workflow/specification/tasks/1: task b waits for "z"`},
		`"children": []`: {`"children": ["a"]`, "cycle: a -> b -> a"},
		`"id": "c", "run`: {`"id": "d", "run`,
			"w.json:6: /workflow/specification/tasks/2: task c has no run time"},
		`"inputFiles": ["y"]`: {`"inputFile": ["y"]`, "did you mean inputFiles?"},
		`{"id": "x"`:          {`{"id": "z"`, `task a writes "x"`},
		`"runtimeInSeconds": 3`: {`"runtimeInSeconds": -3`,
			"w.json:11: /workflow/execution/tasks/0: runtimeInSeconds is -3"},
		`"1.5"`: {`"1.2"`, "from schema version 1.4 on"},
	} {
		saved("w.json", strings.Replace(workflowSample, old, fault[0], 1)).refused(t, fault[1])
	}
}

// The figures are those of the workflows' SOURCE.md.
func TestWfCommonsInstances(t *testing.T) {
	for name, want := range map[string][5]float64{
		"epigenomics-chameleon-hep-1seq-100k-001.json": {41, 48, 539.307, 104.822, 353323676},
		"montage-chameleon-2mass-005d-001.json":        {58, 114, 221.726, 21.385, 549181584},
		"sarek-dirt02-001.json":                        {26, 50, 393.226, 309.657, 155179843},
		"srasearch-chameleon-10a-001.json":             {22, 30, 6996.779, 1005.858, 10763460131},
		"srasearch-chameleon-10a-001.v1.4.json":        {22, 30, 6996.779, 1005.858, 10763460131},
	} {
		w := sharedFile(t, "wfcommons/"+name).jobs(t)
		var edges, longest, bytes float64
		ends := make([]float64, w.Jobs())
		for _, job := range w.Graph.Order() {
			for _, e := range w.Graph.Parents(int(job)) {
				edges = edges + 1
				bytes = bytes + e.Data
				ends[job] = max(ends[job], ends[e.Parent])
			}
			ends[job] += w.Length[job]
			longest = max(longest, ends[job])
		}
		for i, got := range []float64{float64(w.Jobs()), edges, total(w.Length), longest, bytes} {
			within(t, name, got, want[i], 1e-6)
		}
	}
	same(t, "schemas 1.4 and 1.5",
		withoutLines(sharedFile(t, "wfcommons/srasearch-chameleon-10a-001.v1.4.json").jobs(t)),
		withoutLines(sharedFile(t, "wfcommons/srasearch-chameleon-10a-001.json").jobs(t)))
}

// workflow makes schema 1.4 from tasks written as "name parents reads writes",
// with a letter for each task or file and - for none. A file has 10 bytes.
func workflow(tasks ...string) settings {
	var list []string
	for _, task := range tasks {
		fields := strings.Split(strings.ReplaceAll(task, "-", ""), " ")
		var parents, files []string
		for _, parent := range fields[1] {
			parents = append(parents, fmt.Sprintf(`"%c"`, parent))
		}
		for i, link := range []string{"input", "output"} {
			for _, file := range fields[2+i] {
				files = append(files, fmt.Sprintf(`{"name": "%c", "link": %q, "sizeInBytes": 10}`, file, link))
			}
		}
		list = append(list, fmt.Sprintf(`{"name": %q, "runtimeInSeconds": 1, "parents": [%s], "files": [%s]}`,
			fields[0], strings.Join(parents, ","), strings.Join(files, ",")))
	}
	return saved("w.json", `{"schemaVersion": "1.4", "workflow": {"tasks": [`+strings.Join(list, ",\n")+`]}}`)
}

func TestAFileGoesFromItsWriterToEachReader(t *testing.T) {
	for want, file := range map[string]settings{
		"a>b:10 a>c:20 b>c:0":      workflow("a - - xyz", "b a x -", "c b yz -"),
		"b>a:10":                   workflow("a - x -", "b - - x"),
		"a>b:0 b>c:0 b>d:10 c>d:0": workflow("a - - x", "b a - x", "c b - -", "d c x -"),
		"a>b:0":                    workflow("a - x -", "b a - x"),
		"":                         workflow("a - x x", "b - x x"),
		"a>b:0 a>d:10 b>d:0 d>e:0": workflow("a - - x", "b a - -", "c - - x", "d b x -", "e d - x"),
	} {
		w, edges := file.jobs(t), []string{}
		for job := range w.Jobs() {
			for _, e := range w.Graph.Parents(job) {
				edges = append(edges, fmt.Sprintf("%s>%s:%v", w.ID(int(e.Parent)), w.ID(job), e.Data))
			}
		}
		same(t, "edges", strings.Join(edges, " "), want)
	}
	workflow("a - - x", "b - - x", "c - x -").
		refused(t, `w.json:3: /workflow/tasks/2: task c reads "x", which several tasks write`)
	workflow("a - y x", "b - x y").refused(t, "cycle")
}

func TestAFileIsItsPathAndName(t *testing.T) {
	w := saved("w.json", `{"workflow": {"tasks": [
		{"name": "a", "runtimeInSeconds": 1, "memoryInBytes": 5, "files": [
			{"name": "o", "path": "/x/", "link": "output", "sizeInBytes": 1},
			{"name": "o", "path": "/y", "link": "output", "sizeInBytes": 10},
			{"name": "o", "path": "/z", "link": "output", "sizeInBytes": 100}]},
		{"name": "b", "runtimeInSeconds": 1, "parents": ["a"], "files": [
			{"name": "o", "path": "/x", "link": "input", "sizeInBytes": 1},
			{"name": "/y/o", "link": "input", "sizeInBytes": 10}]}]}}`).jobs(t)
	same(t, "edge and notices", []any{w.Graph.Parents(1), w.Notices},
		[]any{[]model.Edge{{Parent: 0, Child: 1, Data: 11}}, []string{"w.json: key memoryInBytes is not used"}})
}

func TestListsOfALaterSchemaAreNamedIfTheyAreUnused(t *testing.T) {
	w := saved("w.json", `{"workflow": {"tasks": [{"name": "a", "runtimeInSeconds": 1}],
		"specification": {"files": [{"id": "f", "sizeInBytes": 1}], "edges": []},
		"execution": {"tasks": [{"id": "a", "runtimeInSeconds": 2}]}}}`).jobs(t)
	same(t, "notices", w.Notices, []string{"w.json: keys edges, execution.tasks and specification.files are not used"})
}

func TestWorkflowsThatContradictThemselves(t *testing.T) {
	saved("w.json", strings.Replace(workflowSample, `{"id": "in", `, `{"id": "x", `, 1)).
		refused(t, "listed with two sizes")
	saved("w.json", strings.Replace(workflowSample, `{"id": "c", "run`, `{"id": "a", "run`, 1)).
		refused(t, "task a is listed twice")
	same(t, "schema 1.10", saved("w.json", strings.Replace(workflowSample, `"1.5"`, `"1.10"`, 1)).jobs(t).Jobs(), 3)
}

func TestWhatMatricesAndGraphsLeaveUnused(t *testing.T) {
	same(t, "priorities", saved("m", "2 2\n1\n9\n1.5\n2\n3\n4\n").jobs(t).Notices,
		[]string{"m: the tasks' priorities are not used"})
	same(t, "a header alone", saved("m", "2 2\n1.5\n2\n3\n4\n").jobs(t).Notices, []string(nil))
	saved("m.etc", ",fast,slow\n0,1.5,2\n1,1.5,2\n2,1.5,2\n3,1.5,2\n").
		refused(t, "the first column seems to number the tasks")
	same(t, "keys", saved("g.json", strings.Replace(dagSample, `"id": 2,`, `"id": 2, "cores": 4,`, 1)).jobs(t).Notices,
		[]string{"g.json: key cores is not used"})
	saved("g.json", strings.Replace(dagSample, `"edges"`, `"links"`, 1)).refused(t, `unknown key "links"`)
}
