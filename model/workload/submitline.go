package workload

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// submitOptions are those of a command line that bear on scheduling. A script may have added others.
type submitOptions struct {
	// isWhole says that there was no script.
	isWhole bool
	// leastNodes and mostNodes differ for -N 2-4.
	leastNodes, mostNodes             int32
	tasks, tasksPerNode, coresPerTask int32
	memory, memoryPerCore             int64
	gpusPerNode, gpus, gpusPerTask    gpuCount
	exclusive, hold                   bool
	// throttle is the 4 of --array=1-99%4.
	throttle                                       int32
	features, partition, account, qos, reservation string
}

// submitOption is an option that is read. Slurm has accepted the line, so a value that makes no sense here is
// one that sacct has garbled by dropping its quotes, and is passed over.
type submitOption struct {
	long  string
	short byte
	read  func(o *submitOptions, value string)
}

var submitOptionList = []submitOption{
	{"nodes", 'N', func(o *submitOptions, v string) {
		least, most, _ := strings.Cut(v, "-")
		o.leastNodes = slurmCount(least)
		o.mostNodes = max(o.leastNodes, slurmCount(most))
	}},
	{"ntasks", 'n', func(o *submitOptions, v string) { o.tasks = slurmCount(v) }},
	{"ntasks-per-node", 0, func(o *submitOptions, v string) { o.tasksPerNode = slurmCount(v) }},
	{"tasks-per-node", 0, func(o *submitOptions, v string) { o.tasksPerNode = slurmCount(v) }},
	{"cpus-per-task", 'c', func(o *submitOptions, v string) { o.coresPerTask = slurmCount(v) }},
	{"mem", 0, func(o *submitOptions, v string) {
		if bytes, ok := slurmtext.Memory(v); ok && bytes == 0 {
			o.memory = nodes.AllMemory
		} else {
			o.memory = bytes
		}
	}},
	{"mem-per-cpu", 0, func(o *submitOptions, v string) { o.memoryPerCore, _ = slurmtext.Memory(v) }},
	{"gres", 0, func(o *submitOptions, v string) { o.gpusPerNode = parseGRES(v) }},
	{"gpus", 'G', func(o *submitOptions, v string) { o.gpus, _ = parseGPUs(v) }},
	{"gpus-per-node", 0, func(o *submitOptions, v string) { o.gpusPerNode, _ = parseGPUs(v) }},
	{"gpus-per-task", 0, func(o *submitOptions, v string) { o.gpusPerTask, _ = parseGPUs(v) }},
	// With a value, as in --exclusive=user, a job still gets only the cores that it asks for.
	{"exclusive", 0, func(o *submitOptions, v string) { o.exclusive = v == "" }},
	{"hold", 'H', func(o *submitOptions, _ string) { o.hold = true }},
	{"array", 'a', func(o *submitOptions, v string) {
		_, throttle, _ := strings.Cut(v, "%")
		o.throttle = slurmCount(throttle)
	}},
	{"constraint", 'C', func(o *submitOptions, v string) { o.features = v }},
	{"partition", 'p', func(o *submitOptions, v string) { o.partition = v }},
	{"account", 'A', func(o *submitOptions, v string) { o.account = v }},
	{"qos", 'q', func(o *submitOptions, v string) { o.qos = v }},
	{"reservation", 0, func(o *submitOptions, v string) { o.reservation = v }},
}

// longFlags are the options of sbatch, srun and salloc that take no value, or one only after an equals sign.
var longFlags = strings.Fields(`bell compress contiguous disable-status exact exclusive external-launcher
	get-user-env hold ignore-pbs immediate interactive kill-command kill-on-bad-exit label multi-prog nice no-allocate
	no-bell no-kill no-requeue no-shell overcommit overlap oversubscribe parsable preserve-env propagate pty quiet
	quit-on-interrupt reboot requeue spread-job stepmgr test-only unbuffered use-min-nodes verbose whole x11 bcast`)

// Of the short options, these take no value, and those one only if it is attached.
const shortFlags, shortOptionals = "EHlOQsuvXZ", "IkK"

// submitCommand returns the program of a command line, if it is one that submits, and its arguments.
func submitCommand(line string) (program, arguments string) {
	path, arguments, _ := strings.Cut(line, " ")
	switch program = path[strings.LastIndexByte(path, '/')+1:]; program {
	case "sbatch", "srun", "salloc":
		return program, arguments
	}
	return "", ""
}

func startsSubmitLine(cell []byte) bool {
	path, _, _ := bytes.Cut(cell, []byte(" "))
	program, _ := submitCommand(string(path))
	return program != ""
}

// parseSubmitLine returns the options of one part of a job, which count from 0 and are separated by colons.
func parseSubmitLine(line string, part int) (o submitOptions) {
	program, arguments := submitCommand(line)
	p := submitParser{rest: arguments, isBatch: program == "sbatch"}
	for current := 0; program != "" && current <= part; current++ {
		o = submitOptions{}
		if !p.readPart(&o) && current < part {
			return submitOptions{}
		}
	}
	o.isWhole = program != "" && (!p.isBatch || strings.Contains(line, " --wrap"))
	return o
}

type submitParser struct {
	rest    string
	isBatch bool
}

func (p *submitParser) word() (word string) {
	word, p.rest, _ = strings.Cut(strings.TrimLeft(p.rest, " "), " ")
	return word
}

// value returns the next word, unless that is an option: an empty value leaves no trace in the line.
func (p *submitParser) value() string {
	if next := strings.TrimLeft(p.rest, " "); len(next) > 1 && next[0] == '-' && next[1]-'0' > 9 {
		return ""
	}
	return p.word()
}

// readPart reads options up to the script or program, and reports whether another part follows.
func (p *submitParser) readPart(o *submitOptions) (hasMore bool) {
	for {
		switch word := p.word(); {
		case word == ":":
			return true
		case len(word) < 2 || word[0] != '-' || word == "--" || strings.HasPrefix(word, "--wrap"):
			if !p.isBatch { // each part of srun names its program
				_, p.rest, hasMore = strings.Cut(" "+p.rest, " : ")
			}
			return hasMore
		case word[1] == '-':
			p.readLong(o, word[2:])
		default:
			p.readShort(o, word[1:])
		}
	}
}

func (p *submitParser) readLong(o *submitOptions, word string) {
	name, value, hasValue := strings.Cut(word, "=")
	i := slices.IndexFunc(submitOptionList, func(s submitOption) bool { return s.long == name })
	if i < 0 && name != "" { // a name may be shortened
		i = slices.IndexFunc(submitOptionList, func(s submitOption) bool { return strings.HasPrefix(s.long, name) })
	}
	if i >= 0 {
		name = submitOptionList[i].long
	}
	if !hasValue && !slices.Contains(longFlags, name) && (name != "wait" || !p.isBatch) {
		value = p.value()
	}
	if i >= 0 {
		submitOptionList[i].read(o, value)
	}
}

func (p *submitParser) readShort(o *submitOptions, letters string) {
	for letters != "" && strings.IndexByte(shortOptionals, letters[0]) < 0 {
		letter, value := letters[0], ""
		letters = letters[1:]
		if isFlag := strings.IndexByte(shortFlags, letter) >= 0 || letter == 'W' && p.isBatch; !isFlag {
			if value, letters = letters, ""; value == "" {
				value = p.value()
			}
		}
		i := slices.IndexFunc(submitOptionList, func(s submitOption) bool { return s.short == letter })
		if i >= 0 && letter != 0 {
			submitOptionList[i].read(o, value)
		}
	}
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

// parseGRES finds the GPUs in a list of generic resources such as gpu:a100:2,nvme:1.
func parseGRES(list string) (gpus gpuCount) {
	for item := range strings.SplitSeq(list, ",") {
		item, _, _ = strings.Cut(item, "(") // as in gpu:2(IDX:0-1)
		item = strings.TrimPrefix(strings.TrimPrefix(item, "gres/"), "gres:")
		name, rest, hasMore := strings.Cut(strings.Replace(item, "=", ":", 1), ":")
		if !hasMore {
			rest = "1"
		}
		if more, ok := parseGPUs(rest); ok && name == "gpu" {
			gpus = gpus.plus(more)
		}
	}
	return gpus
}

// plus keeps a kind only if all are of it.
func (g gpuCount) plus(more gpuCount) gpuCount {
	if g.count > 0 && g.kind != more.kind {
		more.kind = ""
	}
	return gpuCount{min(g.count+more.count, maxGPUs), more.kind}
}
