package slurmconf

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/watts"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// newDefaults is the version from which Slurm's defaults are select/cons_tres and priority/multifactor.
const newDefaults = 2311

// Inputs is all that machines are built from. Only Config, Scale and Zone are required.
type Inputs struct {
	Config                                     *Config
	Accounts, QOS, Usage, Reservations, Events *Rows
	Changes                                    []Change
	// Add and Remove are the values of AddKey and RemoveKey.
	Add, Remove string
	Scale       float64
	// Zone is that of the times that state none.
	Zone *time.Location
	// HasWarmUp says that the first jobs are there to build up usage.
	HasWarmUp bool

	// sweepsWeight asks for multifactor priority where nothing says which, even in a run whose weight is 0.
	sweepsWeight bool
}

// Cluster is the nodes of one resource, with their set-up.
type Cluster struct {
	Resource string
	Machine  *nodes.Machine
	Site     *site.Site
	// Watts has what a table says of each node, or is nil if it says nothing of any.
	Watts []watts.Stated
}

// Built is the result of Build. Runs share it.
type Built struct {
	// Clusters has one for each of the Config's Resources. Its Machine is nil if no node is left.
	Clusters []Cluster
	// UsesDates says that a reservation or outage is given by date, and UsesSeconds that one is not.
	UsesDates, UsesSeconds bool
	// HasStart says that the configuration gives the date at which the controller started.
	HasStart bool

	name    string
	listing listing
	notices []string
}

type builder struct {
	Inputs
	Built
	changes    []change
	additions  []addition
	globals    globals
	partitions []partition
	// members has each partition's Nodes.
	members           []entry
	nodes             []member
	byName            map[string][]int32
	version, mentions int
	periods           []period
}

// Build applies a sweep's changes, and gives every setting its meaning.
func Build(in Inputs) (*Built, error) {
	in.sweepsWeight = slices.ContainsFunc(in.Changes, func(c Change) bool {
		return strings.HasPrefix(input.Fold(c.Name), "priorityweight")
	})
	built, err := build(in)
	if err == nil {
		built.markChanges(in)
	}
	return built, err
}

func build(in Inputs) (*Built, error) {
	b := &builder{Inputs: in, byName: make(map[string][]int32, in.Config.count)}
	b.name, b.notices = cmp.Or(in.Config.name, "the policy slurm"), slices.Clone(in.Config.notices)
	b.listing.byName = map[string]int{}
	for _, step := range []func() error{
		b.readChanges, b.readGlobals, b.readQOS, b.readAssociations, b.readUsage, b.readPartitions,
		b.readNodes, b.giveAllMemory, b.addLines, b.joinPartitions, b.checkAddedLines, b.markDownNodes,
		b.applyNodeChanges, b.addCopies, b.removeNodes, b.scale, b.readReservations, b.readEvents, b.makeClusters,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.remarkOnPartitions()
	b.noteMissingFiles()
	return new(b.Built), nil
}

// Settings lists what affects scheduling, as it holds under the policy slurm or under another.
func (b *Built) Settings(underSlurm bool) []model.Setting { return b.listing.settings(underSlurm) }

// Notices tell what was left unused.
func (b *Built) Notices() []string {
	return slices.Concat(b.notices, input.Notice(b.name, b.listing.remarks()...))
}

// Bytes estimates the memory that it holds.
func (b *Built) Bytes() (bytes int64) {
	const perNode, perAssociation, perPeriod = 200, 400, 100
	for _, c := range b.Clusters {
		if c.Machine != nil {
			bytes += int64(perNode*len(c.Machine.Nodes) + perPeriod*(len(c.Site.Outages)+len(c.Site.Reservations)))
			bytes += int64(perAssociation * len(c.Site.Associations))
		}
	}
	return bytes
}

func (b *builder) readGlobals() error {
	c, g := b.Config, &b.globals
	r := slices.Clone(c.globals)
	for _, change := range b.changes {
		if change.kind == "" {
			r = append(r, change.entry)
		}
	}
	version, _ := parseVersion(r.find(versionName).value) // the table reports a fault
	b.version = cmp.Or(version, c.version)
	isOld := c.isConf && b.version != 0 && b.version < newDefaults
	g.Site, g.wholeNodes = *site.Default(0), isOld
	g.Release = b.version / 100
	g.EnforcesLimits = !c.isConf // limits that come without a slurm.conf are meant to hold
	if err := globalTable().apply(g, r, b.listing.add); err != nil {
		return err
	}
	g.Scheduler.Backfill.Enabled = g.Scheduler.Backfill.Enabled && !g.backfillDisabled
	g.Preemption.Mode = cmp.Or(g.Preemption.Mode, site.Off)
	if !g.namesUnit {
		g.countsMemory = !g.wholeNodes
	}
	if r.find("PriorityType").value == "" {
		// With no weight the two differ only for jobs that are requeued or held.
		g.Priority.Multifactor = !isOld && (b.version >= newDefaults || hasWeights(&g.Priority) || b.sweepsWeight)
		b.noteDefault("PriorityType", g.Priority.Multifactor, "priority/multifactor", "priority/basic")
	}
	if r.find("SelectType").value == "" {
		b.noteDefault("SelectType", g.wholeNodes, "select/linear", "select/cons_tres")
	}
	if c.started.value != "" {
		started, ok := slurmtext.TimeIn(c.started.value, b.Zone)
		if !ok {
			return c.started.refuse("is not a time such as 2024-03-01T08:00:00")
		}
		g.Started, b.HasStart = float64(started), true
	}
	return b.checkChangesFit()
}

func (b *builder) noteDefault(name string, isFirst bool, first, second string) {
	if !b.Config.isConf {
		return
	}
	r := row{Setting: model.Setting{Name: name, Value: second, Honoured: true}, ofNodes: name == "SelectType"}
	if isFirst {
		r.Value = first
	}
	r.Note = "it is not set, so the default of this version of Slurm holds"
	if b.version == 0 {
		r.Note = "it is not set, and this is assumed; Slurm's default changed in 23.11"
	}
	b.listing.add(r)
}

// checkChangesFit refuses a sweep's setting that would be without effect on these nodes.
func (b *builder) checkChangesFit() error {
	for _, c := range b.changes {
		isMemory := strings.HasPrefix(input.Fold(c.name), "defmemper")
		switch {
		case isMemory && !b.globals.countsMemory:
			return c.errorf("memory is not handed out; set %sSelectTypeParameters: CR_Core_Memory", Prefix)
		case b.Config.partitions == nil && c.kind == "" && (isMemory || c.is("SelectType") && b.globals.wholeNodes):
			return c.errorf("it acts through partitions, and the nodes have none")
		}
	}
	return nil
}

func (b *builder) readNodes() (err error) {
	b.nodes = make([]member, 0, b.Config.count)
	for i := range b.Config.groups {
		if err := b.addGroup(&b.Config.groups[i]); err != nil {
			return err
		}
	}
	b.additions, err = parseAdditions(b.Add)
	return err
}

func (b *builder) makeClusters() error {
	byResource := map[string][]*member{}
	var out []string
	for i := range b.nodes {
		if m := &b.nodes[i]; m.serves() {
			byResource[m.group.resource] = append(byResource[m.group.resource], m)
		} else if !m.removed {
			out = append(out, m.name)
		}
	}
	if len(byResource) == 0 {
		return b.Config.groups[0].errorf("every node is DOWN, DRAIN or FUTURE; see %snode.ALL.State", Prefix)
	}
	if out != nil {
		b.listing.note("Nodes out of service", brief(out), true, "they are left out of the machine")
		b.remark(b.name, english.Plural(len(out), "node is", "nodes are")+" left out, being DOWN, DRAIN or FUTURE")
	}
	resources := b.Config.Resources()
	for _, resource := range resources {
		cluster := Cluster{Resource: resource}
		if members := byResource[resource]; members != nil {
			if err := b.makeCluster(&cluster, members, len(resources) == 1); err != nil {
				return err
			}
		}
		b.Clusters = append(b.Clusters, cluster)
	}
	return nil
}

func (b *builder) remark(file string, remarks ...string) {
	b.notices = append(b.notices, input.Notice(file, remarks...)...)
}

// makeCluster gives a machine that is not alone only the partitions that it has nodes of.
func (b *builder) makeCluster(c *Cluster, members []*member, isAlone bool) error {
	if b.Config.isConf {
		slices.SortFunc(members, func(x, y *member) int { return slurmtext.CompareHosts(x.name, y.name) })
	}
	described := map[*hardware]nodes.Node{}
	list, inPartition, cores := make([]nodes.Node, len(members)), map[int32][]int32{}, 0
	for i, m := range members {
		node, isKnown := described[m.hardware]
		if !isKnown {
			var err error
			if node, err = m.hardware.node(b.globals.bySocket); err != nil {
				return m.group.errorf("%v", err)
			}
			described[m.hardware] = node
		}
		if cores += int(node.Cores); cores > model.MaxCores {
			return m.group.errorf("the nodes have more cores than the limit of %d", model.MaxCores)
		}
		node.Name = m.name
		list[i] = node
		if m.hardware.watts != (watts.Stated{}) {
			if c.Watts == nil {
				c.Watts = make([]watts.Stated, len(members))
			}
			c.Watts[i] = m.hardware.watts
		}
		for _, p := range m.partitions {
			inPartition[p] = append(inPartition[p], int32(i))
		}
	}
	c.Site = new(b.globals.Site)
	var partitions []nodes.Partition
	for i, p := range b.partitions {
		if !p.closed {
			p.layout.Nodes = inPartition[int32(i)]
		}
		if isAlone || inPartition[int32(i)] != nil {
			partitions, c.Site.Partitions = append(partitions, p.layout), append(c.Site.Partitions, p.Partition)
		}
	}
	c.Machine = nodes.NewMachine(list, partitions)
	c.Machine.SharesMemory = !b.globals.countsMemory
	c.Machine.CapsOffers = c.Site.IsRecent()
	b.addPeriods(c)
	return nil
}

// noteMissingFiles lists what the settings rely on, and no file gave.
func (b *builder) noteMissingFiles() {
	g := &b.globals
	missing := func(isMissing bool, name, instead string) {
		if isMissing && b.Config.isConf {
			b.listing.note(name, "not given", false, instead)
		}
	}
	sharesMatter := g.Priority.Multifactor && g.Priority.FairShare > 0
	missing(b.Accounts == nil && (sharesMatter || g.EnforcesLimits), "associations",
		"without platform.accounts, all have equal shares and no limits")
	missing(b.QOS == nil && (g.Priority.Multifactor && g.Priority.QOS > 0 || g.Preemption.By == site.ByQOS), "QOS",
		"without platform.qos, no QOS has a priority or a limit, or preempts another")
	missing(b.Usage == nil && sharesMatter && !b.HasWarmUp, "earlier usage",
		"without platform.usage or workload.warm_up, everyone starts with none")
}
