package collect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/param"
)

// setting is one that affects scheduling.
type setting struct {
	name string
	// idle lists the values, as scontrol prints them, that are not worth writing in any version of Slurm.
	idle string
}

// The types of plugins are written even at their defaults, since those have changed between versions.
var clusterSettings = []setting{
	{"SchedulerType", ""}, {"SchedulerParameters", ""},
	{"SelectType", ""}, {"SelectTypeParameters", "NONE"}, {"GresTypes", ""},
	{"PriorityType", ""}, {"PriorityFlags", ""}, {"PriorityCalcPeriod", ""}, {"PriorityDecayHalfLife", ""},
	{"PriorityMaxAge", ""}, {"PriorityFavorSmall", "No"}, {"PriorityUsageResetPeriod", "NONE"},
	{"PriorityWeightAge", ""}, {"PriorityWeightAssoc", "0"}, {"PriorityWeightFairShare", ""},
	{"PriorityWeightJobSize", ""}, {"PriorityWeightPartition", ""}, {"PriorityWeightQOS", ""},
	{"PriorityWeightTRES", ""}, {"FairShareDampeningFactor", "1"}, {"PrioritySiteFactorPlugin", "site_factor/none"},
	{"PreemptType", "preempt/none"}, {"PreemptMode", "OFF"}, {"PreemptExemptTime", "00:00:00 NONE"},
	{"PreemptParameters", ""}, {"JobRequeue", "1"},
	{"AccountingStorageEnforce", "none"}, {"EnforcePartLimits", "NO"},
	{"DefMemPerCPU", "UNLIMITED"}, {"DefMemPerNode", "UNLIMITED"}, {"MaxMemPerCPU", "UNLIMITED"},
	{"MaxMemPerNode", "UNLIMITED"}, {"OverTimeLimit", "0"}, {"ResvOverRun", "0"},
	{"CompleteWait", "0"}, {"TopologyPlugin", "topology/none topology/default topology/flat"},
	{"SuspendTime", "INFINITE NONE"}, {"Licenses", ""}, {"JobSubmitPlugins", ""}, {"CliFilterPlugins", ""},
	{"DefMemPerGPU", ""}, {"DefCPUPerGPU", ""}, {"NodeFeaturesPlugins", ""}, {"BurstBufferType", "burst_buffer/none"},
	{"MCSPlugin", "mcs/none"}, {"RequeueExit", ""}, {"RequeueExitHold", ""}, {"FederationParameters", ""},
}

// Of these, which are not modelled, only the presence is written: their values are paths and names of groups.
var (
	privateClusterSettings = []setting{
		{"Prolog", ""}, {"PrologSlurmctld", ""}, {"Epilog", ""}, {"EpilogSlurmctld", ""},
	}
	privatePartitionSettings = []setting{{"AllowGroups", "ALL"}}
)

var nodeSettings = []setting{
	{"CPUs", ""}, {"Sockets", ""}, {"CoresPerSocket", ""}, {"ThreadsPerCore", ""}, {"RealMemory", ""},
	{"CoreSpecCount", "0"}, {"CPUSpecList", ""}, {"MemSpecLimit", "0"}, {"Gres", ""}, {"Features", ""}, {"Weight", "1"},
}

var partitionSettings = []setting{
	{"Nodes", ""}, {"Default", "NO"}, {"State", "UP"}, {"PriorityTier", "1"}, {"PriorityJobFactor", "1"}, {"QOS", ""},
	{"DefaultTime", "NONE"}, {"MaxTime", "UNLIMITED"}, {"MinNodes", "0"}, {"MaxNodes", "UNLIMITED"},
	{"OverTimeLimit", "NONE"}, {"PreemptMode", ""}, {"GraceTime", "0"}, {"OverSubscribe", "NO"},
	{"ExclusiveUser", "NO"}, {"LLN", "NO"}, {"ReqResv", "NO"}, {"SelectTypeParameters", "NONE"},
	{"MaxCPUsPerNode", "UNLIMITED"}, {"MaxCPUsPerSocket", "UNLIMITED"}, {"DefMemPerCPU", "UNLIMITED"},
	{"DefMemPerNode", "UNLIMITED"}, {"MaxMemPerCPU", "UNLIMITED"}, {"MaxMemPerNode", "UNLIMITED"},
	{"TRESBillingWeights", ""}, {"AllowAccounts", "ALL"}, {"DenyAccounts", ""}, {"AllowQOS", "ALL"}, {"DenyQOS", ""},
	{"DefMemPerGPU", ""}, {"DefCPUPerGPU", ""}, {"ExclusiveTopo", "NO"}, {"Exclusive", "NO"}, {"RootOnly", "NO"},
	{"Alternate", ""},
}

// readSettings asks the controller rather than reading slurm.conf. That also serves sites with no such
// file on their login nodes, and shows defaults, included files and changes made with scontrol.
func (c *collector) readSettings(ctx context.Context) error {
	output, err := ask(ctx, usualPatience, "scontrol", "--local", "show", "config")
	if err != nil {
		return err
	}
	c.settings = parseSettings(output)
	c.settings.spreadJobDefaults()
	if c.settings.get("ClusterName") == "" {
		return fmt.Errorf("scontrol show config names no cluster; it printed %s", param.Quote(output))
	}
	if !strings.HasSuffix(c.settings.get("AccountingStorageType"), "slurmdbd") {
		return param.ErrorAt("sacct", 0, "this cluster has no accounting database, so there are no past jobs to "+
			"replay; it needs slurmdbd and AccountingStorageType=accounting_storage/slurmdbd")
	}
	return nil
}

// spreadJobDefaults undoes scontrol's gathering of DefMemPerGPU and DefCpuPerGPU into one list.
func (r record) spreadJobDefaults() {
	for name, value := range slurmtext.Pairs(r.get("JobDefaults")) {
		r[strings.ToLower(name)] = value
	}
}

func usesFairShare(settings record) bool {
	weight := settings.get("PriorityWeightFairShare")
	return usesMultifactor(settings) && weight != "" && weight != "0"
}

func usesMultifactor(settings record) bool {
	return strings.HasSuffix(settings.get("PriorityType"), "multifactor")
}

func (c *collector) slurmConf() []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "# slurm %s, controller started at %s\n", c.settings.get("SLURM_VERSION"),
		c.settings.get("BOOT_TIME"))
	text.WriteString("# The settings that affect scheduling, as scontrol showed them.\n")
	for _, line := range append(c.spell(c.settings, clusterSettings), mention(c.settings, privateClusterSettings)...) {
		text.WriteString(line + "\n")
	}
	text.WriteString("\n")
	var alike []string
	for i, node := range c.nodes {
		alike = append(alike, c.names.node(node.get("NodeName")))
		if size := c.spell(node, nodeSettings); i+1 == len(c.nodes) ||
			!slices.Equal(size, c.spell(c.nodes[i+1], nodeSettings)) {
			fmt.Fprintf(&text, "NodeName=%s %s\n", slurmtext.HostList(alike), strings.Join(size, " "))
			alike = nil
		}
	}
	text.WriteString("\n")
	for _, partition := range c.partitions {
		name := "PartitionName=" + c.names.partitions.of(partition.get("PartitionName"))
		pairs := append(c.spell(partition, partitionSettings), mention(partition, privatePartitionSettings)...)
		text.WriteString(name + " " + strings.Join(pairs, " ") + "\n")
	}
	return []byte(text.String())
}

// in returns a setting's value, or "" if that says nothing.
func (s setting) in(r record) string {
	value, _, _ := strings.Cut(r.get(s.name), " ") // a unit may follow, which is the one that slurm.conf assumes
	if slices.ContainsFunc(strings.Fields(s.idle), func(idle string) bool { return strings.EqualFold(idle, value) }) {
		return ""
	}
	return value
}

// spell returns the settings that say something, as slurm.conf has them.
func (c *collector) spell(r record, settings []setting) (pairs []string) {
	for _, s := range settings {
		if value := s.in(r); value != "" {
			pairs = append(pairs, s.name+"="+c.names.in(s.name, value))
		}
	}
	return pairs
}

// mention is spell without the values.
func mention(r record, settings []setting) (pairs []string) {
	for _, s := range settings {
		if s.in(r) != "" {
			pairs = append(pairs, s.name+"="+withheld)
		}
	}
	return pairs
}
