package workload

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// nodeColumns returns the columns that are read only for a platform that has nodes.
func nodeColumns(w *model.Workload) []jobColumn {
	const measured = "used usage util peak max mean avg hour time sec efficien"
	return []jobColumn{
		{input.Column{
			Name: "nodes", Aliases: []string{"nnodes"}, Help: "Nodes that share the cores. Without it, any number.",
			Hints: input.Hints{Synonyms: "nodecount nodecnt numnode hostcount numhosts", Unless: "list name id"},
		}, requestColumn(readNodes)},

		{input.Column{
			Name: "memory", Aliases: []string{"mem"}, Unit: param.Bytes, Help: "Memory on each node, or `all`.",
			Alternatives: []string{"memory_per_core"},
			Hints:        input.Hints{Synonyms: "ram mempernode memorypernode", Unless: measured},
		}, requestColumn(readMemory)},

		{input.Column{
			Name: "memory_per_core", Aliases: []string{"mem_per_cpu", "memory_per_cpu", "mem_per_core"},
			Unit: param.Bytes, Help: "Memory for each core, in place of `memory`.",
			Hints: input.Hints{Unless: measured},
		}, requestColumn(readMemoryPerCore)},

		{input.Column{
			Name: "gpus", Aliases: []string{"gpus_per_node"}, Help: "GPUs on each node: `2`, or with a type `a100:2`.",
			Hints: input.Hints{
				Synonyms: "gpu gres", Unless: measured + " id name", Meaning: "counts those on each node",
			},
		}, requestColumn(readGPUs)},

		{input.Column{Name: "exclusive", Help: "Whether it takes all the cores of its nodes."},
			requestColumn(readExclusive)},

		{input.Column{
			Name: "features", Aliases: []string{"constraint", "constraints"},
			Help: "What each node must have, as in `ib&avx2`.",
		}, requestColumn(readFeatures)},

		{input.Column{Name: "partition", Help: "Partition, or several with commas."}, requestColumn(readPartition)},
		{input.Column{Name: "account", Help: "Account that is charged."}, &w.Account},
		{input.Column{Name: "qos", Help: "Quality of service."}, &w.QOS},
		{input.Column{Name: "reservation", Help: "Reservation that it runs in."}, &w.Reservation},

		{input.Column{Name: "part_of", Help: "Rows with the same value are one job, whose parts start together."},
			requestColumn(func(r *csvRequests, s columnar.Source) func(int) { return s.Labels(&r.partOf).Row })},
	}
}

// csvRequests gathers each row's request from its cells.
type csvRequests struct {
	builder *requestBuilder
	row     nodes.Request
	gpuType string
	partOf  model.Labels
}

// requestColumn declares a column that adds to a row's request. A table that has one is not read in batches.
func requestColumn(read func(r *csvRequests, s columnar.Source) func(job int)) readFunc {
	return func(r *csvReader, s columnar.Source) columnar.Reader {
		if r.requests == nil {
			r.w.Requests.Index = make([]int32, 0, s.Capacity)
			r.requests = &csvRequests{builder: newRequestBuilder(&r.w.Requests)}
		}
		return columnar.Reader{Row: read(r.requests, s)}
	}
}

func readNodes(r *csvRequests, s columnar.Source) func(int) {
	return func(int) { r.row.Nodes = int32(s.Count(s.Column, 0, nodes.MaxNodes)) }
}

func readMemory(r *csvRequests, s columnar.Source) func(int) {
	read := s.Memory()
	return func(int) {
		if r.row.Memory = nodes.AllMemory; !bytes.EqualFold(s.Bytes(s.Column), []byte("all")) {
			r.row.Memory = read()
		}
	}
}

func readMemoryPerCore(r *csvRequests, s columnar.Source) func(int) {
	read := s.Memory()
	return func(int) { r.row.MemoryPerCore = read() }
}

func readGPUs(r *csvRequests, s columnar.Source) func(int) {
	return func(int) {
		if bytes.IndexByte(s.Bytes(s.Column), ':') < 0 {
			r.row.GPUs = int32(s.Count(s.Column, 0, nodes.MaxGPUs))
			return
		}
		gpus, ok := parseGPUs(strings.TrimPrefix(s.Text(s.Column), "gpu:"))
		if !ok {
			s.Refuse(s.Column, "is not a count such as 2, or a type and a count such as a100:2")
		}
		r.row.GPUs, r.gpuType = gpus.count, gpus.kind
	}
}

func readExclusive(r *csvRequests, s columnar.Source) func(int) {
	return func(int) {
		if !s.Given(s.Column) {
			return
		}
		switch text := strings.ToLower(string(s.Bytes(s.Column))); text {
		case "true", "yes", "t", "y", "1", "1.0":
			r.row.Exclusive = true
		case "false", "no", "f", "n", "0", "0.0":
		default:
			s.Refuse(s.Column, "is not true or false")
		}
	}
}

func readFeatures(r *csvRequests, s columnar.Source) func(int) {
	return func(int) {
		if !s.Given(s.Column) {
			return
		}
		r.row.Features = s.Text(s.Column)
		if err := nodes.CheckFeatures(r.row.Features); err != nil {
			s.Refuse(s.Column, fmt.Sprintf("is not a condition such as ib&(intel|amd): %v", err))
		}
	}
}

func readPartition(r *csvRequests, s columnar.Source) func(int) {
	return func(int) {
		if s.Given(s.Column) {
			r.row.Partition = s.Text(s.Column)
		}
	}
}

// addRequest completes the request of the row that was just read.
func (r *csvReader) addRequest(job int) {
	request, w := r.requests.row, r.w
	if w.Cores != nil && len(w.Cores) == job { // the file has no such column
		w.Cores = append(w.Cores, 1)
	}
	request.Cores = int32(w.Width(job))
	request.Features = withGPUType(request.Features, r.requests.gpuType)
	switch {
	case request.Memory != 0 && request.MemoryPerCore != 0:
		r.Fail("the job has both memory and memory_per_core; keep one")
	case request.Nodes > request.Cores && r.Given(r.Named("cores")):
		r.Fail("the job has fewer cores than nodes; cores counts those on all of its nodes")
	case request.Nodes > request.Cores: // as in Slurm, it has a core on each
		request.Cores = request.Nodes
		for len(w.Cores) <= job {
			w.Cores = append(w.Cores, 1)
		}
		w.Cores[job] = request.Cores
	}
	r.requests.builder.add(request)
	r.requests.row, r.requests.gpuType = nodes.Request{}, ""
}
