package collect

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/runner/slurm"
)

// How long a command may take. Slurm's clients wait for ever on a database that hangs.
var usualPatience, patienceForJobs = 3 * time.Minute, 15 * time.Minute

var askSlurm = slurm.Ask

func ask(ctx context.Context, patience time.Duration, program string, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	output, err := askSlurm(limited, program, args...)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return "", fmt.Errorf("%s gave no answer within %v", program, patience)
	}
	return output, err
}

func askDatabase(ctx context.Context, args ...string) (string, error) {
	return ask(ctx, usualPatience, "sacctmgr", append([]string{"--readonly", "--parsable2", "show"}, args...)...)
}

// record holds what scontrol says of the cluster, a node or a partition, by names in lower case.
type record map[string]string

// get returns "" for a value that is not set.
func (r record) get(name string) string {
	switch value := r[strings.ToLower(name)]; value {
	case "(null)", "N/A":
		return ""
	default:
		return value
	}
}

// settingLine allows for the numbers that Slurm gives to several scripts, as in Prolog[0].
var settingLine = regexp.MustCompile(`(?m)^(\w+)(?:\[\d+\])? *= *(.*?)\s*$`)

// parseSettings reads the output of show config.
func parseSettings(text string) record {
	settings := record{}
	for line := range strings.Lines(text) {
		if match := settingLine.FindStringSubmatch(line); match != nil {
			if name := strings.ToLower(match[1]); settings[name] == "" {
				settings[name] = match[2]
			}
		}
	}
	return settings
}

// freeText starts the fields that administrators write, which may look like others.
var freeText = regexp.MustCompile(` (Reason|Comment|Extra)=`)

// parseRecords reads the lines of scontrol --oneliner that start with a key.
func parseRecords(text, key string) (records []record) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, key+"=") {
			continue
		}
		r := record{}
		for field := range strings.FieldsSeq(freeText.Split(line, 2)[0]) {
			if name, value, ok := strings.Cut(field, "="); ok {
				r[strings.ToLower(name)] = value
			}
		}
		records = append(records, r)
	}
	return records
}
