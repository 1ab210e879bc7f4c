package form

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
)

// ownLabels names the fields whose keys read badly.
var ownLabels = map[string]string{
	"workload.jobs": "Number of jobs", "workload.mean_mi": "Mean length", "platform.mips": "Speed of a core",
	"platform.resources": "Number of resources", platformFile: "Resource file", platformPolicy: "Queue policy",
	"brokers.layout": "Layout of brokers", param.LowerPrefix + "name": "Lower scheduler",
	"workload.in_bytes": "Input size", "workload.out_bytes": "Output size",
	"workload.bytes_deviation": "Size deviation", "workload.max_cores": "Max cores of a job",
	"workload.min_stretch": "Min stretch of a job", "workload.max_stretch": "Max stretch of a job",
	"workload.min_budget": "Min budget of a job", "workload.max_budget": "Max budget of a job",
	"scheduler.bundle": "Grouping", "scheduler.bundle_bytes": "Data of a group",
	"scheduler.count_own": "Counting own jobs",
}

// plainGroups are left out of labels, as a field's section or fold says as much.
var plainGroups = []string{"workload", "platform", "scheduler", "brokers", "grid", "launcher", "information"}

var keyWords = strings.NewReplacer("_", " ", ".", " ", "mips", "MIPS", "ccr", "CCR")

// label returns the name of a field: the preset's, or its key in words, less the group where that is plain.
func (p *preset) label(key string) string {
	for _, labels := range []map[string]string{p.Labels, ownLabels} {
		if label, ok := labels[key]; ok {
			return label
		}
	}
	switch group, name, _ := strings.Cut(key, "."); {
	case name == "name":
		key = group
	case name != "kind" && slices.Contains(plainGroups, group):
		key = name
	}
	return words.Capitalised(keyWords.Replace(key))
}

// title is a field's label, with its scheduler if the form has two.
func (u *setup) title(f field) string {
	if f.scheduler != "" && u.rival.isScheduler() {
		return u.preset.label(f.Key) + " of " + f.scheduler
	}
	return u.preset.label(f.Key)
}

// keyOrQuotation matches a user's quoted text too, so that it is left alone.
var keyOrQuotation = regexp.MustCompile(`"(\\.|[^"\\])*"|\b[a-z]+(\.[a-z_]+)+`)

// relabel names the parameters in a text as the form does.
func (u *setup) relabel(text string) string {
	return keyOrQuotation.ReplaceAllStringFunc(text, func(key string) string {
		if _, isOffered := u.declared(key); isOffered {
			return "“" + u.preset.label(key) + "”"
		}
		return key
	})
}
