package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

func TestCSVReadsEveryColumn(t *testing.T) {
	w := saved("jobs.csv", csvSample).jobs(t)
	same(t, "parents of c", w.Graph.Parents(2), []model.Edge{{Parent: 0, Child: 2}, {Parent: 1, Child: 2}})
	w.Graph = nil
	same(t, "jobs", w, &model.Workload{
		Name: []string{"a", "b", "c"}, Submit: []float64{0.5, 0, 12}, Length: []float64{100, 2500.25, 0},
		Cores: []int32{1, 4, 2}, Estimate: []float64{0, 60, 0}, Limit: []float64{0, 90, 0},
		LimitsAreRequests: true,
		InBytes:           []float64{0, 1000, 0}, OutBytes: []float64{0, 20, 0},
		Budget: []float64{0, 1.5, 0}, Deadline: []float64{0, 300, 0},
		Target: model.Labels{Index: []int32{0, 1, -1}, Names: []string{"R1", "1"}, Lines: []int{2, 3}},
		User:   model.Labels{Index: []int32{0, 1, 0}, Names: []string{"ann", "bob"}, Lines: []int{2, 3}},
		Arch:   model.Labels{Index: []int32{-1, 0, -1}, Names: []string{"x86"}, Lines: []int{3}},
		OS:     model.Labels{Index: []int32{-1, 0, -1}, Names: []string{"Linux"}, Lines: []int{3}},
	})
}

func TestCSVKeepsOnlyColumnsWithValues(t *testing.T) {
	w := saved("jobs.csv", "id,mi,runtime,cores,in_bytes,user,after\n0,,5,1,0,,\n1,,6,,,,\n").jobs(t)
	same(t, "jobs", w, &model.Workload{Length: []float64{5, 6}, InSeconds: true})
}

func TestCSVKeepsIDsAsWritten(t *testing.T) {
	for _, ids := range []string{"0 1 2", "0 1 7", "9 3 5", "0 4 x", "007 7 0", "1.0 1 99999999999999999999"} {
		first, _, _ := strings.Cut(ids, " ")
		w := saved("jobs.csv", "id,mi,after\n"+strings.ReplaceAll(ids, " ", ",1,\n")+",1,"+first+"\n").jobs(t)
		same(t, "ids", jobIDs(w), ids)
		same(t, "edge among "+ids, w.Graph.Parents(2), []model.Edge{{Parent: 0, Child: 2}})
	}
}

func TestAfterTakesAnyListOfIDs(t *testing.T) {
	for _, list := range []string{"1 3", "3;1", `"1, 3"`, "1|3|1", `"['1', '3']"`, "1.0 3.0"} {
		w := saved("jobs.csv", "id,mi,after\n1,5,\n2,5,"+list+"\n3,5,\n").jobs(t)
		same(t, list, w.Graph.Parents(1), []model.Edge{{Parent: 0, Child: 1}, {Parent: 2, Child: 1}})
	}
}

func TestCSVFaultsNameFileLineAndCause(t *testing.T) {
	for contents, want := range map[string]string{
		"mi\n1\nNaN\n":                          `j.csv:3: mi: "NaN" is not a number`,
		"mi\n-5\n":                              `j.csv:2: mi: "-5" is negative`,
		"mi\n1e300\n":                           `j.csv:2: mi: "1e300" is too large`,
		"submit,mi\n1,\n":                       "j.csv:2: the job has no length",
		"submit,mi\n1,NA\n":                     "j.csv:2: the job has no length",
		"mi,cores\n1,0\n":                       `j.csv:2: cores: "0" is not a whole number from 1`,
		"mi,cores\n1,1.5\n":                     `j.csv:2: cores: "1.5" is not a whole number`,
		"mi,runtime\n1,\n1,1\n":                 "j.csv:3: the job has both mi and runtime",
		"submit,cores\n1,1\n":                   "j.csv:1: no column is named mi or runtime",
		"mi,core\n1,1\n":                        `j.csv:1: unknown column "core"; did you mean cores?`,
		"sumbit,mi\n1,1\n":                      `j.csv:1: unknown column "sumbit"; did you mean submit?`,
		"submit,mi\n":                           "j.csv: the file has no jobs",
		"id,mi\n4,1\n\n4,1\n":                   `j.csv:4: two jobs have the id "4"`,
		"id,mi,after\na,1,\nb,1,a z\n":          `j.csv:3: job b waits for "z", but no job has that id`,
		"mi,after\n1,\n1,2\n":                   `j.csv:3: job 1 waits for "2"`,
		"id,mi,after\nx,1,\na,1,b\nb,1,x a\n":   "j.csv:3: jobs wait for each other in a cycle: a -> b -> a",
		"id,mi,after\na,1,a\n":                  "j.csv:2: jobs wait for each other in a cycle: a -> a",
		"mi,user\n1,Jos\xe9\n":                  "j.csv:2: user: \"Jos\\xe9\" is not UTF-8",
		"id,submit,mi\na,0,5\nb,1,6\nTotal,,11": `j.csv:4: the row looks like a sum`,
	} {
		saved("j.csv", contents).refused(t, want)
	}
}

// Padding keeps every row off the path that reads plain numbers in batches.
func TestPlainRowsReadAsPaddedOnesDo(t *testing.T) {
	s := random.Seed{}.Stream("test")
	rarely := func(usual string, others ...string) string {
		if s.Int(300) == 0 {
			return others[s.Int(len(others))]
		}
		return usual
	}
	var text strings.Builder
	text.WriteString("id,submit,runtime,cores,out_bytes,resource,notes\n")
	for job := range 20_000 {
		submit := fmt.Sprintf("%.*f", s.Int(8), s.Exponential(1e8))
		runtime := rarely(fmt.Sprint(s.Int(1e9)), "1e3", "007", "5.", "12345678901234567")
		cores := rarely("1", "", "2", "2.0", "03")
		size := rarely("0", "", "0.0", "9")
		resource := rarely(fmt.Sprint(s.Int(3000)), "", "01", "1.0", "x")
		ending := rarely("\n", "\r\n", "\n\n", ",\n")
		fmt.Fprintf(&text, "%d,%s,%s,%s,%s,%s,1%s", job+job/9000, submit, runtime, cores, size, resource, ending)
	}
	padded := strings.ReplaceAll(text.String(), ",", " ,")
	same(t, "jobs", saved("j.csv", text.String()).jobs(t), saved("j.csv", padded).jobs(t))
	noCores := "mi,cores\n" + strings.Repeat("5,1\n", 300) + "5,0\n" + strings.Repeat("5,1\n", 9)
	saved("j.csv", noCores).refused(t, `j.csv:302: cores: "0" is not`)
	twoLengths := "mi,runtime\n5,\n" + strings.Repeat("5,1\n", 300)
	saved("j.csv", twoLengths).refused(t, "j.csv:3: the job has both mi and runtime")
	chain := saved("j.csv", "mi,after\n5,\n"+strings.Repeat("5,0\n", 300)).jobs(t)
	same(t, "children of the first job", len(chain.Graph.Children(0)), 300)
}

func manyJobs(jobs int) settings {
	var text strings.Builder
	text.WriteString("submit,mi,in_bytes,out_bytes,resource\n")
	s := random.Seed{}.Stream("test")
	for job := range jobs {
		fmt.Fprintf(&text, "%.6f,%d,%d,%d,%d\n",
			float64(job)/7, 5000+s.Int(90_000), 1e6+s.Int(18e6), 2e5+s.Int(36e5), s.Int(100))
	}
	return saved("jobs.csv", text.String())
}

func TestCSVAllocatesNothingPerRow(t *testing.T) {
	allocations := func(jobs int) float64 {
		v := manyJobs(jobs).values(t)
		return testing.AllocsPerRun(1, func() { _, _ = workload.Build(v, random.Seed{}, input.NewCache(), nil) })
	}
	within(t, "allocations for ten times the rows", allocations(100_000), allocations(10_000), 50)
}

func benchmarkBuild(b *testing.B, s settings) {
	v := s.values(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := workload.Build(v, random.Seed{}, input.NewCache(), nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) { benchmarkBuild(b, manyJobs(1_000_000)) }
func BenchmarkKTH(b *testing.B)         { benchmarkBuild(b, sharedFile(b, "traces/KTH-SP2-1996.swf.gz")) }
func BenchmarkSmallBag(b *testing.B)    { benchmarkBuild(b, settings{"jobs": 10, "deviation": 0.1}) }
