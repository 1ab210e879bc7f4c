package slurmconf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

const (
	rootAccount = "root"
	maxDepth    = 100
)

var associationTable = sync.OnceValue(func() *table[site.Association] {
	type association = site.Association
	settings := []setting[association]{
		{names: "Fairshare Share Shares RawShares", needs: needsFairShare,
			set: field(shares, func(a *association) *float64 { return &a.Shares })},
		{names: "Priority", needs: needsAssocFactor,
			set: field(whole[float64](0, math.MaxUint32), func(a *association) *float64 { return &a.Priority })},
		{names: "DefaultQOS DefQOS", set: field(word, func(a *association) *string { return &a.DefaultQOS })},
	}
	return newTable("", settings,
		commonLimits(func(a *association) *site.Limits { return &a.Group },
			func(a *association) *site.JobLimits { return &a.PerJob }),
		groupLimits("MaxJobs", "", "", func(a *association) *site.Limits { return &a.PerUser }),
		unmodelled[association]("MaxSubmit/MaxSubmitJobs", "", noSubmitLimit),
		unmodelled[association]("MaxJobsAccrue", "", allAccrue),
		unmodelled[association]("QosLevel/QOS", "normal", "a job keeps the QOS that it names, allowed or not"))
})

func shares(text string) (float64, error) {
	if isAmong(text, "parent 2147483647") { // the number is how a dump writes it
		return site.ParentShares, nil
	}
	return whole[float64](0, math.MaxUint32)(text)
}

// ReadAccounts reads what sacctmgr shows of associations, or its dump.
func ReadAccounts(file *param.File) (*Rows, error) {
	identity := []string{"Account Acct", "User", "Partition", "ParentName ParName Parent", "Cluster"}
	return format{
		command: "sacctmgr -P show associations", columns: columnsOf(associationTable(), identity...), required: 2,
		ignored: "ID ParentID ParID LFT RGT Lineage Comment DefAcct Admin Flags", other: readDump,
	}.read(file)
}

// identity tells an association from the others. Slurm keeps accounts in lower case.
type identity struct{ account, user, partition string }

func identityOf(r record) identity {
	return identity{strings.ToLower(r.find("Account").value), r.find("User").value, r.find("Partition").value}
}

// branch is an association while the tree is put together.
type branch struct {
	identity
	row      record
	parent   string
	children []*branch
	changes  record
}

// readTree returns the associations with the root first, and makes up those that the rows only mention.
func (b *builder) readTree(records []record) ([]*branch, error) {
	root := &branch{identity: identity{account: rootAccount}}
	branches, known := []*branch{root}, map[identity]*branch{root.identity: root}
	for _, r := range records {
		id := identityOf(r)
		switch {
		case id.account == "":
			return nil, r[0].errorf("Account is empty")
		case known[id] == nil:
			known[id] = &branch{identity: id}
			branches = append(branches, known[id])
		case known[id].row != nil:
			return nil, r[0].errorf("the association is already on line %d", known[id].row[0].line)
		}
		known[id].row, known[id].parent = r, strings.ToLower(r.find("ParentName").value)
	}
	var madeUp []string
	for i := 1; i < len(branches); i++ {
		parent := identity{account: cmp.Or(branches[i].parent, rootAccount)}
		if branches[i].user != "" {
			parent.account = branches[i].account
		}
		if known[parent] == nil {
			known[parent] = &branch{identity: parent}
			branches, madeUp = append(branches, known[parent]), append(madeUp, input.Quote(parent.account))
		}
		known[parent].children = append(known[parent].children, branches[i])
	}
	if madeUp != nil {
		b.remark(b.Accounts.name, "accounts that have no row are put below root, with one share: "+brief(madeUp))
	}
	if !b.Accounts.has["ParentName"] {
		b.remark(b.Accounts.name, "it has no column ParentName, so every account is put below root")
	}
	if !b.Accounts.has["Fairshare"] {
		b.remark(b.Accounts.name, "it has no column Share, so all have one share")
	}
	return branches, nil
}

func (b *builder) readAssociations() error {
	records, err := b.rowsOf(b.Accounts)
	if err != nil {
		return err
	}
	var branches []*branch
	if b.Accounts != nil {
		if len(records) == 0 {
			return param.ErrorAt(b.Accounts.path, 0, "the file has no associations")
		}
		if branches, err = b.readTree(records); err != nil {
			return err
		}
	}
	accounts, users := make([]string, len(branches)), make([]string, len(branches))
	for i, branch := range branches {
		if users[i] = branch.user; branch.user == "" {
			accounts[i] = branch.account
		}
	}
	toAccounts, accountErr := b.changesTo(accountKind, accounts)
	toUsers, userErr := b.changesTo(userKind, users)
	if err := cmp.Or(accountErr, userErr); err != nil || branches == nil {
		return err
	}
	for i, branch := range branches {
		branch.changes = slices.Concat(toAccounts[i], toUsers[i])
	}
	above := site.Association{PerUser: site.NoLimits(), PerJob: site.NoJobLimits()}
	if err := b.addBranch(branches[0], -1, inheritance{above, above}, 0); err != nil {
		return err
	}
	for _, branch := range branches {
		if branch.children != nil && branch.row != nil {
			return branch.row[0].errorf("the account %s does not descend from root: its parents form a cycle",
				input.Quote(branch.account))
		}
	}
	return nil
}

// inheritance is a parent as its file has it, and as the sweep leaves it.
type inheritance struct{ written, changed site.Association }

// addBranch adds an association and all below it, and leaves the branch without children.
func (b *builder) addBranch(branch *branch, parent int, above inheritance, depth int) error {
	if depth > maxDepth { // only those just below root can lack a row
		return branch.row[0].errorf("the accounts are nested deeper than the limit of %d", maxDepth)
	}
	t, list := associationTable(), explaining(associationTable(), &b.globals.Site, b.listing.counting("association", 1))
	written := above.written
	written.Account, written.User, written.Partition = branch.account, branch.user, branch.partition
	written.Parent, written.Shares, written.Group = parent, 1, site.NoLimits()
	if err := t.apply(&written, settingsOf(t, branch.row), list); err != nil {
		return err
	}
	changed := written
	follow(&changed, &above.written, &above.changed)
	if list = b.listing.under(accountKind, branch.account); branch.user != "" {
		list = b.listing.under(userKind, branch.user)
	}
	if err := t.apply(&changed, branch.changes, list); err != nil {
		return err
	}
	position := len(b.globals.Associations)
	b.globals.Associations = append(b.globals.Associations, changed)
	for _, child := range branch.children {
		if err := b.addBranch(child, position, inheritance{written, changed}, depth+1); err != nil {
			return err
		}
	}
	branch.children = nil
	return nil
}

// follow passes a change to a parent on to a child. sacctmgr prints what is inherited as
// if it were the child's own, so a value that equals the parent's is taken to be inherited.
func follow(child, before, after *site.Association) {
	inherited := func(a *site.Association) []*float64 {
		job, node := &a.PerJob.TRES, &a.PerJob.PerNode
		return []*float64{
			&a.Priority, &a.PerUser.Jobs, &a.PerJob.Time, &job.Cores, &job.Memory, &job.Nodes, &job.GPUs, &job.Billing,
			&node.Cores, &node.Memory, &node.Nodes, &node.GPUs, &node.Billing,
		}
	}
	was, is := inherited(before), inherited(after)
	for i, value := range inherited(child) {
		if *value == *was[i] {
			*value = *is[i]
		}
	}
	if child.DefaultQOS == before.DefaultQOS {
		child.DefaultQOS = after.DefaultQOS
	}
}
