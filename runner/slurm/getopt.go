package slurm

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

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
