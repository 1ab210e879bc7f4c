package slurm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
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

// option is one of sbatch's options.
type option struct {
	// name is the full long name, or "" for an option of a plugin or of a later Slurm.
	name, value string
	// words spell the option as the user did.
	words []string
}

// splitOptions reads words that must all be options. A word after an unknown option is taken as its value.
func splitOptions(words []string) (options []option, err error) {
	for len(words) > 0 {
		if !slurmtext.IsOption(words[0]) {
			const cause = "%q is not an option, and sbatch would run it as the script; write a value as --option=VALUE"
			return nil, param.ErrorIn("--slurm", cause, words[0])
		}
		var o slurmtext.Option
		o, words = slurmtext.NextOption(words)
		if o.LacksValue() {
			return nil, param.ErrorIn(o.Words[0], "this option of sbatch needs a value")
		}
		if !o.HasValue && o.Name == "" && len(words) > 0 && !strings.HasPrefix(words[0], "-") {
			o.Value, o.Words, words = words[0], append(o.Words, words[0]), words[1:]
		}
		options = append(options, option{o.Name, o.Value, o.Words})
	}
	return options, nil
}
