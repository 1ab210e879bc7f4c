package workload_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// oneJob is a log of a job that has some more columns.
func oneJob(columns, cells string) settings {
	return sacctLog("JobID|Submit|Elapsed|Timelimit|"+columns, "1|@10:00:00|10:00|20:00|"+cells).onNodes()
}

type request = nodes.Request

func TestShapeFromSubmitLine(t *testing.T) {
	// Each job has 8 cores on 2 nodes.
	for line, want := range map[string]request{
		"sbatch -N 2 --ntasks-per-node=4 --mem=8G --wrap=x":    {Nodes: 2, Memory: 8 * gibibyte},
		"/usr/bin/sbatch -N2 -c4 --mem 500 job.sh --mem=1G":    {Nodes: 2, CoresPerTask: 4, Memory: 500 * mebibyte},
		"sbatch --nodes 2 -n 8 --mem=0 --wrap=x --mem=1G":      {Nodes: 2, Uneven: true, Memory: nodes.AllMemory},
		"sbatch -n 8 --mem-per-c=1G --wrap=srun -N 2 x":        {MemoryPerCore: gibibyte},
		"srun --pty -n 4 bash":                                 {CoresPerTask: 2},
		"salloc -J -N -vn8 -C a|b --gres=nvme:3,gpu:a100:1":    {GPUs: 1, Features: "a|b&gpu:a100"},
		"sbatch -N 2 --exclusive job.sh":                       {Nodes: 2, Exclusive: true},
		"sbatch -N 2 --exclusive=user job.sh":                  {Nodes: 2},
		"sbatch -N 1-4 job.sh":                                 {Nodes: 2},
		"sbatch -N 3 job.sh":                                   {Nodes: 2},
		"sbatch -N 2 -G v100:6 job.sh":                         {Nodes: 2, GPUs: 3, Features: "gpu:v100"},
		"sbatch -N 2 --gpus-per-node=2 -p a,b job.sh":          {Nodes: 2, GPUs: 2, Partition: "a,b"},
		"sbatch -N 2 --mem=lots --gres=gpu:x:y -C ( -N job.sh": {Nodes: 2},
		"other -N 1 --mem=8G":                                  {Nodes: 2},
	} {
		want.Cores = 8
		same(t, line, oneJob("NCPUS|NNodes|SubmitLine", "8|2|"+line).jobs(t).Request(0), want)
	}
}

func TestShapeFromColumns(t *testing.T) {
	const lists = "ReqTRES|AllocTRES"
	for _, c := range []struct {
		columns, cells string
		want           request
		assumed        string
	}{
		{lists, "cpu=32,mem=64G,node=1|cpu=32,mem=64G,node=3", request{Cores: 32, MemoryPerCore: 2 * gibibyte}, ""},
		{lists, "cpu=32,mem=8G,node=1|cpu=32,mem=24G,node=3", request{Cores: 32, Memory: 8 * gibibyte}, ""},
		{lists, "cpu=8,mem=8G,node=1|cpu=8,mem=8G,node=1",
			request{Cores: 8, Nodes: 1, Memory: 8 * gibibyte}, "the number of nodes"},
		{lists, "cpu=9,mem=8G,node=2|cpu=9,mem=8G,node=2",
			request{Cores: 9, Nodes: 2, Uneven: true, Memory: 4 * gibibyte}, "the cores on each node"},
		{lists, "cpu=2,mem=8G,node=2|cpu=64,gres/gpu=4,mem=8G,node=2",
			request{Cores: 2, Nodes: 2, Exclusive: true, Memory: 4 * gibibyte}, "whole nodes"},
		{lists, "cpu=1,mem=1G,node=1|cpu=16,mem=16G,node=1",
			request{Cores: 1, Nodes: 1, Exclusive: true, MemoryPerCore: gibibyte}, "whole nodes"},
		{lists + "|NTasks", "cpu=7,mem=7G,node=1|cpu=8,mem=8G,node=1|1",
			request{Cores: 8, Nodes: 1, CoresPerTask: 8, MemoryPerCore: gibibyte}, "the cores"},
		{lists, "cpu=1,mem=32G,node=1|cpu=1,mem=128G,node=1",
			request{Cores: 1, Nodes: 1, Memory: 128 * gibibyte}, "the memory"},
		{lists, "cpu=2,gres/gpu:a100=4,gres/gpu=4,mem=2G,node=2|cpu=2,gres/gpu=4,mem=2G,node=2",
			request{Cores: 2, Nodes: 2, GPUs: 2, Memory: gibibyte, Features: "gpu:a100"}, ""},
		{lists, "cpu=8,gres/gpu=1,mem=8G,node=1|cpu=8,gres/gpu=2,mem=8G,node=2",
			request{Cores: 8, GPUs: 1, MemoryPerCore: gibibyte}, ""},
		{lists, "cpu=4,gres/gpu=5,mem=8G,node=1|cpu=4,gres/gpu=5,mem=16G,node=2",
			request{Cores: 4, Nodes: 2, Uneven: true, GPUs: 3, Memory: 8 * gibibyte}, "the GPUs on each node"},
		{"NCPUS|NNodes|ReqMem|ReqGRES", "2|2|2800Mc|gpu:2",
			request{Cores: 2, Nodes: 2, GPUs: 2, MemoryPerCore: 2800 * mebibyte}, "the number of nodes"},
		{"NCPUS|ReqMem|AllocGRES", "1|500000Mn|gpu:1",
			request{Cores: 1, Nodes: 1, GPUs: 1, Memory: 500000 * mebibyte}, ""},
		{"NCPUS|ReqMem", "1|2147486648Mn", request{Cores: 1, Nodes: 1, MemoryPerCore: 3000 * mebibyte}, ""},
		// A node of 187000M prints so under --units=G.
		{"NCPUS|ReqMem", "1|182.62G", request{Cores: 1, Nodes: 1, Memory: 186997 * mebibyte}, ""},
		{"NCPUS|ReqMem", "1|0?", request{Cores: 1, Nodes: 1}, "the memory"},
		{"NCPUS|ReqMem", "8|8G", request{Cores: 8, MemoryPerCore: gibibyte}, "the number of nodes"},
		{"NCPUS|NodeList|ReqMem", "8|a[1-3],b|8G",
			request{Cores: 8, Nodes: 4, Memory: 2 * gibibyte}, "the number of nodes"},
		{"NCPUS|ReqNodes|NNodes|ReqMem", "2048|2K|2K|2T", request{Cores: 2048, Nodes: 2048, Memory: gibibyte}, ""},
		{"NCPUS|ReqMem|Constraints", "1|1G|(a", request{Cores: 1, Nodes: 1, Memory: gibibyte}, "the constraints"},
		{"NCPUS|ReqMem|Partition|SubmitLine", "1|1G|c|sbatch -p a,b job.sh",
			request{Cores: 1, Nodes: 1, Memory: gibibyte, Partition: "c"}, ""},
		{"NCPUS|ReqMem|SubmitLine", "1|1G|sbatch -w n7 job.sh",
			request{Cores: 1, Nodes: 1, Memory: gibibyte}, "no effect of some option"},
		// One thread of each core is used; MaxMemPerCPU adds cores; the user lowers the memory.
		{"AllocTRES|SubmitLine", "cpu=16,mem=8G,node=1|srun -N1 --mem-per-cpu=1G x",
			request{Cores: 16, Nodes: 1, MemoryPerCore: gibibyte / 2}, "the memory"},
		{lists + "|SubmitLine", "cpu=4,mem=8G,node=1|cpu=4,mem=8G,node=1|srun -N1 --mem-per-cpu=8G x",
			request{Cores: 4, Nodes: 1, MemoryPerCore: 2 * gibibyte}, "the memory"},
		{lists + "|SubmitLine", "cpu=1,mem=8G,node=1|cpu=1,mem=8G,node=1|srun --mem=900G x",
			request{Cores: 1, Nodes: 1, Memory: 8 * gibibyte}, "the memory"},
		{"AllocTRES|SubmitLine", "cpu=1,mem=182.62G,node=1|srun --mem=187000 x",
			request{Cores: 1, Nodes: 1, Memory: 187000 * mebibyte}, ""},
		// The script asked for more than the command line shows.
		{lists + "|SubmitLine", "cpu=8,gres/gpu=2,mem=8G,node=2|cpu=8,mem=8G,node=2|sbatch -n 8 job.sh",
			request{Cores: 8, Nodes: 2, GPUs: 1, Memory: 4 * gibibyte}, "the cores on each node"},
	} {
		w := oneJob(c.columns, c.cells).jobs(t)
		var notices []string
		if c.assumed != "" {
			notices = []string{"log.sacct: the reader had to assume " + c.assumed + " for 1 job"}
		}
		same(t, c.cells, []any{w.Request(0), w.Notices, len(w.Trace.Notes)}, []any{c.want, notices, len(notices)})
	}
}

func TestSacctRequestsThatAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"ReqMem", "lots", `log.sacct:2: ReqMem: "lots" is not a size`},
		{"ReqTRES", "cpu=1,mem=x", "log.sacct:2: ReqTRES: "},
		{"ReqTRES", "cpu=1,gres/gpu=x", "is not a list"},
		{"NTasks", "x", `NTasks: "x" is not a count`},
		{"NNodes", "2000000", "more nodes than the limit"},
		{"NodeList", "a[1-", "log.sacct:2: NodeList: "},
	} {
		oneJob("NCPUS|"+c[0], "1|"+c[1]).refused(t, c[2])
	}
}

func TestLabelsComeFromColumnsBeforeSubmitLine(t *testing.T) {
	w := sacctLog("JobID|Submit|Elapsed|NCPUS|Account|QOS|Reservation|SubmitLine",
		"1|@10:00:00|10:00|1|a|q|r|sbatch -A x -q x --reservation=x s",
		"2|@10:00:00|10:00|1||||sbatch -A b --qos high --reservation=course s",
		"3|@10:00:00|10:00|1||||").onNodes().jobs(t)
	same(t, "labels", []string{labels(w, &w.Account), labels(w, &w.QOS), labels(w, &w.Reservation)},
		[]string{"a,b,", "q,high,", "r,course,"})
}

func TestBarsInConstraintsAndSubmitLine(t *testing.T) {
	cells := map[string]string{
		"NCPUS": "1", "State": "FAILED", "Comment": "", "JobName": "x|y", "Constraints": "a|b|c",
		"SubmitLine": "sbatch -C a|b|c --mem=1G --wrap=ls | wc\nsleep 1",
	}
	for _, columns := range []string{
		"NCPUS|Constraints|SubmitLine", "Constraints|NCPUS|SubmitLine|State", "SubmitLine|NCPUS|Comment|Constraints",
		"JobName|NCPUS|Constraints|Comment|State|SubmitLine", "NCPUS|JobName|Constraints|SubmitLine",
	} {
		var row []string
		for name := range strings.SplitSeq(columns, "|") {
			row = append(row, cells[name])
		}
		same(t, columns, oneJob(columns, strings.Join(row, "|")).jobs(t).Request(0),
			request{Cores: 1, Nodes: 1, Memory: gibibyte, Features: "a|b|c"})
	}
	w := oneJob("NCPUS|JobName|Constraints", "1|x|y|a").jobs(t)
	const unread = "constraints that cannot be read, so any node will do"
	same(t, "in doubt", []any{w.Request(0).Features, reasons(w)[unread]}, []any{"", 1})
}

func timesLog(rows ...string) settings {
	const header = "JobID|Submit|Eligible|Start|End|Elapsed|Timelimit|State|NCPUS|ReqMem|SubmitLine"
	for i, row := range rows {
		if strings.Count(row, "|") < strings.Count(header, "|") {
			rows[i] += "|1|1G|"
		}
	}
	return sacctLog(append([]string{header}, rows...)...).onNodes()
}

func TestEndingsOnNodes(t *testing.T) {
	const times = "|@10:00:00|@10:00:00|@10:00:00|"
	w := timesLog(
		"1"+times+"@10:01:15|01:15|01:00|TIMEOUT",
		"2"+times+"@10:01:15|01:15|01:00|COMPLETED",
		"3"+times+"@10:01:15|01:15|UNLIMITED|COMPLETED",
		"4"+times+"@10:01:15|01:15|Partition_Limit|TIMEOUT",
		"5"+times+"Unknown|01:15|09:00|RUNNING",
		"6"+times+"Unknown|01:15|UNLIMITED|RUNNING",
		"7"+times+"@10:00:00|00:00|01:00|FAILED",
		"8"+times+"@10:00:00|00:00|01:00|CANCELLED",
		"9"+times+"@10:00:20|00:20|01:00|PREEMPTED",
	).jobs(t)
	same(t, "ids", jobIDs(w), "1 2 3 4 5 6 7 9")
	same(t, "lengths", w.Length, []float64{76, 75, 75, 76, 540, 75, 1, 60})
	same(t, "limits", w.Limit, []float64{75, 75, 0, 75, 540, 0, 60, 60})
	same(t, "estimates", w.Estimate, []float64{60, 60, 0, 60, 540, 0, 60, 60})
	same(t, "date", w.UnixTime, 1772445600.0) // by date -u -d 2026-03-02T10:00 +%s
	same(t, "notes", reasons(w), map[string]int{
		"no run time": 1, "cut at the requested time": 2, "ran past the requested time, as the log says": 1,
		"no requested time, so the estimate is exact, or under slurm the partition's":      2,
		"still running, so assumed to run to its limit, if it has one":                     2,
		"ran for less than a second, replayed as one":                                      1,
		"cancelled by preemption, so assumed to need as long as like jobs that ran longer": 1,
	})
}

func TestRequestedTimeOfALogWithoutTimelimit(t *testing.T) {
	w := sacctLog("JobID|Submit|Elapsed|State|NCPUS|ReqMem|SubmitLine",
		"1|@10:00:00|02:00:20|COMPLETED|1|1G|sbatch s",
		"2|@10:00:00|02:00:20|TIMEOUT|1|1G|sbatch s",
		"3|@10:00:00|02:00:20|COMPLETED|1|1G|sbatch -t 1-0 s").onNodes().jobs(t)
	same(t, "estimates", w.Estimate, []float64{7260, 7200, 86400})
	same(t, "limits", w.Limit, []float64{7260, 7220, 86400})
	same(t, "notices", w.Notices, []string{"log.sacct: the reader had to assume the requested time for 1 job"})
}

func TestHeldJobs(t *testing.T) {
	const times = "|@10:00:00|@10:05:00|@10:06:00|@10:07:00|01:00|02:00|COMPLETED|1|1G|"
	log := timesLog("1"+times+"sbatch -d afterok:7 s", "2"+times+"sbatch -H s",
		"3|@10:15:00|@10:15:00|@10:15:00|@10:16:00|01:00|02:00|COMPLETED")
	same(t, "held", log.jobs(t).Held, []float64{300, 0, 0})
	same(t, "at twice the load", log.with(settings{"load_scale": 2}).jobs(t).Held, []float64{150, 0, 0})
}

func TestRequeuedJobIsOne(t *testing.T) {
	rows := []string{
		"1|@10:00:00|@10:00:10|@10:01:00|@10:02:00|01:00|30:00|PREEMPTED",
		"2|@10:00:20|@10:00:20|@10:01:00|@10:02:00|01:00|30:00|NODE_FAIL",
		"1|@10:02:00|@10:04:01|@10:05:00|@10:07:00|02:00|30:00|NODE_FAIL",
		"1|@10:07:01|@10:09:02|@10:10:10|@10:20:10|10:00|30:00|COMPLETED",
		"2|@20:00:10|@20:00:10|@20:00:10|@20:03:10|03:00|30:00|COMPLETED", // the id is given again
	}
	for range rows {
		rows = append(rows[1:], rows[0])
		w, got := timesLog(rows...).jobs(t), map[string]bool{}
		for job := range w.Jobs() {
			got[fmt.Sprintln(w.ID(job), w.Submit[job], w.RecordedWait[job], w.Length[job], w.Held[job])] = true
		}
		same(t, "jobs", slices.Sorted(maps.Keys(got)),
			[]string{"1 0 600 600 10\n", "2 10 40 60 0\n", "2 36000 0 180 0\n"})
		same(t, "counts", []int{w.Jobs(), reasons(w)["requeued, replayed as its last run"]}, []int{3, 1})
	}
}

func TestLaterDumpEndsAJobOnNodes(t *testing.T) {
	const job = "1|@10:00:00|@10:00:00|"
	pending, running := job+"Unknown|Unknown|00:00|30:00|PENDING", job+"@10:01:00|Unknown|01:00|30:00|RUNNING"
	ended := job + "@10:01:00|@10:04:00|03:00|30:00|COMPLETED"
	other := "2|@10:00:00|@10:00:00|@10:00:00|@10:00:10|00:10|30:00|COMPLETED"
	for _, rows := range [][]string{
		{pending, other, running, ended}, {running, other, running, ended}, {ended, other, running, pending},
	} {
		w := timesLog(rows...).jobs(t)
		same(t, "jobs", []any{jobIDs(w), w.Length, len(w.Withdrawn), reasons(w)},
			[]any{"1 2", []float64{180, 10}, 0, map[string]int{"listed twice": 2}})
	}
}

func TestHeterogeneousJobIsOne(t *testing.T) {
	const times = "|@10:00:00|@10:00:00|@10:01:00|"
	for _, line := range []string{
		"sbatch -c 4 --mem=1G : -N 2 --gres=gpu s", "srun -c 4 --mem=1G a -N 9 : -N2 --gres gpu b",
	} {
		w := timesLog("5+1"+times+"@10:04:00|03:00|09:00|COMPLETED|2|4G|"+line,
			"5+0"+times+"@10:03:00|02:00|05:00|COMPLETED|4|1G|"+line).jobs(t)
		same(t, line, []any{jobIDs(w), w.Cores, w.Length, w.Limit},
			[]any{"5", []int32{6}, []float64{180}, []float64{540}})
		same(t, line, w.Request(0), request{
			Cores: 4, Nodes: 1, CoresPerTask: 4, Memory: gibibyte,
			With: &request{Cores: 2, Nodes: 2, GPUs: 1, Memory: 2 * gibibyte},
		})
	}
}

func TestArraysOnNodes(t *testing.T) {
	const end = "|@10:09:00|01:00|09:00|COMPLETED|1|1G|sbatch "
	w := timesLog(
		"4_10|@10:00:00|@10:02:00|@10:08:00"+end+"--array=9-10%1 s",
		"5|@10:00:00|@10:00:00|@10:08:00"+end+"s",
		"4_9|@10:00:00|@10:00:00|@10:08:00"+end+"--array=9-10%1 s",
		"6_[1-2]|@10:00:00|@10:03:00|@10:08:00"+end+"-a 1-2 s",
	).jobs(t)
	same(t, "jobs", []any{jobIDs(w), labels(w, &w.Array), w.Throttle, w.Submit, w.RecordedWait}, []any{
		"4_9 4_10 5 6_1 6_2", "4,4,,6,6", []int32{1, 1, 0, 0, 0}, []float64{0, 0, 0, 180, 180},
		[]float64{480, 480, 480, 300, 300},
	})
}

func TestJobsThatNeverStartedAreWithdrawn(t *testing.T) {
	log := timesLog(
		"1|@09:00:00|@09:59:00|None|@10:01:00|00:00|09:00|CANCELLED by 5|4|4G|",
		"2|@10:00:00|@10:00:00|@10:00:00|@10:01:00|01:00|09:00|COMPLETED",
		"3|@10:03:00|@10:03:00|@10:05:00|@10:05:00|00:00|UNLIMITED|CANCELLED",
		"4|@10:02:00|@10:02:00|Unknown|Unknown|00:00|09:00|PENDING",
		"5|@10:02:00|Unknown|Unknown|Unknown|00:00|09:00|PENDING",
		"6|@10:02:00|@11:00:00|None|@10:03:00|00:00|09:00|CANCELLED",
		"7|@10:04:00|@10:04:00|@10:04:00|@10:10:00|06:00|09:00|COMPLETED",
	)
	describe := func(s settings) (jobs []string) {
		for _, job := range log.with(s).jobs(t).Withdrawn {
			jobs = append(jobs,
				fmt.Sprint(job.Submit, job.Until, job.Held, job.TimeLimit, job.HasLimit, job.Request.Cores))
		}
		return jobs
	}
	same(t, "all", describe(nil), []string{"0 60 3600 540 true 4", "120 600 0 540 true 1", "180 300 0 0 false 1"})
	same(t, "window", describe(settings{"until": 150, "max_limit": 100}),
		[]string{"0 60 3600 100 true 4", "120 600 0 100 true 1"})
	same(t, "first", describe(settings{"first": 1}), []string{"0 60 3600 540 true 4"})
	same(t, "scaled", describe(settings{"load_scale": 2})[1], "60 540 0 540 true 1")
	same(t, "dropped", droppedJobs(log.jobs(t)), 5)
}

func TestRealSacctLogsOnNodes(t *testing.T) {
	const columns = "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,Eligible,Start,End," +
		"Elapsed,ExitCode,State,NNodes,NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName"
	w := sharedFile(t, "traces/sacct-xdmod-phillips.txt.gz").with(settings{"columns": strings.Split(columns, ",")}).
		onNodes().jobs(t)
	checkSound(t, w)
	same(t, "all but those with no nodes", w.Jobs(), 4285-239)

	w, counts := sharedFile(t, "traces/sacct-micro-cluster.txt").onNodes().jobs(t), map[request]int{}
	for _, r := range requests(w) {
		counts[r]++
	}
	same(t, "by cut, sort and uniq", []int{
		counts[request{Cores: 96, Nodes: 8, MemoryPerCore: 2800 * mebibyte, Partition: "normal"}],
		counts[request{Cores: 2, Nodes: 1, GPUs: 2, MemoryPerCore: 2800 * mebibyte, Partition: "normal"}],
		counts[request{Cores: 6, Nodes: 1, Memory: 500000 * mebibyte, Partition: "normal"}], w.Jobs(),
	}, []int{22, 13, 8, 500})

	w = sharedFile(t, "traces/sacct-all-columns.txt").onNodes().jobs(t)
	hasBars := func(r request) bool { return r.Features == "cpu-a|cpu-b|gpu" }
	same(t, "bars", slices.ContainsFunc(requests(w), hasBars), true)
	w = sharedFile(t, "traces/sacct-steps-and-pipes.txt").onNodes().jobs(t)
	same(t, "two threads", []any{w.Request(0).Cores, w.Request(0).Exclusive, w.Request(0).Memory},
		[]any{int32(2), false, int64(4000 * mebibyte)})
}

func FuzzSacctOnNodes(f *testing.F) {
	const job = "|1700000000|1700000001|1700000002|1700000062|01:00|02:00|"
	f.Add([]byte("JobID|Submit|Eligible|Start|End|Elapsed|Timelimit|State|" +
		"ReqTRES|AllocTRES|ReqMem|Constraints|SubmitLine\n" +
		"1+0" + job + "PREEMPTED|cpu=2,gres/gpu:a=3,node=2|cpu=8,mem=1.25G,node=2|2Gn|" +
		"a|b|sbatch -N2 : -n 4 --wrap=a|b\n" +
		"1+1" + job + "RUNNING|cpu=4,mem=1G,node=1|cpu=4,mem=2G,node=2|0?||srun --gres=gpu:1 a : -G 2 b\n" +
		"2_[1-3]" + job + "PENDING|cpu=4||1Gc||sbatch -a 1-3%2 -H\n"))
	fuzzReader(f, "sacct.txt", settings{"format": "sacct"}.onNodes())
}

func FuzzSubmitLine(f *testing.F) {
	f.Add("sbatch -N 2-3 -n8 -c 2 --mem=1G --gres=gpu:a100:2 -C a&b -p a,b --exclusive : -G 3 --wrap=x",
		uint8(8), uint8(2))
	f.Fuzz(func(t *testing.T, line string, cores, count uint8) {
		line = strings.Map(func(r rune) rune { return max(r, ' ') }, line)
		if len(line) < 1000 && strings.HasPrefix(line, "s") {
			cells := fmt.Sprintf("%d|%d|%s", max(cores, 1), count, line)
			checkSound(t, oneJob("NCPUS|NNodes|SubmitLine", cells).jobs(t))
		}
	})
}

func TestRecordedNodesAreReadForOutages(t *testing.T) {
	log := sacctLog("JobID|Submit|Elapsed|NCPUS|State|NodeList",
		"1|@10:00:00|01:00|1|NODE_FAIL|a", "1|@10:01:00|01:00|1|FAILED|b",
		"2+0|@10:00:00|01:00|2|FAILED|c[1-2]", "2+1|@10:00:00|01:00|1|FAILED|d").
		with(settings{"platform.slurm_conf": input.Memory("slurm.conf", nil)})
	same(t, "without outages", log.jobs(t).RecordedNodes.Index, []int32(nil))
	w := log.with(settings{"platform.node_events": input.Memory("events.txt", nil)}).jobs(t)
	same(t, "hosts", []string{w.RecordedNodes.Of(0), w.RecordedNodes.Of(1)}, []string{"b", "c[1-2],d"})
}
