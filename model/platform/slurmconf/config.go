// Package slurmconf turns a description of nodes, and a Slurm site's own files, into
// machines and their set-up.
//
// Files are first read as text, which runs share. Build lays a sweep's changes over
// that, and only then gives the settings their meaning, by one table for each kind of
// line. So a value means the same in a file and in a sweep.
package slurmconf

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

const (
	maxPartitions = 10_000
	// maxLineEntries is several times the settings that any line has. It keeps DEFAULT lines from multiplying.
	maxLineEntries = 200
)

// Config is a slurm.conf, or a table of nodes, as written. It does not change once it is read.
type Config struct {
	name string
	// isConf is false for a table or a pool, which has none of Slurm's defaults for memory and limits.
	isConf bool
	// version is 2205 for 22.05, or 0 if it is not known.
	version int
	started entry
	globals record
	groups  []group
	// Each of these records starts with its name.
	partitions, nodeSets, downNodes []record
	count                           int
	notices                         []string
}

// group is nodes that were described together.
type group struct {
	names []string
	place
	// These are from slurm.conf, and are applied to hardware.
	defaults, settings record
	hardware           hardware
	partitions         []string
	resource           string
}

// Bytes estimates the memory that it holds.
func (c *Config) Bytes() int64 { return int64(40*c.count + 1000*(len(c.groups)+len(c.partitions))) }

// ClusterName returns that setting, or "".
func (c *Config) ClusterName() string { return c.globals.find("ClusterName").value }

var headingPattern = regexp.MustCompile(`(?i)^#\s*slurm\S* (\d\d\.\d\d)\b(?:.*started at (\S+))?`)

// versionName is no setting of Slurm's. It lets a sweep say what a file's first line may.
const versionName = "version"

var versionPattern = regexp.MustCompile(`^(\d\d)\.(\d\d)(\.\d+)?$`)

func parseVersion(text string) (int, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, errors.New("is not a version of Slurm such as 24.11")
	}
	return strconv.Atoi(match[1] + match[2])
}

// Read reads a slurm.conf.
func Read(file *param.File) (*Config, error) {
	s := &scanner{open: file.OpenIncluded}
	if err := s.scanMain(file); err != nil {
		return nil, err
	}
	c := &Config{name: file.Name, isConf: true, notices: input.Notice(file.Name, s.remarks...)}
	if match := headingPattern.FindStringSubmatch(s.heading); match != nil {
		c.version, _ = parseVersion(match[1]) // the pattern has checked it
		c.started = entry{name: "the controller's start", value: match[2], place: place{file: file.Path, line: 1}}
	}
	var nodeDefaults, partitionDefaults record
	for _, line := range s.lines {
		var err error
		switch head := line[0]; {
		case len(line) > maxLineEntries:
			err = head.errorf("the line has more settings than the limit of %d", maxLineEntries)
		case head.is("NodeName") && strings.EqualFold(head.value, "DEFAULT"):
			nodeDefaults, err = withDefaults(nodeDefaults, line)
		case head.is("NodeName"):
			err = c.addNodeLine(line, nodeDefaults)
		case head.is("PartitionName") && strings.EqualFold(head.value, "DEFAULT"):
			partitionDefaults, err = withDefaults(partitionDefaults, line)
		case head.is("PartitionName"):
			err = c.addPartition(slices.Concat(line[:1], partitionDefaults, line[1:]))
		case head.is("NodeSet"):
			c.nodeSets = append(c.nodeSets, line)
		case head.is("DownNodes"):
			c.downNodes = append(c.downNodes, line)
		case head.is("FrontendName"):
		default:
			c.globals = append(c.globals, line...)
		}
		if err != nil {
			return nil, err
		}
	}
	if c.count == 0 {
		return nil, param.ErrorAt(file.Path, 0, "the file has no NodeName line, so there are no nodes")
	}
	return c, nil
}

// withDefaults adds a DEFAULT line to the earlier ones, which hold where it says nothing.
func withDefaults(earlier, line record) (record, error) {
	kept := slices.DeleteFunc(slices.Clone(earlier), func(e entry) bool { return line.find(e.name).name != "" })
	if len(kept)+len(line) > maxLineEntries {
		return nil, line[0].errorf("the DEFAULT lines have more settings than the limit of %d", maxLineEntries)
	}
	return append(kept, line[1:]...), nil
}

func (c *Config) addNodeLine(line, defaults record) error {
	head := line[0]
	names, err := hosts(head, nodes.MaxNodes)
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return head.errorf("NodeName is empty")
	}
	return c.addGroup(group{
		names: names, place: head.place, defaults: defaults, settings: line[1:], hardware: hardware{weight: 1},
	})
}

func (c *Config) addGroup(g group) error {
	c.groups = append(c.groups, g)
	return checkCount(&c.count, len(g.names), g.place)
}

func checkCount(count *int, more int, at place) error {
	if *count += more; *count > nodes.MaxNodes {
		return at.errorf("there are more nodes than the limit of %d", nodes.MaxNodes)
	}
	return nil
}

func (c *Config) addPartition(r record) error {
	head := r[0]
	switch earlier := c.findPartition(head.value); {
	case head.value == "":
		return head.errorf("PartitionName is empty")
	case earlier >= 0:
		return head.refuse("is already defined on line " + strconv.Itoa(c.partitions[earlier][0].line))
	case len(c.partitions) == maxPartitions:
		return head.errorf("there are more partitions than the limit of %d", maxPartitions)
	}
	// In Slurm, Priority overrides the tier and the factor wherever it stands.
	if both := r.find("Priority"); both.name != "" {
		r = append(r, both)
	}
	c.partitions = append(c.partitions, r)
	return nil
}

func (c *Config) findPartition(name string) int {
	return slices.IndexFunc(c.partitions, func(r record) bool { return r[0].value == name })
}

func hosts(e entry, most int) ([]string, error) {
	names, err := slurmtext.Hosts(e.value, most)
	if err != nil && e.name == "" {
		return nil, e.errorf("%v", err)
	} else if err != nil {
		return nil, e.errorf("%s: %v", e.name, err)
	}
	return names, nil
}

// Pool describes so many cores as nodes of one core each.
func Pool(cores int) *Config {
	names := numbered("n", 1, cores)
	return &Config{count: cores, groups: []group{{names: names, hardware: hardware{cpus: 1}}}}
}

func numbered(stem string, first, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = cmp.Or(stem, "n") + strconv.Itoa(first+i)
	}
	return names
}
