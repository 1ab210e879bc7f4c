package workload

import "github.com/gridsweep/gridsweep/internal/input"

// The columns of a jobs table, in the order of jobSchema.
const (
	idColumn = iota
	miColumn
	runtimeColumn
	coresColumn
	afterColumn
	submitColumn
	estimateColumn
	limitColumn
	inBytesColumn
	outBytesColumn
	budgetColumn
	deadlineColumn
	resourceColumn
	userColumn
	archColumn
	osColumn
)

// jobSchema's hints hold the names that other tools and published traces give these columns.
func jobSchema(mapping input.Mapping) input.Schema {
	return input.Schema{
		Mapping:  mapping,
		Ordinary: "bucket codes notes output outputs test tests used",
		Unrelated: "gpu mem disk energy power usage util efficien priority group account wait " +
			"type model version host speed freq score",
		Columns: []input.Column{
			idColumn: {Name: "id", Aliases: []string{"job_id"}, Hints: input.Hints{
				Synonyms: "taskid job task name key index label", NeededBy: "after",
			}},
			miColumn: {
				Name: "mi", Aliases: []string{"length_mi"}, Alternatives: []string{"runtime"},
				Hints: input.Hints{
					Synonyms: "length work workload mips ops size",
					Stems:    "instruction flop cycles gridlet cloudletlength",
					Unless:   "name",
					Meaning:  "is millions of instructions, and runtime seconds",
				},
			},
			runtimeColumn: {Name: "runtime", Alternatives: []string{"mi"}, Hints: input.Hints{
				Synonyms: "duration dur run exec execution service burst cputime time seconds delay",
				Stems: "runtime runningtime durat elapsed exectime executiontime processingtime servicetime " +
					"computetime",
				Unless: "estimat req expect predict max limit", Meaning: "is in seconds",
			}},
			coresColumn: {
				Name: "cores", Aliases: []string{"cpus", "pes", "procs", "processors", "requested_number_of_resources"},
				// As in Slurm, a job that asks only for nodes has a core on each.
				Fallbacks: []string{"nodes"},
				Hints: input.Hints{
					Synonyms: "cpu core vcpu vcore proc processor pe slot thread tasks ranks width size parallelism " +
						"np ppn res resources tres nodes workers nodecount nodecnt numnode hostcount numhosts " +
						"plancpu cpumilli millicpu mpiranks mpitasks",
					Stems:  "cores cpus processors perno",
					Unless: "time hour second sec list name", Meaning: "counts those on all of a job's nodes",
				},
			},
			afterColumn: {Name: "after", Aliases: []string{"parents", "depends_on", "dependencies"}, Hints: input.Hints{
				Synonyms: "dep parent pred prev previous requires needs upstream afterok follows blockedby " +
					"waitfor waitsfor waiton waitson waitingfor waitingon runafter startafter " +
					"children child succ edges",
				Stems:  "depend predec preced prereq parent successor",
				Unless: "count num", Meaning: "lists a job's parents, not its children",
			}},
			submitColumn: {
				Name: "submit", Aliases: []string{"submit_time", "submission_time", "arrival", "release"},
				Hints: input.Hints{
					Synonyms: "subtime created creation ctime queued queuetime qtime timestamp eligible ready issued " +
						"issue entry scheduled available notbefore earlieststart offset " +
						"time date datetime epoch ts t when start begin launch",
					Stems:  "submi arriv releas creat enqueue",
					Unless: "by user line dir host", Meaning: "is a moment, in seconds",
				},
			},
			estimateColumn: {Name: "estimate", Hints: input.Hints{
				Synonyms: "est estruntime estduration userest guess", Stems: "estimat expected predicted",
				Unless: "start end finish cost", Meaning: "is in seconds",
			}},
			limitColumn: {Name: "limit", Aliases: []string{"time_limit", "walltime"}, Hints: input.Hints{
				Synonyms: "reqtime requesttime requestedtime timereq timerequested maxtime timeout wall hrt tlimit",
				Stems: "timelimit walltime wallclock wclimit maxruntime maxduration " +
					"reqruntime requestedruntime runtimereq requestedduration",
				Meaning: "is in seconds",
			}},
			inBytesColumn: {Name: "in_bytes", Aliases: []string{"input_bytes"}, Hints: input.Hints{
				Synonyms: "bytesin insize sizein datain indata inputdata datasize filesize inmb inputmb inputkb " +
					"inputgb stagein uploadsize transfersize payload",
				Stems: "inputsize inputfilesize", Meaning: "is in bytes",
			}},
			outBytesColumn: {Name: "out_bytes", Aliases: []string{"output_bytes"}, Hints: input.Hints{
				Synonyms: "bytesout outsize sizeout dataout outdata outputdata resultsize outmb outputmb outputkb " +
					"outputgb stageout",
				Stems: "outputsize outputfilesize", Meaning: "is in bytes",
			}},
			budgetColumn: {Name: "budget", Hints: input.Hints{
				Synonyms: "maxprice maxcost bid", Stems: "budget", Meaning: "is a price per core-second",
			}},
			deadlineColumn: {Name: "deadline", Hints: input.Hints{
				Synonyms: "due", Stems: "deadline", Meaning: "is seconds from the contract",
			}},
			resourceColumn: {Name: "resource", Hints: input.Hints{
				Synonyms: "targetresource assignedresource",
			}},
			userColumn: {
				Name: "user", Aliases: []string{"user_id", "user_name"},
				Fallbacks: []string{"uid", "owner", "submitter", "login"},
				Hints:     input.Hints{Synonyms: "submittedby", Unless: "time"},
			},
			archColumn: {Name: "arch", Aliases: []string{"architecture"}, Hints: input.Hints{
				Synonyms: "cpuarch isa",
			}},
			osColumn: {Name: "os", Aliases: []string{"operating_system"}, Hints: input.Hints{
				Synonyms: "opsys",
			}},
		},
	}
}
