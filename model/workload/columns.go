package workload

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/param"
)

// jobColumn declares a column of jobs. Reading a CSV file, selecting jobs and
// estimating memory all follow from it.
type jobColumn struct {
	input.Column
	storage
}

// jobColumns returns the built-in columns, and then the users' own. The hints hold
// the names that other tools and published traces give these columns.
func jobColumns(own []model.Column) []jobColumn {
	columns := []jobColumn{
		{input.Column{
			Name: "id", Aliases: []string{"job_id"}, Help: "Distinct name or number.",
			Hints: input.Hints{Synonyms: "taskid job task name key index label", NeededBy: "after"},
		}, storage{readIDs, selectIDs, idBytes}},

		{input.Column{
			Name: "mi", Aliases: []string{"length_mi"}, Unit: "MI", Help: "Work per core.",
			Alternatives: []string{"runtime"},
			Hints: input.Hints{
				Synonyms: "length work workload mips ops size",
				Stems:    "instruction flop cycles gridlet cloudletlength",
				Unless:   "name",
				Meaning:  "is millions of instructions, and runtime seconds",
			},
		}, inSlice(func(w *model.Workload) *[]float64 { return &w.Length }, readLengths(false))},

		// A run time is kept in Length too, and Timed marks it.
		{input.Column{
			Name: "runtime", Unit: param.Seconds, Help: "Run time.",
			Alternatives: []string{"mi"},
			Hints: input.Hints{
				Synonyms: "duration dur run exec execution service burst cputime time seconds delay",
				Stems: "runtime runningtime durat elapsed exectime executiontime processingtime servicetime " +
					"computetime",
				Unless: "estimat req expect predict max limit",
			},
		}, inSlice(func(w *model.Workload) *[]bool { return &w.Timed }, readLengths(true))},

		{input.Column{
			Name: "cores", Aliases: []string{"cpus", "pes", "procs", "processors", "requested_number_of_resources"},
			Help: "Cores needed at once, on one resource.",
			// As in Slurm, a job that asks only for nodes has a core on each.
			Fallbacks: []string{"nodes"},
			Hints: input.Hints{
				Synonyms: "cpu core vcpu vcore proc processor pe slot thread tasks ranks width size parallelism " +
					"np ppn res resources tres nodes workers nodecount nodecnt numnode hostcount numhosts " +
					"plancpu cpumilli millicpu mpiranks mpitasks",
				Stems:   "cores cpus processors perno",
				Unless:  "time hour second sec list name",
				Meaning: "counts those on all of a job's nodes",
			},
		}, counts(func(w *model.Workload) *[]int32 { return &w.Cores }, 1, model.MaxCores)},

		{input.Column{
			Name: "after", Aliases: []string{"parents", "depends_on", "dependencies"},
			Help: "Ids of the jobs that must finish first, separated by spaces, commas, semicolons or bars.",
			Hints: input.Hints{
				Synonyms: "dep parent pred prev previous requires needs upstream afterok follows blockedby " +
					"waitfor waitsfor waiton waitson waitingfor waitingon runafter startafter " +
					"children child succ edges",
				Stems:   "depend predec preced prereq parent successor",
				Unless:  "count num",
				Meaning: "lists a job's parents, not its children",
			},
		}, storage{read: readParents, selectJobs: selectEdges}},

		{input.Column{
			Name: "submit", Aliases: []string{"submit_time", "submission_time", "arrival", "release"},
			Unit: param.Seconds, Help: "Time of submission.",
			Hints: input.Hints{
				Synonyms: "subtime created creation ctime queued queuetime qtime timestamp eligible ready issued " +
					"issue entry scheduled available notbefore earlieststart offset " +
					"time date datetime epoch ts t when start begin launch",
				Stems:   "submi arriv releas creat enqueue",
				Unless:  "by user line dir host",
				Meaning: "is a moment, in seconds",
			},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.Submit })},

		{input.Column{
			Name: "estimate", Unit: param.Seconds, Help: "The user's guess of the run time, which schedulers see.",
			Hints: input.Hints{
				Synonyms: "est estruntime estduration userest guess",
				Stems:    "estimat expected predicted",
				Unless:   "start end finish cost",
			},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.Estimate })},

		{input.Column{
			Name: "limit", Aliases: []string{"time_limit", "walltime"},
			Unit: param.Seconds, Help: "Time after its start at which the job is killed, on any resource.",
			Hints: input.Hints{
				Synonyms: "reqtime requesttime requestedtime timereq timerequested maxtime timeout wall hrt tlimit",
				Stems: "timelimit walltime wallclock wclimit maxruntime maxduration " +
					"reqruntime requestedruntime runtimereq requestedduration",
			},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.Limit })},

		{input.Column{
			Name: "in_bytes", Aliases: []string{"input_bytes"}, Unit: param.Bytes, Help: "Size sent to the resource.",
			Hints: input.Hints{
				Synonyms: "bytesin insize sizein datain indata inputdata datasize filesize inmb inputmb inputkb " +
					"inputgb stagein uploadsize transfersize payload",
				Stems: "inputsize inputfilesize",
			},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.InBytes })},

		{input.Column{
			Name: "out_bytes", Aliases: []string{"output_bytes"}, Unit: param.Bytes, Help: "Size sent back.",
			Hints: input.Hints{
				Synonyms: "bytesout outsize sizeout dataout outdata outputdata resultsize outmb outputmb outputkb " +
					"outputgb stageout",
				Stems: "outputsize outputfilesize",
			},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.OutBytes })},

		{input.Column{
			Name: "budget", Unit: "per core-second", Help: "Highest price that the user pays.",
			Hints: input.Hints{Synonyms: "maxprice maxcost bid", Stems: "budget",
				Meaning: "is a price per core-second"},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.Budget })},

		{input.Column{
			Name: "deadline", Unit: param.Seconds, Help: "Time allowed from contract to completion.",
			Hints: input.Hints{Synonyms: "due", Stems: "deadline", Meaning: "is seconds from the contract"},
		}, amounts(func(w *model.Workload) *[]float64 { return &w.Deadline })},

		{input.Column{
			Name:  "resource",
			Help:  "For the `fixed` scheduler: a name, or a number from 0 among the resources in use.",
			Hints: input.Hints{Synonyms: "targetresource assignedresource"},
		}, labels(func(w *model.Workload) *model.Labels { return &w.Target })},

		{input.Column{
			Name: "user", Aliases: []string{"user_id", "user_name"}, Help: "Owner.",
			Fallbacks: []string{"uid", "owner", "submitter", "login"},
			Hints:     input.Hints{Synonyms: "submittedby", Unless: "time"},
		}, labels(func(w *model.Workload) *model.Labels { return &w.User })},

		{input.Column{
			Name: "arch", Aliases: []string{"architecture"}, Help: "Architecture that a resource must have.",
			Hints: input.Hints{Synonyms: "cpuarch isa"},
		}, labels(func(w *model.Workload) *model.Labels { return &w.Arch })},

		{input.Column{
			Name: "os", Aliases: []string{"operating_system"}, Help: "Operating system that a resource must have.",
			Hints: input.Hints{Synonyms: "opsys"},
		}, labels(func(w *model.Workload) *model.Labels { return &w.OS })},

		// Only logs give this one.
		{storage: inSlice(func(w *model.Workload) *[]float64 { return &w.RecordedWait }, nil)},
	}
	for _, c := range own {
		if c.Of == model.OfJobs {
			columns = append(columns, jobColumn{columnar.InputColumn(c), attribute(c)})
		}
	}
	return columns
}

// csvColumns returns the jobColumns that a CSV file can have.
func csvColumns(own []model.Column) []jobColumn {
	return slices.DeleteFunc(jobColumns(own), func(c jobColumn) bool { return c.read == nil })
}

func jobSchema(columns []jobColumn, mapping input.Mapping) input.Schema {
	schema := input.Schema{
		Mapping:  mapping,
		Ordinary: "bucket codes notes output outputs test tests used",
		Unrelated: "gpu mem disk energy power usage util efficien priority group account wait " +
			"type model version host speed freq score",
	}
	for _, c := range columns {
		schema.Columns = append(schema.Columns, c.Column)
	}
	return schema
}

// CheckColumns refuses a user's column of jobs that is malformed, or whose name is taken.
func CheckColumns(own []model.Column) error {
	return columnar.Check(jobSchema(csvColumns(nil), input.Mapping{}).Columns, own, model.OfJobs)
}
