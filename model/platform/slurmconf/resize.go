package slurmconf

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// The parameters that change which nodes there are.
const (
	AddKey    = "platform.add_nodes"
	RemoveKey = "platform.remove_nodes"
	scaleKey  = "platform.scale"
)

func isNothing(text string) bool { return text == "" || isAmong(text, "0 none") }

// addition is so many nodes like one that exists, with other settings. Without a model, it is a NodeName line.
type addition struct {
	count    int
	model    string
	settings record
	// partitions is nil unless it names some.
	partitions []string
}

var likePattern = regexp.MustCompile(`(?i)^(\d{1,9})\s+(?:nodes?\s+)?like\s+(\S+)(.*)$`)

func parseAdditions(text string) (additions []addition, err error) {
	at := place{key: AddKey}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		var a addition
		part = strings.TrimSpace(part)
		switch match := likePattern.FindStringSubmatch(part); {
		case isNothing(part):
			continue
		case match != nil:
			a.count, _ = strconv.Atoi(match[1]) // at most nine digits
			a.model, part = match[2], match[3]
		case !strings.HasPrefix(strings.ToLower(part), "nodename"):
			return nil, at.errorf("%s is neither a count and a node, as in 8 like g001, nor a line such as "+
				"NodeName=x[1-8] CPUs=32 Partitions=gpu", input.Quote(part))
		}
		if a.settings, err = splitPairs(part, at); err != nil {
			return nil, err
		}
		a.settings = slices.DeleteFunc(a.settings, func(e entry) bool {
			if isAmong(e.name, "Partitions Partition") {
				a.partitions = append(a.partitions, commaList(e.value)...)
			}
			return isAmong(e.name, "Partitions Partition")
		})
		additions = append(additions, a)
	}
	return additions, nil
}

// addLines adds the nodes that are described in full. It comes before the partitions are filled, so ALL has them.
func (b *builder) addLines() error {
	for _, a := range b.additions {
		if a.model != "" {
			continue
		}
		head := a.settings[0]
		names, err := hosts(head, nodes.MaxNodes-len(b.nodes))
		switch taken := slices.IndexFunc(names, func(name string) bool { return b.byName[name] != nil }); {
		case err != nil:
			return err
		case !head.is("NodeName") || names == nil:
			return head.errorf("the line must start with NodeName and a name")
		case taken >= 0:
			return head.errorf("there is already a node named %s", input.Quote(names[taken]))
		case len(b.Config.Resources()) > 1:
			return head.errorf("there are several resources; write COUNT like NODE, and then the settings that differ")
		}
		g := &group{
			names: names, place: head.place, settings: a.settings[1:], partitions: a.partitions,
			resource: b.Config.groups[0].resource, hardware: hardware{weight: 1},
		}
		if err := b.addGroup(g); err != nil {
			return err
		}
	}
	return nil
}

// checkAddedLines refuses new nodes that jobs could never reach.
func (b *builder) checkAddedLines() error {
	for i := range b.nodes {
		if m := &b.nodes[i]; m.group.key == AddKey && m.partitions == nil && b.partitions != nil {
			return m.group.errorf("%s would be in no partition; add Partitions= and any of %s",
				m.name, brief(b.partitionNames()))
		}
	}
	return nil
}

func (b *builder) addCopies() error {
	at := place{key: AddKey}
	for _, a := range b.additions {
		if a.model == "" {
			continue
		}
		found, err := b.hostRange(entry{value: a.model, place: at})
		if err != nil {
			return err
		} else if len(found) != 1 {
			return at.errorf("%s stands for %d nodes; name one", input.Quote(a.model), len(found))
		}
		m := b.nodes[found[0]]
		h := *m.hardware
		h.outOfService, m.hardware = false, &h
		if err := h.change(a.settings, func(row) {}); err != nil {
			return err
		}
		if _, err := h.node(false); err != nil {
			return at.errorf("%v", err)
		}
		if a.partitions != nil {
			if m.partitions, err = b.partitionsNamed(a.partitions, at); err != nil {
				return err
			}
		}
		if err := b.copyNode(m, a.count, at); err != nil {
			return err
		}
	}
	return nil
}

// copyNode names the copies of g1 g1-new1, g1-new2 and so on, which keeps them next to it in Slurm's order.
func (b *builder) copyNode(m member, count int, at place) error {
	if err := checkCount(new(len(b.nodes)), count, at); err != nil {
		return err
	}
	stem := m.name + "-new"
	for number := 1; count > 0; number++ {
		if m.name = stem + strconv.Itoa(number); b.byName[m.name] == nil {
			b.addMember(m)
			count--
		}
	}
	return nil
}

func (b *builder) removeNodes() error {
	text := strings.TrimSpace(b.Remove)
	if isNothing(text) && b.byName[text] == nil {
		return nil
	}
	found, err := b.named(entry{value: text, place: place{key: RemoveKey}}, true)
	for _, node := range found {
		b.nodes[node].removed = true
	}
	if err == nil && b.nodesWhere((*member).serves) == nil {
		return place{key: RemoveKey}.errorf("it leaves no node")
	}
	return err
}

// scale multiplies the count of each kind of node, by copying its last one or removing from its end.
func (b *builder) scale() error {
	if b.Scale == 1 {
		return nil
	}
	var kinds [][]int32
	byKey := map[string]int{}
	for _, node := range b.nodesWhere((*member).serves) {
		m := &b.nodes[node]
		key := fmt.Sprint(*m.hardware, m.partitions, m.group.resource)
		if _, isKnown := byKey[key]; !isKnown {
			byKey[key], kinds = len(kinds), append(kinds, nil)
		}
		kinds[byKey[key]] = append(kinds[byKey[key]], node)
	}
	for _, kind := range kinds {
		wanted := int(min(max(1, math.Round(float64(len(kind))*b.Scale)), nodes.MaxNodes+1))
		for _, node := range kind[min(wanted, len(kind)):] {
			b.nodes[node].removed = true
		}
		if err := b.copyNode(b.nodes[kind[len(kind)-1]], max(wanted-len(kind), 0), place{key: scaleKey}); err != nil {
			return err
		}
	}
	return nil
}
