package collect

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
)

// names gives each name as it is to be written. A disguise numbers them in the order in which they
// are met, so it says nothing of the names themselves, and there is no key.
//
// Sites name partitions, QOS, reservations, features and nodes after the groups that own them, in ways that
// no search for the accounts' names would find. So all of those are replaced too, but for common words.
type names struct {
	disguised                                                bool
	users, accounts, qos, partitions, reservations, features aliases
	nodes                                                    map[string]string
}

// aliases are those of one kind of name.
type aliases struct {
	prefix string
	// keeps reports whether a name may stay.
	keeps func(name string) bool
	// ignoresCase is set for names that Slurm matches in any letter case.
	ignoresCase bool
	given       map[string]string
}

// commonWord matches names that many sites use, and models of GPUs.
var commonWord = regexp.MustCompile(`(?i)^(all|batch|bigmem|compute|cpu|debug|default|devel|general|gpu|high|highmem|` +
	`interactive|large|long|low|lua|main|maintenance|medium|normal|parallel|preempt|scavenger|serial|shared|short|` +
	`small|standard|urgent|mps|shard|no_consume|[abhpv]100|[bh]200|a[134]0|l40?s?|t4|k80|mi[123][015]0[ax]?)$`)

func newNames(disguised bool, nodes []record, associations table) *names {
	isPerson := map[string]bool{}
	for _, row := range associations.rows {
		m := memberOf(associations.cell(row, "Account"), associations.cell(row, "User"))
		isPerson[m.account], isPerson[m.user] = true, true
	}
	isRoot := func(name string) bool { return !disguised || name == "root" }
	isCommon := func(name string) bool {
		return !disguised || commonWord.MatchString(name) && !isPerson[strings.ToLower(name)]
	}
	n := &names{
		disguised: disguised, nodes: map[string]string{},
		users:        aliases{prefix: "user", keeps: isRoot, ignoresCase: true},
		accounts:     aliases{prefix: "account", keeps: isRoot, ignoresCase: true},
		qos:          aliases{prefix: "qos", keeps: isCommon, ignoresCase: true},
		partitions:   aliases{prefix: "partition", keeps: isCommon},
		reservations: aliases{prefix: "reservation", keeps: isCommon},
		features:     aliases{prefix: "feature", keeps: isCommon, ignoresCase: true},
	}
	// Slurm takes nodes in the order of their names, so the new names must sort as the old ones do.
	var hosts []string
	for _, node := range nodes {
		hosts = append(hosts, node.get("NodeName"))
	}
	slices.SortFunc(hosts, slurmtext.CompareHosts)
	for i, host := range hosts {
		n.nodes[host] = fmt.Sprintf("node%0*d", len(strconv.Itoa(len(hosts))), i+1)
	}
	return n
}

func (a *aliases) of(name string) string {
	key := name
	if a.ignoresCase {
		key = strings.ToLower(name)
	}
	if alias, isGiven := a.given[key]; isGiven {
		return alias
	}
	if name == "" || a.keeps(name) {
		return name
	}
	if a.given == nil {
		a.given = map[string]string{}
	}
	a.given[strings.Clone(key)] = a.prefix + strconv.Itoa(len(a.given)+1)
	return a.given[key]
}

// ofSet renames a list whose order means nothing, and would be that of the real names.
func (a *aliases) ofSet(list string) string {
	items := strings.Split(list, ",")
	for _, i := range rand.Perm(len(items)) {
		items[i] = a.of(items[i])
	}
	slices.SortFunc(items, slurmtext.CompareHosts)
	return strings.Join(items, ",")
}

func eachItem(list string, rename func(string) string) string {
	items := strings.Split(list, ",")
	for i, item := range items {
		items[i] = rename(item)
	}
	return strings.Join(items, ",")
}

// line writes a row of a table with these columns.
func (n *names) line(columns, row []string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = n.in(columns[i], cell)
	}
	return strings.Join(cells, "|") + "\n"
}

// in disguises the names in the value of a setting, column or option.
func (n *names) in(field, value string) string {
	if !n.disguised || value == "" {
		return value
	}
	switch field = strings.ToLower(field); field {
	case "user":
		return n.users.of(value)
	case "account", "parentname", "par name", "allowaccounts", "denyaccounts":
		return n.accounts.ofSet(value)
	case "qos", "def qos", "defaultqos", "preempt", "allowqos", "denyqos":
		return n.qos.ofSet(value)
	case "partition", "alternate":
		return eachItem(value, n.partitions.of)
	case "reservation":
		return eachItem(value, n.reservations.of)
	case "nodes", "nodename", "nodelist":
		return n.hosts(value)
	case "features", "constraints", "gres", "grestypes", "licenses", "jobsubmitplugins", "clifilterplugins",
		"prioritysitefactorplugin":
		return n.labels(value)
	}
	if strings.Contains(field, "tres") {
		return eachItem(value, n.tres)
	}
	return value
}

func (n *names) node(name string) string {
	if !n.disguised {
		return name
	}
	if n.nodes[name] == "" { // it has left the cluster
		n.nodes[strings.Clone(name)] = "removed" + strconv.Itoa(len(n.nodes)+1)
	}
	return n.nodes[name]
}

func (n *names) hosts(list string) string {
	if list == "None assigned" || list == allNodes {
		return list
	}
	hosts, _ := slurmtext.Hosts(list, mostNodes) // a list that cannot be read is left out
	for i, host := range hosts {
		hosts[i] = n.node(host)
	}
	return slurmtext.HostList(hosts)
}

var (
	label  = regexp.MustCompile(`[*:]?[^,:&|*()\[\]]+`)
	amount = regexp.MustCompile(`^[*:]?\d+[KMGTPkmgtp]?$`)
)

// labels renames the features and generic resources in text such as [a*2&b] or gpu:tesla:4.
func (n *names) labels(text string) string {
	return label.ReplaceAllStringFunc(text, func(word string) string {
		name := strings.TrimLeft(word, "*:")
		if amount.MatchString(word) || strings.EqualFold(name, "gpu") { // Slurm gives that name a meaning
			return word
		}
		return word[:len(word)-len(name)] + n.features.of(name)
	})
}

// tres renames an item such as gres/gpu:tesla=4 or license/matlab=1.
func (n *names) tres(item string) string {
	kind, rest, isNamed := strings.Cut(item, "/")
	name, value, hasValue := strings.Cut(rest, "=")
	if !isNamed {
		return item
	} else if !hasValue {
		return kind + "/" + n.labels(name)
	}
	return kind + "/" + n.labels(name) + "=" + value
}
