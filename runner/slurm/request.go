package slurm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// request is what the user asks of sbatch, by options and by variables. It is recorded, so that an attempt made from
// another shell asks the same.
type request struct {
	// Words and Variables are passed on.
	Words, Variables []string
	// Clusters and Dependency are the values of those options.
	Clusters, Dependency string
	// Output and Error are absolute filename patterns, or "".
	Output, Error string
	// Throttle is the most tasks that may run at once, or 0.
	Throttle int
}

// optionVariables are the variables that our own options would override, in the order in which sbatch reads them.
var optionVariables = []struct{ variable, option string }{
	{"SBATCH_CLUSTERS", "clusters"},
	{"SLURM_CLUSTERS", "clusters"},
	{"SBATCH_JOB_NAME", "job-name"},
	{"SBATCH_OPEN_MODE", "open-mode"},
	{"SBATCH_ERROR", "error"},
	{"SBATCH_INPUT", "input"},
	{"SBATCH_OUTPUT", "output"},
}

// refusedOptions says why each cannot be passed on.
var refusedOptions = map[string]string{
	"chdir":     "the jobs are recognised by their working folder",
	"uid":       "only your own jobs can be followed",
	"wait":      "run waits for the jobs unless --detach is given",
	"wrap":      "gridsweep supplies the script",
	"test-only": "it queues no job",
	"help":      "it queues no job",
	"usage":     "it queues no job",
	"version":   "it queues no job",
}

// parseRequest reads sbatch's options and the environment. Relative paths start from the folder working.
func parseRequest(words, environment []string, working string, notify func(string)) (r request, err error) {
	options, err := splitOptions(words)
	if err != nil {
		return r, err
	}
	for _, o := range append(r.readVariables(environment, notify), options...) {
		if err := r.add(o, working); err != nil {
			return r, err
		}
	}
	return r, nil
}

// readVariables keeps the variables to pass on, and returns the others as options.
func (r *request) readVariables(environment []string, notify func(string)) (options []option) {
	values := map[string]string{}
	for _, setting := range environment {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	for _, v := range optionVariables {
		if value := values[v.variable]; value != "" {
			options = append(options, option{v.option, value, []string{"--" + v.option + "=" + value}})
		}
		delete(values, v.variable)
	}
	for name, value := range values {
		switch {
		case name == "SBATCH_ARRAY_INX" && strings.HasPrefix(value, "%"):
			options = append(options, option{"array", value, []string{name}})
		case name == "SBATCH_ARRAY_INX" || name == "SBATCH_WAIT":
			notify(name + " is ignored, since gridsweep makes the arrays and follows them")
		case strings.HasPrefix(name, "SBATCH_"):
			r.Variables = append(r.Variables, name+"="+value)
		}
	}
	slices.Sort(r.Variables)
	return options
}

func (r *request) add(o option, working string) error {
	const refusal = "this option cannot be passed on to sbatch; %s"
	if why, refused := refusedOptions[o.name]; refused {
		return param.ErrorIn("--"+o.name, refusal, why)
	}
	switch o.name {
	case "array":
		digits, isThrottle := strings.CutPrefix(o.value, "%")
		throttle, err := strconv.ParseUint(digits, 10, 31)
		if !isThrottle || err != nil || throttle == 0 {
			const why = "--shards sets the number of tasks, and --array=%N alone lets N of them run at once"
			return param.ErrorIn("--array", refusal, why)
		}
		r.Throttle = int(throttle)
	case "cluster", "clusters":
		r.Clusters = o.value
	case "dependency":
		r.Dependency = o.value
	case "output":
		r.Output = patternIn(working, o.value)
	case "error":
		r.Error = patternIn(working, o.value)
	case "input":
		r.Words = append(r.Words, "--input="+patternIn(working, o.value))
	default:
		r.Words = append(r.Words, o.words...)
	}
	return nil
}

// The options of sbatch 24.11. Those without a value include those whose value is optional, and so must be attached.
var (
	optionsWithValue = strings.Fields(`
		account acctg-freq array batch bb bbf begin chdir cluster cluster-constraint clusters comment constraint
		container container-id context core-spec cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline
		delay-boot dependency distribution error exclude export export-file extra extra-node-info gid gpu-bind
		gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input job-name
		kill-on-invalid-dep licenses mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus
		network nodefile nodelist nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket
		ntasks-per-tres open-mode output partition prefer priority profile qos reservation segment signal
		sockets-per-node switches tasks-per-node thread-spec threads-per-core time time-min tmp tres-bind
		tres-per-task uid wait-all-nodes wckey wrap`)
	optionsWithoutValue = strings.Fields(`
		contiguous exclusive get-user-env help hold ignore-pbs nice no-kill no-requeue oom-kill-step overcommit
		oversubscribe parsable propagate quiet reboot requeue resv-ports spread-job stepmgr test-only usage
		use-min-nodes verbose version wait`)
	shortOptions = map[byte]string{
		'A': "account", 'a': "array", 'B': "extra-node-info", 'b': "begin", 'C': "constraint", 'c': "cpus-per-task",
		'D': "chdir", 'd': "dependency", 'e': "error", 'F': "nodefile", 'G': "gpus", 'H': "hold", 'h': "help",
		'i': "input", 'J': "job-name", 'k': "no-kill", 'L': "licenses", 'M': "clusters", 'm': "distribution",
		'N': "nodes", 'n': "ntasks", 'O': "overcommit", 'o': "output", 'p': "partition", 'Q': "quiet", 'q': "qos",
		'S': "core-spec", 's': "oversubscribe", 't': "time", 'V': "version", 'v': "verbose", 'W': "wait",
		'w': "nodelist", 'x': "exclude",
	}
)

// option is one of sbatch's options.
type option struct {
	// name is the full long name, or "" for an option of a plugin or of a later Slurm.
	name, value string
	// words spell the option as the user did.
	words []string
}

// splitOptions reads words as sbatch does: a long name may be abbreviated, and short options may share a dash.
func splitOptions(words []string) (options []option, err error) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if !strings.HasPrefix(word, "-") || word == "-" || word == "--" {
			const cause = "%q is not an option, and sbatch would run it as the script; write a value as --option=VALUE"
			return nil, param.ErrorIn("--slurm", cause, word)
		}
		o, hasValue, rest := firstOption(word)
		if rest != "" {
			words = append([]string{"-" + rest}, words...)
		}
		needsValue := !hasValue && slices.Contains(optionsWithValue, o.name)
		if needsValue && len(words) == 0 {
			return nil, param.ErrorIn(o.words[0], "this option of sbatch needs a value")
		}
		if needsValue || !hasValue && o.name == "" && len(words) > 0 && !strings.HasPrefix(words[0], "-") {
			o.value = words[0]
			o.words = append(o.words, words[0])
			words = words[1:]
		}
		options = append(options, o)
	}
	return options, nil
}

// firstOption reads the option that a word starts with. The letters in rest are further short options.
func firstOption(word string) (o option, hasValue bool, rest string) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, hasValue := strings.Cut(long, "=")
		return option{fullName(name), value, []string{word}}, hasValue, ""
	}
	name, rest := shortOptions[word[1]], word[2:]
	if slices.Contains(optionsWithoutValue, name) && name != "no-kill" {
		return option{name, "", []string{word[:2]}}, false, rest
	}
	return option{name, rest, []string{word}}, rest != "", ""
}

func fullName(abbreviation string) string {
	var matches []string
	for _, name := range slices.Concat(optionsWithValue, optionsWithoutValue) {
		if name == abbreviation {
			return name
		}
		if strings.HasPrefix(name, abbreviation) {
			matches = append(matches, name)
		}
	}
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}
