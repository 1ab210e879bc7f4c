package workload_test

import (
	"fmt"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/workload"
)

func TestSWFWhereSeesTheFieldsAsWritten(t *testing.T) {
	log := saved("log.swf", swfSample)
	w := log.with(settings{"where": "requested_time != -1"}).jobs(t)
	same(t, "jobs", []any{jobIDs(w), reasons(w)["left out by workload.where"], droppedJobs(w)}, []any{"1 2", 1, 2})
	same(t, "by width", jobIDs(log.with(settings{"where": "allocated_processors < 4"}).jobs(t)), "5")
	named := saved("log.swf", "1 0 0 9 1 -1 -1 1 -1 -1 1 1 1 1 long 1 -1 -1\n"+
		"2 0 0 9 1 -1 -1 1 -1 -1 1 1 1 1 7 1 -1 -1\n")
	same(t, "by name", jobIDs(named.with(settings{"where": `queue == "long"`}).jobs(t)), "1")
}

func TestSWFNamesEachField(t *testing.T) {
	log := saved("log.swf", "101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118\n")
	for i, name := range []string{
		"job_number", "submit_time", "wait_time", "run_time", "allocated_processors", "average_cpu_time",
		"used_memory", "requested_processors", "requested_time", "requested_memory", "status", "user", "group",
		"executable", "queue", "partition", "preceding_job", "think_time",
	} {
		w := log.with(settings{"map.cores": name, "map.estimate": name + " + cores"}).jobs(t)
		same(t, name, []any{w.Cores, w.Estimate, w.Length},
			[]any{[]int32{int32(101 + i)}, []float64{float64(202 + 2*i)}, []float64{104}})
	}
}

func TestSWFMapComesBeforeTheCleaning(t *testing.T) {
	w := saved("log.swf", swfSample+"6 40 -1 -1 -1 -1 -1 3 -1 -1 5 7 1 -1 1 1 -1 -1\n").with(settings{
		"map.cores": "max(allocated_processors, requested_processors)", "map.runtime": "run_time < 0 ? 10 : run_time",
		"map.estimate": "requested_time", "map.limit": "-1", "map.queue": `status == 1 ? "good" : "bad"`,
	}).jobs(t)
	same(t, "jobs", []any{jobIDs(w), w.Cores, w.Length, w.Estimate, w.Limit}, []any{
		"1 2 5 6", []int32{4, 4, 1, 3}, []float64{100.5, 300, 40, 10}, []float64{200, 200, 40, 10}, []float64(nil),
	})
	queue := w.Attributes[len(w.Attributes)-1]
	same(t, "attribute", []string{queue.Name, queue.Texts.Of(1), queue.Texts.Of(2)}, []string{"queue", "bad", "good"})
	same(t, "reasons", reasons(w), map[string]int{
		"no run time": 1, "no cores": 1, "ran past the requested time, as the log says": 1,
		"no requested time, so the estimate is exact": 2, "mixed from partition 1": 3, "mixed from partition 2": 1,
	})
}

func TestSWFMapsEachPartOfAJob(t *testing.T) {
	const line = "%d 0 0 10 1 -1 -1 1 -1 -1 %d 1 1 1 1 1 -1 -1\n"
	w := saved("log.swf", fmt.Sprintf(line+line+line+line, 1, 1, 2, 2, 2, 3, 3, 1)).with(settings{
		"where": "job_number > 1", "map.runtime": "2 * run_time", "map.tenfold": "10 * job_number",
	}).jobs(t)
	same(t, "jobs", []any{w.Length, w.Attributes[len(w.Attributes)-1].Numbers, droppedJobs(w)},
		[]any{[]float64{40, 20}, []float64{20, 30}, 0})
}

func TestSWFMapFaults(t *testing.T) {
	for want, s := range map[string]settings{
		"unknown name requested_tim; did you mean requested_time?":        {"where": "requested_tim > 0"},
		`workload.map.cores: log.swf has no column "procs"`:               {"map.cores": "procs"},
		"did you mean runtime?":                                           {"map.runtme": "5"},
		"workload.map.deadline: in an SWF log the map gives only":         {"map.deadline": "5"},
		`log.swf:6: workload.map.limit: "1 / run_time" gives no finite`:   {"map.limit": "1 / run_time"},
		"log.swf:4: the job has 0.5 cores":                                {"map.cores": "0.5"},
		"the file has no jobs; left out by workload.where: 5":             {"where": "status > 9"},
		"workload.ignore: log.swf is not a table with named columns, so ": {"ignore": []string{"queue"}},
	} {
		saved("log.swf", swfSample).with(s).refused(t, want)
	}
}

func TestTheCacheTellsCleaningsApart(t *testing.T) {
	files, log := input.NewCache(), saved("log.swf", swfSample)
	for jobs, s := range []settings{
		1: {"where": "status == 0"}, 2: {"where": "status == 1"}, 3: nil, 4: {"map.runtime": "1"},
	}[1:] {
		w, err := workload.Build(log.with(s).values(t), random.Seed{}, files, nil)
		if err != nil {
			t.Fatal(err)
		}
		same(t, fmt.Sprint(s), w.Jobs(), jobs+1)
	}
}

func TestSWFCleanedAsGaussierEtAlDo(t *testing.T) {
	for name, want := range map[string]struct{ cores, jobs int }{
		"traces/KTH-SP2-1996.swf.gz":                 {100, 28481},
		"backfilling/gaussier/CTC-SP2-1996.swf.gz":   {338, 77199},
		"backfilling/gaussier/SDSC-SP2-1998.swf.gz":  {128, 54006},
		"backfilling/gaussier/SDSC-BLUE-2000.swf.gz": {1152, 232542},
		"backfilling/gaussier/CEA-Curie-2011.swf.gz": {80640, 295540},
	} {
		where := fmt.Sprintf("max(allocated_processors, requested_processors) <= %d and requested_time > 0", want.cores)
		same(t, name, sharedFile(t, name).with(settings{"where": where}).jobs(t).Jobs(), want.jobs)
	}
}
