//go:build unix

package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// format writes a made-up input for one reader.
type format struct {
	name, file string
	// set holds any more parameters that a run on it needs.
	set   string
	write func(w io.Writer, jobs int, r *rand.Rand)
}

func formats() []format {
	return []format{
		{"CSV", "jobs.csv", "", writeCSV},
		{"SWF, under EASY", "log.swf", ", platform.policy: easy", writeSWF},
		{"SWF with gzip", "log.swf.gz", "", writeSWF},
		{"sacct", "sacct.txt", ", workload.format: sacct, platform.cores: 128", writeSacct},
		{"Batsim", "batsim.json", "", writeBatsim},
		{"ETC, 16 machines", "matrix.txt", ", workload.format: etc", writeETC},
		{"WfFormat", "workflow.json", "", writeWorkflow},
		{"DAX", "workflow.dax", "", writeDAX},
		{"DAG", "dag.json", "", writeDAG},
	}
}

func (f format) save(path string, jobs int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var sink io.WriteCloser = file
	if strings.HasSuffix(path, ".gz") {
		sink = gzip.NewWriter(file)
	}
	buffer := bufio.NewWriter(sink)
	f.write(buffer, jobs, rand.New(rand.NewPCG(7, 7)))
	return errors.Join(buffer.Flush(), sink.Close())
}

// list writes items with commas between them.
func list(w io.Writer, count int, item func(i int)) {
	for i := range count {
		if i > 0 {
			fmt.Fprint(w, ",\n")
		}
		item(i)
	}
}

// A logged job is submitted every gap seconds, which loads 128 cores to about 80%.
const gap = 190

func loggedJob(r *rand.Rand) (seconds, cores int) { return 1 + r.IntN(3700), 1 << r.IntN(6) }

func writeCSV(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprintln(w, "id,submit,mi,in_bytes,user")
	for i := range jobs {
		fmt.Fprintf(w, "job%d,%d.5,%.2f,%d,user%d\n", i, i, 2e4*r.Float64(), r.IntN(1e6), r.IntN(50))
	}
}

func writeSWF(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprintln(w, "; MaxProcs: 128")
	for i := range jobs {
		seconds, cores := loggedJob(r)
		fmt.Fprintf(w, "%d %d %d %d %d -1 -1 %d %d -1 1 %d 1 -1 1 -1 -1 -1\n",
			i+1, i*gap, r.IntN(999), seconds, cores, cores, seconds*(1+r.IntN(4)), 1+r.IntN(50))
	}
}

func writeSacct(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprintln(w, "JobID|User|Partition|Submit|Eligible|Start|End|Timelimit|NCPUS|State")
	stamp := func(seconds int) string {
		return time.Unix(1.6e9+int64(seconds), 0).UTC().Format("2006-01-02T15:04:05")
	}
	for i := range jobs {
		seconds, cores := loggedJob(r)
		fmt.Fprintf(w, "%d|user%d|main|%s|%[3]s|%s|%s|02:00:00|%d|COMPLETED\n",
			i+1, r.IntN(50), stamp(i*gap), stamp(i*gap+5), stamp(i*gap+5+seconds), cores)
	}
}

func writeBatsim(w io.Writer, jobs int, r *rand.Rand) {
	const profiles = 3700
	fmt.Fprint(w, `{"nb_res": 128, "jobs": [`)
	list(w, jobs, func(i int) {
		seconds, cores := loggedJob(r)
		const job = `{"id": %d, "subtime": %d, "walltime": 7200, "res": %d, "profile": "p%d"}`
		fmt.Fprintf(w, job, i, i*gap, cores, seconds)
	})
	fmt.Fprint(w, `], "profiles": {`)
	list(w, profiles, func(i int) { fmt.Fprintf(w, `"p%d": {"type": "delay", "delay": %[1]d}`, i+1) })
	fmt.Fprint(w, "}}")
}

func writeETC(w io.Writer, jobs int, r *rand.Rand) {
	const machines = 16
	fmt.Fprintln(w, jobs, machines)
	for range jobs * machines {
		fmt.Fprintf(w, "%.2f\n", 1+1000*r.Float64())
	}
}

// In all graphs, the parent of task i is task i/2.

func writeWorkflow(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprint(w, `{"schemaVersion": "1.5", "name": "bench", "workflow": {"specification": {"tasks": [`)
	list(w, jobs, func(i int) {
		parent, input := "", ""
		if i > 0 {
			parent, input = fmt.Sprintf(`"t%d"`, i/2), fmt.Sprintf(`"f%d"`, i/2)
		}
		const task = `{"name": "t%d", "id": "t%[1]d", "parents": [%s], "inputFiles": [%s], "outputFiles": ["f%[1]d"]}`
		fmt.Fprintf(w, task, i, parent, input)
	})
	fmt.Fprint(w, `], "files": [`)
	list(w, jobs, func(i int) { fmt.Fprintf(w, `{"id": "f%d", "sizeInBytes": %d}`, i, r.IntN(1e6)) })
	fmt.Fprint(w, `]}, "execution": {"tasks": [`)
	list(w, jobs, func(i int) { fmt.Fprintf(w, `{"id": "t%d", "runtimeInSeconds": %.3f}`, i, 100*r.Float64()) })
	fmt.Fprint(w, "]}}}")
}

func writeDAX(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprintln(w, `<adag version="2.1">`)
	for i := range jobs {
		const job = `<job id="t%d" name="step" runtime="%.3f"><uses file="f%d" link="input"/>` +
			`<uses file="f%[1]d" link="output" size="%[4]d"/></job>` + "\n"
		fmt.Fprintf(w, job, i+1, 100*r.Float64(), (i+1)/2, r.IntN(1e6))
	}
	for i := 2; i <= jobs; i++ {
		fmt.Fprintf(w, `<child ref="t%d"><parent ref="t%d"/></child>`+"\n", i, i/2)
	}
	fmt.Fprintln(w, "</adag>")
}

func writeDAG(w io.Writer, jobs int, r *rand.Rand) {
	fmt.Fprint(w, `{"processors": 3, "tasks": [`)
	list(w, jobs, func(i int) {
		fmt.Fprintf(w, `{"id": %d, "cost": [%d, %d, %d]}`, i, 1+r.IntN(30), 1+r.IntN(30), 1+r.IntN(30))
	})
	fmt.Fprint(w, `], "edges": [`)
	list(w, jobs-1, func(i int) { fmt.Fprintf(w, `{"from": %d, "to": %d, "comm": %d}`, (i+1)/2, i+1, r.IntN(30)) })
	fmt.Fprint(w, "]}")
}
