package slurmtext

import (
	"slices"
	"strings"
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

// Option is one of sbatch's options. Those that give a job's shape are the same for srun and salloc.
type Option struct {
	// Name is the full long name, or "" for an option of a plugin or of a later Slurm.
	Name, Value string
	HasValue    bool
	// Words spell the option as the user did.
	Words []string
}

// LacksValue reports whether the words ended before the option's value.
func (o Option) LacksValue() bool { return !o.HasValue && slices.Contains(optionsWithValue, o.Name) }

// IsOption reports whether a word starts an option. The first that does not is the script.
func IsOption(word string) bool { return strings.HasPrefix(word, "-") && word != "-" && word != "--" }

// NextOption reads words, of which the first IsOption, as sbatch does: a long name may be abbreviated,
// and short options may share a dash. An unknown option takes only a value that is attached to it.
func NextOption(words []string) (o Option, rest []string) {
	o, letters := firstOption(words[0])
	rest = words[1:]
	if letters != "" {
		rest = append([]string{"-" + letters}, rest...)
	}
	if o.LacksValue() && len(rest) > 0 {
		return Option{o.Name, rest[0], true, append(o.Words, rest[0])}, rest[1:]
	}
	return o, rest
}

// firstOption reads the option that a word starts with. The letters in rest are further short options.
func firstOption(word string) (o Option, rest string) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, hasValue := strings.Cut(long, "=")
		return Option{fullName(name), value, hasValue, []string{word}}, ""
	}
	name, rest := shortOptions[word[1]], word[2:]
	if slices.Contains(optionsWithoutValue, name) && name != "no-kill" {
		return Option{name, "", false, []string{word[:2]}}, rest
	}
	return Option{name, rest, rest != "", []string{word}}, ""
}

func fullName(abbreviation string) string {
	if slices.Contains(optionsWithValue, abbreviation) || slices.Contains(optionsWithoutValue, abbreviation) {
		return abbreviation
	}
	var matches []string
	for _, name := range slices.Concat(optionsWithValue, optionsWithoutValue) {
		if strings.HasPrefix(name, abbreviation) {
			matches = append(matches, name)
		}
	}
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}
