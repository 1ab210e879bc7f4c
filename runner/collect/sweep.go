package collect

import (
	"bytes"
	"cmp"
	_ "embed" // for the template
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/dustin/go-humanize/english"
)

//go:embed sweep.yaml.tmpl
var sweepText string

type namedFile struct{ Key, Path string }

// whatIf is a case that the sweep offers.
type whatIf struct{ Label, Settings string }

func (c *collector) sweep() ([]byte, error) {
	keys := map[string]string{
		configFile: "platform.slurm_conf", jobsFile: "workload.file", associationsFile: "platform.accounts",
		qosFile: "platform.qos", reservationsFile: "platform.slurm_reservations", eventsFile: "platform.node_events",
	}
	var files []namedFile
	for _, file := range c.files {
		files = append(files, namedFile{keys[file.Name], c.Folder + "/" + file.Name})
	}
	slices.SortStableFunc(files, func(a, b namedFile) int { return cmp.Compare(a.Key[0], b.Key[0]) })
	cluster := c.settings.get("ClusterName")
	if c.Disguise {
		cluster = "a Slurm cluster"
	}
	form, err := template.New("").Funcs(template.FuncMap{"quote": strconv.Quote, "comment": comment}).Parse(sweepText)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = form.Execute(&text, map[string]any{
		"Title": fmt.Sprintf("A twin of %s, %s", cluster, c.dates()), "Files": files, "WarmUp": c.warmUp(),
		"FairShare": usesFairShare(c.settings), "Disguised": c.Disguise, "Gaps": c.gaps, "WhatIfs": c.whatIfs(),
	})
	return text.Bytes(), err
}

// comment breaks a sentence into the lines of a comment.
func comment(sentence string) string {
	const width = 80
	var lines []string
	for word := range strings.FieldsSeq(sentence) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n#   ")
}

func (c *collector) dates() string {
	return c.Period.Since.Format(time.DateOnly) + " to " + c.Period.Until.Add(-time.Second).Format(time.DateOnly)
}

// warmUp returns the seconds from the first job, where the replay's clock starts, to the period.
func (c *collector) warmUp() int64 {
	first, err := time.Parse(slurmTime, c.log.firstArrival)
	if err != nil {
		return 0
	}
	return max(0, c.Period.Since.Unix()-first.Unix())
}

func (c *collector) whatIfs() []whatIf {
	const nodesForEachNew, firstWeight = 20, 10000
	node, kind := c.nodeToBuy()
	more := (len(c.nodes) + nodesForEachNew - 1) / nodesForEachNew
	label := english.Plural(more, "more "+kind, "")
	all := []whatIf{
		{label, "platform.add_nodes: " + strconv.Quote(fmt.Sprintf("%d like %s", more, node))},
		{"two days at most", "workload.max_limit: 2d"},
	}
	if !slices.ContainsFunc(c.files, func(f File) bool { return f.Name == associationsFile }) {
		return all
	}
	weight, _ := strconv.ParseInt(c.settings.get("PriorityWeightFairShare"), 10, 64) // priority/basic has none
	weight = min(cmp.Or(4*weight, firstWeight), math.MaxUint32)
	settings := fmt.Sprint("platform.slurm.PriorityWeightFairShare: ", weight)
	if !usesMultifactor(c.settings) {
		settings += ", platform.slurm.PriorityType: multifactor"
	}
	return append(all, whatIf{"more fair share", settings})
}

// nodeToBuy returns the last node with GPUs that is in a partition, or else the last without: often the newest.
func (c *collector) nodeToBuy() (name, kind string) {
	for _, node := range c.nodes {
		hasGPUs := strings.Contains(node.get("Gres"), "gpu")
		switch inUse := node.get("Partitions") != ""; {
		case inUse && hasGPUs:
			name, kind = node.get("NodeName"), "GPU node"
		case name == "" || inUse && kind == "node":
			name, kind = node.get("NodeName"), "node"
		}
	}
	return c.names.node(name), kind
}

func (c *collector) summary() string {
	return fmt.Sprintf("Collected %s of %s on %s, %s, with the lead-in.", english.Plural(c.log.jobs, "job", ""),
		english.Plural(c.log.users(), "user", ""), english.Plural(len(c.nodes), "node", ""), c.dates())
}
