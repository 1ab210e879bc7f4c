package collect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
)

// withheld stands for a value of which only its presence matters.
const withheld = "..."

var (
	number      = regexp.MustCompile(`^\d{1,10}$`)
	numbers     = regexp.MustCompile(`^\d[-\d,:%kK]*$`)
	size        = regexp.MustCompile(`(?i)^[\d.]{1,12}([kmgtp]i?b?)?$`)
	sharing     = regexp.MustCompile(`^(|user|mcs|topo)$`)
	nothing     = regexp.MustCompile(`^$`)
	separator   = regexp.MustCompile(`[,:]`)
	validValues = map[string]*regexp.Regexp{
		"nodes": numbers, "ntasks": number, "cpus-per-task": number, "mincpus": number, "cpus-per-gpu": number,
		"ntasks-per-node": number, "tasks-per-node": number, "ntasks-per-core": number, "ntasks-per-socket": number,
		"ntasks-per-gpu": number, "threads-per-core": number, "mem": size, "mem-per-cpu": size, "mem-per-gpu": size,
		"exclusive": sharing, "array": numbers, "hold": nothing,
	}
)

// shapeFilter cuts a job's command line down to the options that say what it asked for. The rest is the
// user's own: paths, arguments and perhaps secrets.
//
// Slurm joins the words with spaces, so part of a quoted value can pass for an option. A value is therefore
// kept only if it is an amount, or made of names that the cluster has.
type shapeFilter struct {
	names                              *names
	isPartition, isReservation, isGres map[string]bool
}

func (c *collector) newShapeFilter(reservations table) *shapeFilter {
	f := &shapeFilter{c.names, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, partition := range c.partitions {
		f.isPartition[partition.get("PartitionName")] = true
	}
	for _, row := range reservations.rows {
		f.isReservation[reservations.cell(row, "Name")] = true
	}
	for _, node := range c.nodes {
		for _, word := range separator.Split(node.get("Gres"), -1) {
			f.isGres[word] = word != ""
		}
	}
	return f
}

func (f *shapeFilter) apply(text string) string {
	line := slurmtext.ReadSubmitLine(text)
	kept := []string{line.Program}
	for part, options := range line.Parts {
		if part > 0 {
			kept = append(kept, ":")
		}
		for _, o := range options {
			if value, ok := f.value(o); ok {
				kept = append(kept, strings.TrimSuffix("--"+o.Name+"="+value, "="))
			}
		}
	}
	if line.Wraps {
		kept = append(kept, "--wrap="+withheld)
	}
	return strings.Join(kept, " ")
}

// value returns an option's value as it is to be written, and whether to keep the option.
func (f *shapeFilter) value(o slurmtext.Option) (string, bool) {
	if o.IsUnmodelled() { // so that the replay can count such jobs
		return withheld, true
	}
	field, items, isKnown := o.Name, strings.Split(o.Value, ","), map[string]bool(nil)
	switch o.Name {
	case "partition":
		isKnown = f.isPartition
	case "reservation":
		isKnown = f.isReservation
	case "gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket":
		o.Value = strings.ReplaceAll(o.Value, "gres:", "")
		field, items, isKnown = "gres", separator.Split(o.Value, -1), f.isGres
	default:
		valid := validValues[o.Name]
		return o.Value, valid != nil && valid.MatchString(o.Value)
	}
	isStrange := func(item string) bool { return !isKnown[item] && (field != "gres" || !amount.MatchString(item)) }
	if slices.ContainsFunc(items, isStrange) {
		return "", false
	}
	return f.names.in(field, o.Value), true
}
