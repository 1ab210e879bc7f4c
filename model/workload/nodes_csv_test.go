package workload_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

const mebibyte, gibibyte = 1 << 20, 1 << 30

func table(lines ...string) settings { return saved("j.csv", strings.Join(lines, "\n")+"\n").onNodes() }

func requests(w *model.Workload) (all []nodes.Request) {
	for job := range w.Jobs() {
		all = append(all, w.Request(job))
	}
	return all
}

func labels(w *model.Workload, column *model.Labels) string {
	texts := make([]string, w.Jobs())
	for job := range texts {
		texts[job] = column.Of(job)
	}
	return strings.Join(texts, ",")
}

func checkSoundOnNodes(t *testing.T, w *model.Workload) {
	for job := range w.Requests.Index {
		request := w.Request(job)
		if request.AllCores() != w.Width(job) || model.Optional(w.Held, job) < 0 {
			t.Fatalf("job %d has the width %d and the request %+v", job, w.Width(job), request)
		}
		for r := &request; r != nil; r = r.With {
			if r.Nodes < 0 || r.Cores < max(r.Nodes, 1) || r.GPUs < 0 || r.Memory < nodes.AllMemory ||
				r.MemoryPerCore < 0 || nodes.CheckFeatures(r.Features) != nil {
				t.Fatalf("job %d has the request %+v", job, r)
			}
		}
	}
	for _, rows := range []int{
		len(w.Requests.Index), len(w.Cores), len(w.Held), len(w.Throttle), len(w.Account.Index), len(w.Array.Index),
	} {
		if rows != 0 && rows != w.Jobs() {
			t.Fatalf("a column has %d rows for %d jobs", rows, w.Jobs())
		}
	}
	for i, job := range w.Withdrawn {
		if job.Submit < 0 || job.Until <= job.Submit || i > 0 && job.Submit < w.Withdrawn[i-1].Submit {
			t.Fatalf("withdrawn job %d is %+v", i, job)
		}
	}
}

func TestCSVRequests(t *testing.T) {
	for _, c := range []struct {
		header, row string
		want        nodes.Request
	}{
		{"nodes", "3", nodes.Request{Cores: 3, Nodes: 3}},
		{"nodes,cores", "3,", nodes.Request{Cores: 3, Nodes: 3}},
		{"nodes,cores", ",8", nodes.Request{Cores: 8}},
		{"NNodes,cpus", "2,8", nodes.Request{Cores: 8, Nodes: 2}},
		{"memory", "4G", nodes.Request{Cores: 1, Memory: 4 * gibibyte}},
		{"memory", "2800m", nodes.Request{Cores: 1, Memory: 2800 * mebibyte}},
		{"memory", "1.5 GiB", nodes.Request{Cores: 1, Memory: 1536 * mebibyte}},
		{"memory", "4GB", nodes.Request{Cores: 1, Memory: 4e9}},
		{"mem", "8e9", nodes.Request{Cores: 1, Memory: 8e9}},
		{"memory", "0", nodes.Request{Cores: 1}},
		{"memory", "NA", nodes.Request{Cores: 1}},
		{"memory", "All", nodes.Request{Cores: 1, Memory: nodes.AllMemory}},
		{"mem-per-cpu", "1G", nodes.Request{Cores: 1, MemoryPerCore: gibibyte}},
		{"gpus", "2.0", nodes.Request{Cores: 1, GPUs: 2}},
		{"gpus", "gpu:2", nodes.Request{Cores: 1, GPUs: 2}},
		{"gpus", "a100:0", nodes.Request{Cores: 1}},
		{"gpus,features", "a100:4,a|b", nodes.Request{Cores: 1, GPUs: 4, Features: "a|b&gpu:a100"}},
		{"exclusive,partition", `TRUE,"a,b"`, nodes.Request{Cores: 1, Exclusive: true, Partition: "a,b"}},
		{"exclusive", "0", nodes.Request{Cores: 1}},
	} {
		w := table("runtime,"+c.header, "5,"+c.row).jobs(t)
		same(t, c.header+" "+c.row, []any{w.Request(0), w.Width(0), len(w.Notices)},
			[]any{c.want, int(c.want.Cores), 0})
	}
}

func TestTypeOfGPUAppliesToEveryAlternative(t *testing.T) {
	condition := table("runtime,gpus,features", "5,a100:1,a|b").jobs(t).Request(0).Features
	for features, want := range map[string]bool{"a": false, "b": false, "gpu:a100": false, "a gpu:a100": true} {
		node := nodes.Node{Features: strings.Fields(features)}
		same(t, features, node.Meets(condition), want)
	}
}

func TestCSVRequestsThatAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"nodes,cores", "4,2", "j.csv:2: the job has fewer cores than nodes"},
		{"nodes", "1.5", `j.csv:2: nodes: "1.5" is not a whole number`},
		{"memory", "4X", `j.csv:2: memory: "4X" is not a size`},
		{"memory", "-4G", "is not a size"},
		{"memory", "4000", `j.csv:2: memory: "4000" is under a megabyte`},
		{"memory", "-4", "is negative"},
		{"memory", "1e20", "is too large"},
		{"memory,memory_per_core", "1G,1G", "both memory and memory_per_core"},
		{"gpus", "a100:x", `gpus: "a100:x" is not a count`},
		{"gpus", "a(b:1", "is not a count"},
		{"exclusive", "user", "is not true or false"},
		{"features", "(a|b", "a bracket is not closed"},
		{"num_gpus", "1", "did you mean gpus?"},
		{"mem_gb", "1", "did you mean memory?"},
		{"node_count", "1", "did you mean nodes?"},
	} {
		table("runtime,"+c[0], "5,"+c[1]).refused(t, c[2])
	}
}

func TestPoolLeavesTheColumnsOfNodesUnused(t *testing.T) {
	w := saved("j.csv", "runtime,nodes,memory,gpus,account\n5,3,lots,x,a\n").jobs(t)
	same(t, "jobs", []any{w.Cores, w.Requests, w.Account}, []any{[]int32{3}, model.Requests{}, model.Labels{}})
	same(t, "notices", w.Notices,
		[]string{"j.csv: columns memory, gpus and account" + areKept + "; column nodes is read as cores"})
}

func TestNodesAloneGiveEachJobItsCores(t *testing.T) {
	lines, want := []string{"runtime,nodes"}, []int32{}
	for i := range int32(2000) { // enough plain rows for a batch
		want = append(want, []int32{1, 1, 4, 1, 2}[i%5])
		lines = append(lines, fmt.Sprintf("5,%d", want[i]))
	}
	w := table(lines...).jobs(t)
	same(t, "cores and requests", []any{w.Cores, len(w.Requests.Distinct)}, []any{want, 3})
	checkSound(t, w)
}

func TestPartsBecomeOneJob(t *testing.T) {
	w := table("id,submit,runtime,limit,cores,gpus,in_bytes,part_of,after",
		"a,0,10,20,4,,1,x,", "b,1,5,,1,,0,,", "c,2,30,40,2,1,2,x,b", "d,3,5,,1,,0,,c a",
		"e,4,9,,4,,0,y,", "f,4,9,,2,1,0,y,",
	).jobs(t)
	same(t, "jobs", []any{jobIDs(w), w.Submit, w.Length, w.Limit, w.Cores, w.InBytes}, []any{
		"a b d e", []float64{2, 1, 3, 4}, []float64{30, 5, 5, 9}, []float64{40, 0, 0, 0}, []int32{6, 1, 1, 6},
		[]float64{3, 0, 0, 0},
	})
	same(t, "request", w.Request(0), nodes.Request{Cores: 4, With: &nodes.Request{Cores: 2, GPUs: 1}})
	same(t, "requests", w.Requests.Index, []int32{0, 1, 1, 0})
	same(t, "edges", slices.Concat(w.Graph.Parents(0), w.Graph.Parents(2)),
		[]model.Edge{{Parent: 1, Child: 0}, {Parent: 0, Child: 2}})

	table("id,runtime,part_of,after", "z,1,,", "a,1,x,", "b,1,x,a").refused(t, "j.csv:3: jobs wait for each other")
	table("mi,runtime,part_of", "1,,x", ",1,x").refused(t, "j.csv:2: some of the job's parts have mi")
	table("runtime,part_of", strings.Repeat("1,x\n", 129)).refused(t, "more parts than the limit of 128")
	table("runtime,cores,part_of", "1,6e7,x", "1,6e7,x").refused(t, "more cores than the limit")
}

func TestRequestsAndLabelsStayWithTheirJobs(t *testing.T) {
	lines := []string{"submit,runtime,G,account,qos,reservation"}
	for day := range 30 {
		lines = append(lines, fmt.Sprintf("%d,%d,%[2]d,a%[2]d,q%[2]d,r%[2]d", day*86400, day+1))
	}
	for _, edit := range []settings{{"from": 5 * 86400, "first": 3}, {"weeks": 9}} {
		w := table(lines...).with(edit).with(settings{"map.gpus": "G"}).jobs(t)
		for job, length := range w.Length {
			same(t, "job", fmt.Sprint(w.Request(job).GPUs, w.Account.Of(job), w.QOS.Of(job), w.Reservation.Of(job)),
				fmt.Sprintf("%va%[1]vq%[1]vr%[1]v", length))
		}
		same(t, "requests in use", len(w.Requests.Distinct),
			len(slices.Compact(slices.Sorted(slices.Values(w.Length)))))
	}
}

func TestDatesOfJobsOnNodes(t *testing.T) {
	same(t, "Unix times", table("submit,runtime", "1700000005,1").jobs(t).UnixTime, 1700000005.0)
	same(t, "another clock", table("submit,runtime", "5,1").jobs(t).UnixTime, 0.0)
	log := saved("l.swf", "; UnixStartTime: 843480031\n1 60 0 5 1 -1 -1 1 9 -1 1 1 1 -1 1 -1 -1 -1\n")
	same(t, "SWF", []float64{log.onNodes().jobs(t).UnixTime, log.jobs(t).UnixTime}, []float64{843480091, 843480091})
}

// The figures are those of cut, sort and uniq.
func TestBuffaloWeek(t *testing.T) {
	w, counts := sharedFile(t, "clusters/ubhpc-week.csv.gz").onNodes().jobs(t), map[string]int{}
	for job, r := range requests(w) {
		for _, trait := range []string{
			fmt.Sprint(r.Nodes, " nodes"), fmt.Sprint(r.GPUs, " GPUs"), fmt.Sprint(r.Memory), fmt.Sprint(r.Exclusive),
			r.Features, "in " + r.Partition, w.QOS.Of(job),
		} {
			counts[trait]++
		}
	}
	for trait, want := range map[string]int{
		"2 nodes": 295, "2 GPUs": 44, "33554432000": 13075, "true": 179, "CPU-Gold-6230": 1225, "in debug": 69,
		"supporters": 1111,
	} {
		same(t, trait, counts[trait], want)
	}
	same(t, "jobs and notices", []int{w.Jobs(), len(w.Notices)}, []int{19579, 0})
}

func FuzzCSVOnNodes(f *testing.F) {
	f.Add([]byte("id,runtime,nodes,cores,memory,memory_per_core,gpus,exclusive,features," +
		"partition,account,part_of,after\n" +
		"a,5,2,8,4G,,a100:2,true,a|b,p,x,1,\nb,6,3,,,1GB,0,no,,,,1,\nc,1,,,all,,,,,,,,b\n"))
	fuzzReader(f, "jobs.csv", settings{}.onNodes())
}

func TestOneCacheReadsAFileForAPoolAndForNodes(t *testing.T) {
	files, file := input.NewCache(), saved("j.csv", "runtime,gpus\n5,2\n")
	for _, c := range []struct {
		settings
		gpus int32
	}{{file, 0}, {file.onNodes(), 2}, {file, 0}} {
		w, err := workload.Build(c.values(t), random.Seed{}, files, nil)
		same(t, "GPUs", []any{err, w.Request(0).GPUs}, []any{nil, c.gpus})
	}
}

func TestOwnColumnTakesThePlaceOfOneForNodes(t *testing.T) {
	v := table("runtime,gpus,nodes", "5,0.5,2").values(t)
	w, err := workload.Build(v, random.Seed{}, input.NewCache(), []model.Column{{Name: "gpus"}})
	gpus, _ := w.Attributes.Number("gpus", 0)
	same(t, "job", []any{err, gpus, w.Request(0), w.Notices}, []any{
		nil, 0.5, nodes.Request{Cores: 2, Nodes: 2},
		[]string{"j.csv: gpus is this program's own column, so it has no bearing on where jobs run"},
	})
}
