package workload

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// submitOptions are those of a command line that bear on scheduling. A script may have added others.
type submitOptions struct {
	// isWhole says that there was no script.
	isWhole bool
	// hasUnmodelled says that some option would have changed where or when the job ran.
	hasUnmodelled bool
	// leastNodes and mostNodes differ for -N 2-4.
	leastNodes, mostNodes             int32
	tasks, tasksPerNode, coresPerTask int32
	memory, memoryPerCore             int64
	gpusPerNode, gpus, gpusPerTask    gpuCount
	exclusive, hold                   bool
	// limit is --time in seconds, or 0.
	limit float64
	// throttle is the 4 of --array=1-99%4.
	throttle                                       int32
	features, partition, account, qos, reservation string
}

// set takes an option. Slurm has accepted the line, so a value that makes no sense here is one that sacct has
// garbled by dropping its quotes, and is passed over.
func (o *submitOptions) set(name, value string) {
	switch name {
	case "nodes":
		least, most, _ := strings.Cut(value, "-")
		o.leastNodes = slurmCount(least)
		o.mostNodes = max(o.leastNodes, slurmCount(most))
	case "ntasks":
		o.tasks = slurmCount(value)
	case "ntasks-per-node", "tasks-per-node":
		o.tasksPerNode = slurmCount(value)
	case "cpus-per-task":
		o.coresPerTask = slurmCount(value)
	case "mem":
		if bytes, ok := slurmtext.Memory(value); ok {
			o.memory = cmp.Or(bytes, nodes.AllMemory)
		}
	case "mem-per-cpu":
		o.memoryPerCore, _ = slurmtext.Memory(value)
	case "gres":
		o.gpusPerNode = cmp.Or(parseGRES(value), o.gpusPerNode)
	case "gpus":
		o.gpus, _ = parseGPUs(value)
	case "gpus-per-node":
		o.gpusPerNode, _ = parseGPUs(value)
	case "gpus-per-task":
		o.gpusPerTask, _ = parseGPUs(value)
	case "exclusive": // with a value, as in --exclusive=user, a job still gets only the cores that it asks for
		o.exclusive = value == ""
	case "time":
		if seconds, ok := slurmtext.Limit(value); ok && !math.IsInf(seconds, 1) {
			o.limit = seconds
		}
	case "hold":
		o.hold = true
	case "array":
		_, throttle, _ := strings.Cut(value, "%")
		o.throttle = slurmCount(throttle)
	case "constraint":
		o.features = value
	case "partition":
		o.partition = value
	case "account":
		o.account = value
	case "qos":
		o.qos = value
	case "reservation":
		o.reservation = value
	}
}

func startsSubmitLine(cell []byte) bool { return slurmtext.SubmitProgram(string(cell)) != "" }

// parseSubmitLine returns the options of one part of a job. Parts count from 0.
func parseSubmitLine(text string, part int) (o submitOptions) {
	line := slurmtext.ReadSubmitLine(text)
	o.isWhole = !line.HasScript()
	if part < len(line.Parts) {
		for _, option := range line.Parts[part] {
			o.set(option.Name, option.Value)
			o.hasUnmodelled = o.hasUnmodelled || option.IsUnmodelled()
		}
	}
	return o
}

// slurmCount reads a count, which Slurm may write as 2K, or returns 0.
func slurmCount(text string) int32 {
	const most = 1 << 30
	if count, err := strconv.ParseUint(text, 10, 30); err == nil || text == "" {
		return int32(count)
	}
	if count, ok := slurmtext.Scaled(text, 1); ok && count < most {
		return int32(count)
	}
	return 0
}
