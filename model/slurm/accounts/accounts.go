// Package accounts is the part of Slurm that knows who a job belongs to: associations
// and QOS, their usage and limits, and the priorities that follow.
package accounts

import (
	"cmp"
	"strings"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// Accounts is the state of one run.
type Accounts struct {
	site    *site.Site
	machine *nodes.Machine
	// associations lists each parent before its children.
	associations []*association
	// byName has every association, and firstOfUser the one for a job that names no account.
	byName      map[name]*association
	firstOfUser map[string]*association
	users       int
	qos         map[string]*qos
	terms       map[termsKey]*Terms
	// charges are those of the running jobs.
	charges []*Charge
	// recalculated is when usage was last decayed.
	recalculated float64
	scales       scales
}

// name is in lower case, as Slurm's database has it.
type name struct{ account, user, partition string }

type association struct {
	site.Association
	// number is its position, and userNumber is the same for all of one user's.
	number, userNumber int
	parent             *association
	// peerGroup is the account among whose children it competes: its parent, unless that has ParentShares.
	peerGroup *association
	children  []*association
	// usage is decayed, and an account's is added up when fair shares are worked out.
	usage, fairShare float64
	// level is Fair Tree's score, and effectiveUsage and shareOfAll are classic fair share's.
	level, effectiveUsage, shareOfAll float64
	running                           running
}

type qos struct {
	*site.QOS
	running           running
	byUser, byAccount map[string]*running
}

// Terms are all that is the same for the jobs of one user, account, QOS and partition.
type Terms struct {
	// QOS is nil if the site has none of that name.
	QOS       *site.QOS
	Partition site.Partition
	// User and Association number those from 0.
	User, Association int

	association *association
	partition   int
	limits      []limit
	// counted is what a running job adds to, so that these or other terms' limits see it.
	counted       []*running
	perJob        site.JobLimits
	hasRunMinutes bool
}

type termsKey struct {
	user, account, qos string
	partition          int
}

// New returns the accounts as they are at a time, before any job has run.
func New(s *site.Site, machine *nodes.Machine, now float64) *Accounts {
	a := &Accounts{
		site: s, machine: machine, recalculated: now, byName: map[name]*association{},
		firstOfUser: map[string]*association{}, qos: map[string]*qos{}, terms: map[termsKey]*Terms{},
	}
	for _, described := range s.Associations {
		var parent *association
		if described.Parent >= 0 {
			parent = a.associations[described.Parent]
		}
		a.add(described, parent)
	}
	if len(a.associations) == 0 {
		a.add(unlisted("root", ""), nil)
	}
	for i := range s.QOS {
		a.qos[strings.ToLower(s.QOS[i].Name)] = &qos{
			QOS: &s.QOS[i], byUser: map[string]*running{}, byAccount: map[string]*running{},
		}
	}
	a.scales = scalesOf(s, machine)
	a.shareFairly()
	return a
}

// unlisted describes an account or user that only the jobs tell of.
func unlisted(account, user string) site.Association {
	return site.Association{
		Account: account, User: user, Shares: 1,
		Group: site.NoLimits(), PerUser: site.NoLimits(), PerJob: site.NoJobLimits(),
	}
}

func nameOf(account, user, partition string) name {
	return name{strings.ToLower(account), strings.ToLower(user), strings.ToLower(partition)}
}

func (a *Accounts) add(described site.Association, parent *association) *association {
	added := &association{Association: described, parent: parent, usage: described.Usage, fairShare: 1}
	added.number = len(a.associations)
	if added.peerGroup = parent; parent != nil && parent.Shares == site.ParentShares && parent.parent != nil {
		added.peerGroup = parent.peerGroup
	}
	if parent != nil && (described.User != "" || described.Shares != site.ParentShares) {
		added.peerGroup.children = append(added.peerGroup.children, added)
	}
	a.associations = append(a.associations, added)
	own := nameOf(described.Account, described.User, described.Partition)
	a.byName[own] = added
	if own.user != "" {
		a.users++
		added.userNumber = len(a.firstOfUser)
		first := cmp.Or(a.firstOfUser[own.user], added)
		a.firstOfUser[own.user], added.userNumber = first, first.userNumber
	}
	return added
}

// find returns a job's association. One that the site does not list gets one share, and its account's limits.
func (a *Accounts) find(user, account, partition string) *association {
	user = cmp.Or(user, "nobody")
	if first := a.firstOfUser[strings.ToLower(user)]; account == "" && first != nil {
		account = first.Account
	}
	root := a.associations[0]
	account = cmp.Or(account, root.Account)
	if found := cmp.Or(a.byName[nameOf(account, user, partition)], a.byName[nameOf(account, user, "")]); found != nil {
		return found
	}
	below := func(parent *association, user string) *association {
		described := unlisted(account, user)
		described.PerUser, described.PerJob, described.DefaultQOS = parent.PerUser, parent.PerJob, parent.DefaultQOS
		return a.add(described, parent)
	}
	parent := a.byName[nameOf(account, "", "")]
	if parent == nil {
		parent = below(root, "")
	}
	return below(parent, user)
}

// Terms returns those of a job in a partition, which may be nodes.AnyPartition.
func (a *Accounts) Terms(user, account, qosName string, partition int) *Terms {
	key := termsKey{user, account, qosName, partition}
	if known := a.terms[key]; known != nil {
		return known
	}
	t, partitionName := &Terms{Partition: site.DefaultPartition(), partition: partition}, ""
	if partition != nodes.AnyPartition {
		t.Partition, partitionName = a.site.Partitions[partition], a.machine.Partitions[partition].Name
	}
	t.association = a.find(user, account, partitionName)
	t.User, t.Association = t.association.userNumber, t.association.number
	own := a.qos[strings.ToLower(cmp.Or(qosName, t.association.DefaultQOS, "normal"))]
	if own != nil {
		t.QOS = own.QOS
	}
	t.perJob = site.NoJobLimits()
	if a.site.EnforcesLimits {
		t.gatherLimits(own, a.qos[strings.ToLower(t.Partition.QOS)])
	}
	a.terms[key] = t
	return t
}
