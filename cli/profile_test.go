package cli_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/schedulers"
)

const typicalSweep = `
set:
  workload.file: jobs.csv
  platform: {kind: random, resources: 60, min_cores: 4, min_mips: 1000, max_latency: 0.05}
  scheduler.name: fixed
vary:
  platform.policy: [fcfs, time]
  link:
    cases:
      none: {set: {network.model: none}}
      own:
      shared: {set: {network.bandwidth: 200MB/s}}
`

const typicalTrace = "set: {workload: {kind: trace, jobs: 300000}, platform.policy: easy}"

const typicalStream = `
set: {scheduler.name: mct, platform: {resources: 8, cores: 8}, workload: {jobs: 200000, deviation: 0.9, gap: 0.2}}
vary:
  link:
    cases:
      none:
      shared: {set: {network.bandwidth: 20MB/s, workload.in_bytes: 1MB, workload.out_bytes: 100kB}}
`

const typicalSite = `
set:
  platform: {nodes: nodes.csv, policy: slurm}
  workload: {kind: trace, jobs: 6000, machine_cores: 64000, load: 0.95}
`

// BenchmarkTypicalUse is what "just profile" records in default.pgo, for the compiler.
func BenchmarkTypicalUse(b *testing.B) {
	b.Chdir(b.TempDir())
	var jobs strings.Builder
	r := rand.New(rand.NewPCG(1, 1))
	fmt.Fprintln(&jobs, "submit,mi,in_bytes,out_bytes,resource")
	for i := range 500_000 {
		submit := (float64(i) + r.Float64()) / 8
		fmt.Fprintf(&jobs, "%.4f,%d,%d,%d,%d\n", submit, r.IntN(60_000), r.IntN(2e7), r.IntN(4e6), r.IntN(60))
	}
	files := map[string]string{
		"jobs.csv": jobs.String(), "replay.yaml": typicalSweep, "trace.yaml": typicalTrace,
		"stream.yaml": typicalStream, "site.yaml": typicalSite, "nodes.csv": "name,count,cores\nn,1000,64\n",
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		const noNetwork = "replay.yaml --set link=none"
		for _, args := range []string{"replay.yaml", noNetwork, noNetwork, "trace.yaml", "stream.yaml", "site.yaml"} {
			line := strings.Fields("run --fresh --no-report " + args)
			if cli.Run(b.Context(), line, io.Discard, os.Stderr, schedulers.All()...) != 0 {
				b.Fatal("the sweep failed")
			}
		}
	}
}
