package collect

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// member is a user within an account.
type member struct{ account, user string }

// inTreeOrder lists each account before what it holds, and siblings by their first job. Sacctmgr's order is
// alphabetical, and would hint at the names behind a disguise. The order is the same without one, so that
// usage is summed alike; only siblings with no jobs, and so no usage, are shuffled.
func (c *collector) inTreeOrder(t table) table {
	type branch struct {
		rows     [][]string
		firstJob int
	}
	below := map[string][][]string{}
	for _, row := range t.rows {
		parent := t.cell(row, "ParentName")
		if t.cell(row, "User") != "" {
			parent = t.cell(row, "Account")
		}
		below[parent] = append(below[parent], row)
	}
	var under func(account string) branch
	under = func(account string) branch {
		rows := below[account]
		delete(below, account)
		if c.Disguise {
			rand.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		}
		var branches []branch
		for _, row := range rows {
			b := branch{firstJob: math.MaxInt}
			name, user := t.cell(row, "Account"), t.cell(row, "User")
			if user == "" {
				b = under(name)
			} else if first, hasJobs := c.log.firstJob[memberOf(name, user)]; hasJobs {
				b.firstJob = first
			}
			branches = append(branches, branch{append([][]string{row}, b.rows...), b.firstJob})
		}
		slices.SortStableFunc(branches, func(a, b branch) int { return cmp.Compare(a.firstJob, b.firstJob) })
		all := branch{firstJob: math.MaxInt}
		for _, b := range branches {
			all = branch{append(all.rows, b.rows...), min(all.firstJob, b.firstJob)}
		}
		return all
	}
	rows := under("").rows
	if lost := len(t.rows) - len(rows); lost > 0 {
		c.lack(nil, "Sacctmgr did not show the parent accounts of %s, which are left out.",
			english.Plural(lost, "association", ""))
	}
	return table{t.header, rows}
}

// memberOf ignores letter case, as the database does.
func memberOf(account, user string) member {
	return member{strings.ToLower(account), strings.ToLower(user)}
}
