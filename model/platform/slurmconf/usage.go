package slurmconf

import (
	"cmp"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// ReadUsage reads what sshare prints.
func ReadUsage(file *param.File) (*Rows, error) {
	return format{
		command: "sshare -P -a", columns: []string{"Account", "User", "RawUsage", "Partition", "Cluster"}, required: 3,
		ignored: "RawShares NormShares NormUsage EffectvUsage FairShare LevelFS GrpTRESMins GrpTRESRaw TRESRunMins ID",
	}.read(file)
}

// readUsage divides a user's usage equally if the rows do not say which of its partitions it is for.
func (b *builder) readUsage() error {
	records, err := b.rowsOf(b.Usage)
	if err != nil || b.Usage == nil {
		return err
	} else if b.Accounts == nil {
		return param.ErrorIn("platform.usage", "it needs platform.accounts, whose usage it gives")
	}
	associations, byIdentity := b.globals.Associations, map[identity][]int{}
	for i, a := range associations {
		id := identity{account: a.Account, user: a.User}
		if b.Usage.has["Partition"] {
			id.partition = a.Partition
		}
		byIdentity[id] = append(byIdentity[id], i)
	}
	users, unknown := 0, 0
	for _, r := range records {
		id, e := identityOf(r), r.find("RawUsage")
		if id.user == "" {
			continue
		}
		usage, err := factor(cmp.Or(e.value, "0"))
		if err != nil {
			return e.refuse(err)
		}
		for _, i := range byIdentity[id] {
			associations[i].Usage += usage / float64(len(byIdentity[id]))
		}
		if users++; byIdentity[id] == nil {
			unknown++
		}
	}
	if users == unknown {
		return param.ErrorAt(b.Usage.path, 0, "no row is of a user in %s; run sshare with -a", b.Accounts.name)
	} else if unknown > 0 {
		b.remark(b.Usage.name, english.Plural(unknown, "row is", "rows are")+" not used, having no association")
	}
	b.listing.counting("association", users-unknown)(row{Setting: model.Setting{Name: "RawUsage", Honoured: true}})
	return nil
}

// UsageUnused says why earlier usage has no effect on a site, or returns "".
func UsageUnused(s *site.Site) string { return needsFairShare(s) }
