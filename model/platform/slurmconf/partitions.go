package slurmconf

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// partition is what a PartitionName line says.
type partition struct {
	// layout has no Nodes: each machine fills in its own.
	layout nodes.Partition
	site.Partition
	closed bool
}

var partitionTable = sync.OnceValue(func() *table[partition] {
	type s = setting[partition]
	u := unmodelled[partition]
	rank := whole[float64](0, math.MaxUint16)
	timeLimit := orUnlimited(somePeriod, 0)
	nodeCount := orUnlimited(whole[int](0, math.MaxInt32), 0)
	settings := []s{
		{names: "Nodes", ofNodes: true, set: func(*partition, string) error { return nil }}, // see joinPartitions
		{names: "Default", ofNodes: true, set: field(flag, func(p *partition) *bool { return &p.layout.IsDefault })},
		{names: "State", ofNodes: true, set: setPartitionState},
		{names: "OverSubscribe Shared", ofNodes: true, set: setOverSubscribe},
		{names: "Exclusive", ofNodes: true, set: setExclusive},
		{names: "Priority", set: func(p *partition, text string) (err error) {
			p.Tier, err = rank(text)
			p.JobFactor = p.Tier
			return err
		}},
		{names: "PriorityTier", set: field(rank, func(p *partition) *float64 { return &p.Tier })},
		{names: "PriorityJobFactor", needs: needsJobFactor,
			set: field(rank, func(p *partition) *float64 { return &p.JobFactor })},
		{names: "DefaultTime",
			set: field(orUnlimited(minutes, 0), func(p *partition) *float64 { return &p.DefaultTime })},
		{names: "MaxTime", set: field(timeLimit, func(p *partition) *float64 { return &p.MaxTime })},
		{names: "MaxNodes", set: field(nodeCount, func(p *partition) *int { return &p.MaxNodes })},
		{names: "QOS", needs: needsLimits,
			set: field(orUnlimited(word, ""), func(p *partition) *string { return &p.QOS })},
		{names: "PreemptMode", needs: needsPreemption,
			set: modeField(func(p *partition) *site.PreemptMode { return &p.Mode })},
		{names: "TRESBillingWeights", set: tresWeights(func(p *partition) *site.TRES { return &p.BillingWeights })},
	}
	return newTable("AllocNodes CpuBind DisableRootJobs Hidden ResumeTimeout SuspendTimeout", settings,
		memoryDefaults(func(p *partition) *nodes.Partition { return &p.layout }),
		u("AllowAccounts AllowGroups AllowQOS", "ALL", everyoneMay),
		u("DenyAccounts DenyQOS RootOnly ReqResv", "NO", everyoneMay),
		u("MinNodes", "0 1", "no job is too small"),
		u("Alternate", "", "no job moves to another partition"),
		u("DefCPUPerGPU MaxMemPerCPU MaxMemPerNode", "0 UNLIMITED", askedIsGiven),
		u("MaxCPUsPerNode MaxCPUsPerSocket", "UNLIMITED INFINITE", "its jobs may use all of a node's cores"),
		u("ExclusiveUser", "NO", "jobs of any users may share a node"),
		u("ExclusiveTopo Topology", "NO", noTopology),
		u("GraceTime", "0", noGrace),
		u("LLN", "NO", tightestFit),
		u("OverTimeLimit", "0 NONE", killedAtOnce),
		u("PowerDownOnIdle SuspendTime", "NO -1 INFINITE", alwaysOn),
		u("SelectTypeParameters", "NONE", "the cluster's own hold"))
})

func setPartitionState(p *partition, state string) error {
	if p.closed = isAmong(state, "DOWN DRAIN INACTIVE"); !p.closed && !isAmong(state, "UP") {
		return errors.New("is not UP, DOWN, DRAIN or INACTIVE")
	}
	return nil
}

func setOverSubscribe(p *partition, text string) error {
	mode, jobs, _ := strings.Cut(text, ":")
	p.layout.Exclusive = isAmong(mode, "EXCLUSIVE")
	switch {
	case isAmong(mode, "EXCLUSIVE NO false") || isAmong(mode, "YES FORCE") && jobs == "1":
		return nil
	case isAmong(mode, "YES FORCE true"):
		return notModelled(noSharing)
	}
	return errors.New("is not NO, EXCLUSIVE, YES or FORCE")
}

func setExclusive(p *partition, text string) error {
	switch {
	case isAmong(text, "NODE NO"):
		p.layout.Exclusive = isAmong(text, "NODE")
		return nil
	case isAmong(text, "USER TOPO"):
		return notModelled("jobs of any users may share a node")
	}
	return errors.New("is not NO, NODE, USER or TOPO")
}

func (b *builder) readPartitions() error {
	names := make([]string, len(b.Config.partitions))
	for i, r := range b.Config.partitions {
		names[i] = r[0].value
	}
	changes, err := b.changesTo(partitionKind, names)
	if err != nil {
		return err
	}
	lastDefault := -1
	for i, written := range b.Config.partitions {
		r := slices.Concat(written[1:], changes[i])
		p := partition{layout: b.globals.defaults, Partition: site.DefaultPartition()}
		p.layout.Name = names[i]
		list := b.listing.under(partitionKind, names[i])
		if err := partitionTable().apply(&p, r, b.checkingQOS(&p, list)); err != nil {
			return err
		}
		if e := r.find("QOS"); p.QOS != "" && b.findQOS(p.QOS) < 0 && e.key != "" {
			return e.refuse("is not in platform.qos")
		}
		if p.layout.IsDefault && (lastDefault < 0 || changes[lastDefault].find("Default").name == "") {
			lastDefault = i
		}
		b.finishPartition(&p)
		b.partitions, b.members = append(b.partitions, p), append(b.members, r.find("Nodes"))
	}
	for i := range b.partitions { // as in Slurm, the last default holds, but a sweep's comes first
		b.partitions[i].layout.IsDefault = i == lastDefault
	}
	return nil
}

// remarkOnPartitions tells in the terminal of what would otherwise pass for a fault of the replay.
func (b *builder) remarkOnPartitions() {
	var closed []string
	hasDefault := false
	for _, p := range b.partitions {
		hasDefault = hasDefault || p.layout.IsDefault
		if p.closed {
			closed = append(closed, p.layout.Name)
		}
	}
	if closed != nil {
		b.remark(b.name, "the jobs of partitions that are not UP are rejected: "+brief(closed)+"; "+
			Prefix+"partition."+closed[0]+".State: UP opens one")
	}
	if b.Config.isConf && !hasDefault {
		b.remark(b.name, "no partition has Default=YES, so a job that names none may run on any node, "+
			"with no default memory and no partition's limits")
	}
}

// checkingQOS lists a partition's QOS as not followed if nothing is known of it.
func (b *builder) checkingQOS(p *partition, list func(row)) func(row) {
	return func(r row) {
		if r.Name == "QOS" && p.QOS != "" && b.findQOS(p.QOS) < 0 {
			r.Honoured, r.Note = false, "it is not in platform.qos, so it sets no limit"
		}
		if r.Name == "State" && p.closed {
			r.Note = "its jobs are rejected"
		}
		list(r)
	}
}

func (b *builder) finishPartition(p *partition) {
	if known := b.findQOS(p.QOS); known >= 0 {
		p.QOS = b.globals.QOS[known].Name
	} else {
		p.QOS = ""
	}
	p.layout.Exclusive = p.layout.Exclusive || b.globals.wholeNodes
	if !b.globals.countsMemory {
		p.layout.Memory, p.layout.MemoryPerCore, p.layout.MemoryPerGPU = 0, 0, 0
	}
}

// giveAllMemory follows Slurm where memory is handed out and has no default. A file that speaks of
// memory neither for its nodes nor in SelectTypeParameters is taken to hand out cores alone.
func (b *builder) giveAllMemory() error {
	g := &b.globals
	hasMemory := slices.ContainsFunc(b.nodes, func(m member) bool { return m.hardware.memory > 0 })
	if !b.Config.isConf || !g.countsMemory || !hasMemory && !g.namesUnit {
		return nil
	}
	var names []string
	for i := range b.partitions {
		if p := &b.partitions[i].layout; p.Memory == 0 && p.MemoryPerCore == 0 {
			p.Memory, names = nodes.AllMemory, append(names, p.Name)
			b.listing.note(partitionKind+"."+p.Name+".DefMemPerCPU", "not set", true,
				"a job that asks for no memory takes all of its nodes'")
		}
	}
	if names != nil && hasMemory != g.namesUnit { // with both, the site has chosen this
		b.remark(b.name, "as in Slurm, a job in "+brief(names)+" that asks for no memory takes all of its nodes'; "+
			"to share nodes, set DefMemPerCPU or SelectTypeParameters=CR_Core")
	}
	return nil
}
