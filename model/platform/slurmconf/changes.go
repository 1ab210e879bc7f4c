package slurmconf

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// Prefix starts the key of a setting that a sweep changes.
const Prefix = "platform.slurm."

// The kinds of thing that a key may name, as in partition.gpu.MaxTime.
const (
	partitionKind = "partition"
	nodeKind      = "node"
	accountKind   = "account"
	userKind      = "user"
	qosKind       = "qos"
)

// everyOne stands for all of a kind, unless one has that name.
const everyOne = "ALL"

// Change is a sweep's value for the key Prefix + Name.
type Change struct{ Name, Value string }

// change has an empty kind if it is to the whole cluster.
type change struct {
	kind, owner string
	entry
}

// declaration is what a change needs to know of its setting.
type declaration struct {
	ofNodes bool
	needs   need
}

func declared[T any](t *table[T], e entry) (declaration, error) {
	if err := t.checkSwept(e); err != nil {
		return declaration{}, err
	}
	s := t.find(e.name)
	return declaration{s.ofNodes, s.needs}, nil
}

func (c Change) parse() (parsed change, d declaration, err error) {
	parsed.entry = entry{name: c.Name, value: strings.TrimSpace(c.Value), place: place{key: Prefix + c.Name}}
	kinds := []string{partitionKind, nodeKind, accountKind, userKind, qosKind}
	first, last := strings.IndexByte(c.Name, '.'), strings.LastIndexByte(c.Name, '.')
	if first < 0 {
		d, err = declared(globalTable(), parsed.entry)
		if s := partitionTable().find(c.Name); err != nil && s != nil && s.isHonoured() {
			err = parsed.errorf("this is a partition's setting; write %spartition.NAME.%s", Prefix, s.name())
		}
		return parsed, d, err
	}
	parsed.name = c.Name[last+1:]
	if list := globalTable().find(c.Name[:first]); list != nil && list.isList && first == last {
		d, err = declared(globalTable(), parsed.entry)
		return parsed, d, err
	}
	parsed.kind, parsed.owner = strings.ToLower(c.Name[:first]), c.Name[min(first+1, last):last]
	switch {
	case !slices.Contains(kinds, parsed.kind):
		err = parsed.errorf("%s has no settings of its own; %s", c.Name[:first], param.Suggest(parsed.kind, kinds))
	case parsed.owner == "":
		err = parsed.errorf("say which one, as in %s%s.NAME.SETTING", Prefix, parsed.kind)
	case parsed.kind == partitionKind:
		d, err = declared(partitionTable(), parsed.entry)
	case parsed.kind == nodeKind:
		d, err = declared(nodeTable(), parsed.entry)
	case parsed.kind == qosKind:
		d, err = declared(qosTable(), parsed.entry)
	default:
		d, err = declared(associationTable(), parsed.entry)
	}
	return parsed, d, err
}

// Scope says where a change to a setting has an effect. One that is ofNodes has it under any policy.
// Otherwise unused says why it has none on a site, or returns "". err is that of a name that cannot be swept.
func Scope(name string) (ofNodes bool, unused func(*site.Site) string, err error) {
	_, d, err := Change{Name: name}.parse()
	if d.needs == nil {
		d.needs = all()
	}
	return d.ofNodes, d.needs, err
}

// readChanges orders the changes so that one to a single thing overrides one to all, whichever is written first.
func (b *builder) readChanges() error {
	for _, c := range b.Changes {
		parsed, _, err := c.parse()
		if err != nil {
			return err
		}
		b.changes = append(b.changes, parsed)
	}
	order := func(c change) string {
		if isAmong(c.owner, everyOne) {
			return " " + strings.ToLower(c.key)
		}
		return strings.ToLower(c.key)
	}
	slices.SortFunc(b.changes, func(x, y change) int { return strings.Compare(order(x), order(y)) })
	return nil
}

// changesTo returns the changes to each thing of a kind. Several may have one name, and those with none are skipped.
func (b *builder) changesTo(kind string, names []string) ([]record, error) {
	records := make([]record, len(names))
	for _, c := range b.changes {
		if c.kind != kind {
			continue
		}
		matches := matching(c.owner, names)
		if matches == nil {
			return nil, c.errorf("no %s is named %s; %s", kind, input.Quote(c.owner), b.suggestOwner(c, names))
		}
		for _, i := range matches {
			records[i] = append(records[i], c.entry)
		}
	}
	return records, nil
}

// matching returns the positions of a name as it is spelt, or else in any letter case, or else of everyOne.
func matching(name string, names []string) (positions []int) {
	for _, matches := range []func(string) bool{
		func(other string) bool { return other == name },
		func(other string) bool { return strings.EqualFold(other, name) },
		func(string) bool { return isAmong(name, everyOne) },
	} {
		for i, other := range names {
			if other != "" && matches(other) {
				positions = append(positions, i)
			}
		}
		if positions != nil {
			break
		}
	}
	return positions
}

func (b *builder) suggestOwner(c change, names []string) string {
	switch {
	case c.kind == qosKind && b.QOS == nil:
		return "set platform.qos"
	case (c.kind == accountKind || c.kind == userKind) && b.Accounts == nil:
		return "set platform.accounts"
	}
	return suggest(c.owner, names)
}

// suggest looks only at so many names as are quick to compare.
func suggest(name string, names []string) string {
	const most = 20_000
	names = slices.Compact(slices.Sorted(slices.Values(names[:min(len(names), most)])))
	return param.Suggest(name, slices.DeleteFunc(names, func(other string) bool { return other == "" }))
}
