package slurmconf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// maxMentions bounds the nodes of all the lists that one build expands.
const maxMentions = 20 * nodes.MaxNodes

// member is one node while a platform is built.
type member struct {
	name string
	// hardware may be shared, so it is replaced and never changed.
	hardware   *hardware
	group      *group
	partitions []int32
	removed    bool
}

func (m *member) serves() bool { return !m.removed && !m.hardware.outOfService }

func (m *member) join(partition int) {
	if at, isIn := slices.BinarySearch(m.partitions, int32(partition)); !isIn {
		m.partitions = slices.Insert(m.partitions, at, int32(partition))
	}
}

// addGroup makes the nodes of one line or row.
func (b *builder) addGroup(g *group) error {
	h := g.hardware
	list := b.listing.counting("node", len(g.names))
	if err := nodeTable().apply(&h, slices.Concat(g.defaults, g.settings), list); err != nil {
		return err
	}
	if _, _, _, isReset := h.layout(); isReset {
		list(unfollowed("CPUs", "as in Slurm, the product of sockets, cores and threads holds where CPUs differs"))
	}
	if h.memory == 0 && b.Config.isConf {
		list(unfollowed("RealMemory", "a node without it has room for any job's memory"))
	}
	partitions, err := b.partitionsNamed(g.partitions, g.place)
	if err != nil {
		return err
	}
	for _, name := range g.names {
		if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return g.errorf("the name %s is not plain text", input.Quote(name))
		}
		for _, earlier := range b.byName[name] {
			if other := b.nodes[earlier].group; other.resource == g.resource {
				return g.errorf("the node %s is already defined on line %d", input.Quote(name), other.line)
			}
		}
		b.addMember(member{name: name, hardware: &h, group: g, partitions: partitions})
	}
	return nil
}

func (b *builder) addMember(m member) {
	b.byName[m.name] = append(b.byName[m.name], int32(len(b.nodes)))
	b.nodes = append(b.nodes, m)
}

func (b *builder) partitionNames() []string {
	names := make([]string, len(b.partitions))
	for i := range names {
		names[i] = b.partitions[i].layout.Name
	}
	return names
}

func (b *builder) partitionsNamed(wanted []string, at place) ([]int32, error) {
	var m member
	for _, name := range wanted {
		p := slices.IndexFunc(b.partitions, func(p partition) bool { return p.layout.Name == name })
		if p < 0 {
			return nil, at.errorf("no partition is named %s; %s", input.Quote(name), suggest(name, b.partitionNames()))
		}
		m.join(p)
	}
	return slices.Clip(m.partitions), nil // so that a node which joins another gets its own
}

// countMentions bounds work that a few short lines could otherwise make endless.
func (b *builder) countMentions(mentions int, at place) error {
	if b.mentions += mentions; b.mentions > maxMentions {
		return at.errorf("the lists of nodes name more in all than the limit of %d", maxMentions)
	}
	return nil
}

// named returns the nodes of a list, which may have host ranges, NodeSets and ALL.
func (b *builder) named(e entry, withSets bool) (found []int32, err error) {
	for _, pattern := range slurmtext.Patterns(e.value) {
		var more []int32
		set := slices.IndexFunc(b.Config.nodeSets, func(r record) bool { return r[0].value == pattern })
		switch {
		case b.byName[pattern] != nil:
			more = b.byName[pattern]
		case isAmong(pattern, everyOne):
			more = b.nodesWhere(func(*member) bool { return true })
		case set >= 0 && withSets:
			more, err = b.nodeSet(b.Config.nodeSets[set])
		default:
			more, err = b.hostRange(entry{name: e.name, value: pattern, place: e.place})
		}
		if err = cmp.Or(err, b.countMentions(len(more)+len(b.Config.nodeSets), e.place)); err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

func (b *builder) hostRange(e entry) (found []int32, err error) {
	names, err := hosts(e, nodes.MaxNodes)
	for _, name := range names {
		if b.byName[name] == nil {
			return nil, e.errorf("no node is named %s; %s", input.Quote(name), suggest(name, b.nodeNames()))
		}
		found = append(found, b.byName[name]...)
	}
	return found, err
}

func (b *builder) nodeNames() []string {
	names := make([]string, len(b.nodes))
	for i := range names {
		names[i] = b.nodes[i].name
	}
	return names
}

func (b *builder) nodesWhere(test func(*member) bool) (found []int32) {
	for i := range b.nodes {
		if test(&b.nodes[i]) {
			found = append(found, int32(i))
		}
	}
	return found
}

func (b *builder) nodeSet(r record) ([]int32, error) {
	for _, e := range r[1:] {
		if !isAmong(e.name, "Nodes Feature") {
			return nil, e.errorf("a NodeSet has Nodes and Feature, but no %s", input.Quote(e.name))
		}
	}
	found, err := b.named(r.find("Nodes"), false)
	if feature := r.find("Feature").value; feature != "" && err == nil {
		hasFeature := func(m *member) bool { return slices.Contains(m.hardware.features, feature) }
		found = append(found, b.nodesWhere(hasFeature)...)
		err = b.countMentions(len(b.nodes), r[0].place)
	}
	return found, err
}

// joinPartitions follows each partition's Nodes. A sweep's takes the place of what a table of nodes says.
func (b *builder) joinPartitions() error {
	for p, e := range b.members {
		if isAmong(e.value, "none") && b.byName[e.value] == nil {
			e.value = ""
		}
		found, err := b.named(e, true)
		if err != nil {
			return err
		}
		for i := 0; e.key != "" && i < len(b.nodes); i++ {
			if m := &b.nodes[i]; m.group.key == "" {
				m.partitions = slices.DeleteFunc(slices.Clone(m.partitions), func(q int32) bool { return int(q) == p })
			}
		}
		for _, node := range found {
			b.nodes[node].join(p)
		}
	}
	return nil
}

func (b *builder) markDownNodes() error {
	for _, r := range b.Config.downNodes {
		found, err := b.named(r[0], true)
		if err != nil {
			return err
		}
		state := r.find("State")
		state = entry{name: "State", value: cmp.Or(state.value, "DOWN"), place: r[0].place}
		if err := b.changeNodes(found, record{state}); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) changeNodes(found []int32, r record) error {
	changed := map[*hardware]*hardware{}
	for _, node := range found {
		m := &b.nodes[node]
		if changed[m.hardware] == nil {
			h := *m.hardware
			if err := h.change(r, func(row) {}); err != nil {
				return err
			}
			if _, err := h.node(false); err != nil {
				return r[0].errorf("%v", err)
			}
			changed[m.hardware], changed[&h] = &h, &h
		}
		m.hardware = changed[m.hardware]
	}
	return nil
}

// applyNodeChanges goes from the widest change to the narrowest, so that a node's own overrides its partition's.
func (b *builder) applyNodeChanges() error {
	type selection struct {
		change
		nodes []int32
	}
	var selections []selection
	for _, c := range b.changes {
		if c.kind != nodeKind {
			continue
		}
		found, err := b.named(entry{value: c.owner, place: c.place}, true)
		if p := matching(c.owner, b.partitionNames()); err != nil && p != nil {
			found, err = b.nodesWhere(func(m *member) bool { return slices.Contains(m.partitions, int32(p[0])) }), nil
		}
		if err != nil {
			return err
		}
		selections = append(selections, selection{c, found})
	}
	slices.SortStableFunc(selections, func(x, y selection) int { return len(y.nodes) - len(x.nodes) })
	for _, s := range selections {
		if err := b.changeNodes(s.nodes, record{s.entry}); err != nil {
			return err
		}
	}
	return nil
}
