package platform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// This file tells where the jobs' names and a site's do not meet, since such jobs run all the same.

// nameSet holds names in lower case, as Slurm matches them.
type nameSet map[string]bool

func namesOf[T any](all []T, name func(*T) string) nameSet {
	set := make(nameSet, len(all))
	for i := range all {
		set[strings.ToLower(name(&all[i]))] = true
	}
	return set
}

// lacking returns a notice of the jobs' names that a parameter's file lacks, or nil.
func (s nameSet) lacking(labels *model.Labels, key, noun, instead string) []string {
	unknown := slices.DeleteFunc(slices.Clone(labels.Names), func(name string) bool { return s[strings.ToLower(name)] })
	if len(unknown) == 0 {
		return nil
	}
	more := ""
	if len(unknown) > 1 {
		more = fmt.Sprintf(" and %d more", len(unknown)-1)
	}
	return []string{fmt.Sprintf("%s lacks the jobs' %s %s%s; %s", key, noun, input.Quote(unknown[0]), more, instead)}
}

func unmatchedInSite(jobs *model.Workload, s *site.Site) (notices []string) {
	if len(s.Associations) > 0 {
		if len(jobs.User.Names)+len(jobs.Account.Names) == 0 {
			notices = append(notices, "the jobs name no user or account, so in "+AccountsKey+" all are root's")
		}
		const instead = "each gets one share, and inherits its limits"
		users := namesOf(s.Associations, func(a *site.Association) string { return a.User })
		accounts := namesOf(s.Associations, func(a *site.Association) string { return a.Account })
		notices = slices.Concat(notices, users.lacking(&jobs.User, AccountsKey, "user", instead),
			accounts.lacking(&jobs.Account, AccountsKey, "account", instead))
	}
	qos := namesOf(s.QOS, func(q *site.QOS) string { return q.Name })
	qos["normal"] = true // which every site has, at first without a priority or limits
	reservations := namesOf(s.Reservations, func(r *site.Reservation) string { return r.Name })
	return slices.Concat(notices, qos.lacking(&jobs.QOS, QOSKey, "QOS", "it gives them no priority or limit"),
		reservations.lacking(&jobs.Reservation, ReservationsKey, "reservation", "they queue as others do"))
}

func unmatchedPartitions(jobs *model.Workload, m *nodes.Machine) []string {
	areNamed := slices.ContainsFunc(jobs.Requests.Distinct, func(r nodes.Request) bool { return r.Partition != "" })
	switch {
	case areNamed && len(m.Partitions) == 0:
		return []string{"the nodes have no partitions, so those that jobs name have no effect"}
	case !areNamed && len(m.Partitions) > 1 && jobs.RecordedWait != nil:
		return []string{"the log names no partitions, so all its jobs are assumed to use the default one"}
	}
	return nil
}
