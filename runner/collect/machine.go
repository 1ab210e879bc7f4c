package collect

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
)

// mostNodes is far more than Slurm can manage.
const mostNodes = 1 << 20

const allNodes = "ALL"

// socketsOfGres is what scontrol adds to a node's Gres, as in gpu:4(S:0-1).
var socketsOfGres = regexp.MustCompile(`\([^)]*\)`)

// readMachine reads the nodes and the partitions, hidden ones included.
func (c *collector) readMachine(ctx context.Context) (err error) {
	show := func(entity, key string) ([]record, error) {
		output, err := ask(ctx, usualPatience, "scontrol", "--local", "--all", "--oneliner", "show", entity)
		records := parseRecords(output, key)
		if err == nil && len(records) == 0 {
			err = errors.New("scontrol shows no " + entity + "; if PrivateData hides them, ask an operator to run this")
		}
		return records, err
	}
	if c.nodes, err = show("nodes", "NodeName"); err != nil {
		return err
	}
	if c.partitions, err = show("partitions", "PartitionName"); err != nil {
		return err
	}
	for _, node := range c.nodes {
		node["cpus"], node["features"] = node.get("CPUTot"), node.get("AvailableFeatures")
		node["gres"] = socketsOfGres.ReplaceAllString(node.get("Gres"), "")
		c.isNode[node.get("NodeName")] = true
	}
	unseen := map[string]bool{}
	for _, partition := range c.partitions {
		partition.spreadJobDefaults()
		known, others := c.splitNodes(partition.get("Nodes"))
		partition["nodes"] = known
		for _, name := range others {
			unseen[name] = true
		}
		if partition.get("PreemptMode") == c.settings.get("PreemptMode") { // inherited, so that a sweep can change both
			delete(partition, "preemptmode")
		}
	}
	if len(unseen) > 0 {
		c.lack(nil, "Partitions name %s that scontrol does not show, such as future ones or cloud nodes that are "+
			"off. They are left out.", english.Plural(len(unseen), "node", ""))
	}
	return nil
}

// reopenPartitions keeps the replay from rejecting the jobs of a partition that has been closed since they ran,
// as for maintenance.
func (c *collector) reopenPartitions() {
	for _, partition := range c.partitions {
		name, state := partition.get("PartitionName"), partition.get("State")
		if state != "" && state != "UP" && c.log.wasOpen[name] {
			delete(partition, "state")
			c.lack(nil, "The partition %s is %s now, but jobs of the log ran in it. It is taken to be UP all the time.",
				c.names.partitions.of(name), state)
		}
	}
}

// splitNodes parts a host list into a list of the machine's nodes, and the names of others.
func (c *collector) splitNodes(list string) (known string, others []string) {
	if list == allNodes {
		return list, nil
	}
	names, err := slurmtext.Hosts(list, mostNodes)
	if err != nil {
		return "", []string{list}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		if !c.isNode[name] {
			others = append(others, name)
		}
		return !c.isNode[name]
	})
	return slurmtext.HostList(names), others
}
