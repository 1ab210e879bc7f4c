package accounts

import (
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

type member struct {
	account, user string
	parent        int
	shares, usage float64
}

func siteOf(members ...member) *site.Site {
	s := site.Default(1)
	s.Priority.Multifactor, s.Priority.FairShare = true, 1000
	for _, m := range append([]member{{"root", "", -1, 1, 0}}, members...) {
		a := unlisted(m.account, m.user)
		a.Parent, a.Shares, a.Usage = m.parent, m.shares, m.usage
		s.Associations = append(s.Associations, a)
	}
	return s
}

func accountsOf(s *site.Site) *Accounts {
	machine := []nodes.Node{{Amount: nodes.Amount{Cores: 10}}}
	return New(s, nodes.NewMachine(machine, []nodes.Partition{{Name: "main", Nodes: []int32{0}}}), 0)
}

func checkShares(t *testing.T, a *Accounts, want map[string]float64) {
	t.Helper()
	for user, share := range want {
		if got := a.Terms(user, "", "", 0).association.fairShare; math.Abs(got-share) > 1e-6 {
			t.Errorf("%s has the factor %v, want %v", user, got, share)
		}
	}
}

// The figures are those that sshare printed in the recording multifactor.
func TestFairTreeRanksAsSshareDoes(t *testing.T) {
	a := accountsOf(siteOf(
		member{"root", "root", 0, 1, 0}, member{"biology", "", 0, 1, 0}, member{"physics", "", 0, 3, 0},
		member{"biology", "dot", 2, 1, 1175}, member{"biology", "eve", 2, 1, 122},
		member{"physics", "ada", 3, 1, 342}, member{"physics", "ben", 3, 2, 262}, member{"physics", "cyd", 3, 1, 671},
	))
	checkShares(t, a, map[string]float64{
		"root": 1, "dot": 0.166667, "eve": 0.333333, "ada": 0.666667, "ben": 0.833333, "cyd": 0.5,
	})
}

func TestTiedAccountsPoolTheirUsers(t *testing.T) {
	a := accountsOf(siteOf(
		member{"a", "", 0, 1, 0}, member{"b", "", 0, 1, 0},
		member{"a", "a1", 1, 1, 10}, member{"a", "a2", 1, 1, 90},
		member{"b", "b1", 2, 1, 50}, member{"b", "b2", 2, 1, 50},
	))
	checkShares(t, a, map[string]float64{"a1": 1, "b1": 0.75, "b2": 0.75, "a2": 0.25})
}

func TestAnAccountWithItsParentsSharesIsPassedOver(t *testing.T) {
	a := accountsOf(siteOf(
		member{"a", "", 0, site.ParentShares, 0}, member{"root", "middle", 0, 1, 50},
		member{"a", "light", 1, 1, 10}, member{"a", "heavy", 1, 1, 90},
	))
	checkShares(t, a, map[string]float64{"light": 1, "middle": 2.0 / 3, "heavy": 1.0 / 3})
}

func TestClassicFairShareByHand(t *testing.T) {
	s := siteOf(member{"a", "", 0, 1, 0}, member{"root", "solo", 0, 1, 60},
		member{"a", "light", 1, 1, 10}, member{"a", "heavy", 1, 3, 30})
	s.Priority.Classic = true
	checkShares(t, accountsOf(s), map[string]float64{
		"solo": math.Pow(2, -0.6/0.5), "light": math.Pow(2, -(0.1+0.3/4)/0.125),
		"heavy": math.Pow(2, -(0.3+0.1*0.75)/0.375),
	})
}

func TestManyPeriodsAtOnceChargeAsOneAfterAnother(t *testing.T) {
	for _, halfLife := range []float64{0, 1000} {
		s := siteOf(member{"root", "ada", 0, 1, 500})
		s.Priority.HalfLife = halfLife
		a := accountsOf(s)
		terms, charge := a.Terms("ada", "", "", 0), new(Charge)
		a.Start(charge, terms, &Size{All: site.TRES{Cores: 4}}, 100, 1e4)
		a.Recalculate(300, 5)
		a.Stop(charge, 1550)

		d := 1.0
		if halfLife > 0 {
			d = 1 - 0.693/halfLife
		}
		want := 500.0
		for _, seconds := range []float64{200, 300, 300, 300, 300} {
			want = want*math.Pow(d, 300) + 4*seconds*math.Pow(d, seconds)
		}
		if want += 4 * 50 * math.Pow(d, 50); math.Abs(terms.association.usage-want) > 1e-6 {
			t.Errorf("with a half-life of %v s the usage is %v, want %v", halfLife, terms.association.usage, want)
		}
	}
}

func TestTheFirstLimitThatIsSetCounts(t *testing.T) {
	qosWith := func(name string, jobs float64, overrides bool) site.QOS {
		q := site.QOS{Name: name, OverridesPartition: overrides, PerJob: site.NoJobLimits()}
		q.Group, q.PerUser, q.PerAccount = site.NoLimits(), site.NoLimits(), site.NoLimits()
		q.PerUser.Jobs = jobs
		return q
	}
	for _, c := range []struct {
		ofPartition, own string
		want             int
	}{{"", "free", 2}, {"", "three", 3}, {"four", "three", 4}, {"four", "over", 5}, {"free", "three", 3}} {
		s := siteOf(member{"root", "ada", 0, 1, 0})
		s.EnforcesLimits, s.Associations[1].PerUser.Jobs, s.Partitions[0].QOS = true, 2, c.ofPartition
		s.QOS = []site.QOS{
			qosWith("free", site.NoLimit, false), qosWith("three", 3, false),
			qosWith("four", 4, false), qosWith("over", 5, true),
		}
		a, size, got := accountsOf(s), &Size{All: site.TRES{Cores: 1}}, 0
		for terms := a.Terms("ada", "", c.own, 0); got < 10 && a.Allows(terms, size, 60, 0); got++ {
			a.Start(new(Charge), terms, size, 0, 60)
		}
		if got != c.want {
			t.Errorf("%+v: %d jobs ran", c, got)
		}
	}
}

func TestRunMinutesFallAsJobsRun(t *testing.T) {
	s := siteOf(member{"root", "ada", 0, 1, 0})
	s.EnforcesLimits, s.Associations[0].Group.RunMinutes.Cores = true, 30
	a, size := accountsOf(s), &Size{All: site.TRES{Cores: 2}}
	terms := a.Terms("ada", "", "", 0)
	a.Start(new(Charge), terms, size, 0, 600)
	if a.Allows(terms, size, 600, 299) || !a.Allows(terms, size, 600, 300) {
		t.Error("a second job of 20 core-minutes should be allowed from 300 s on")
	}
	if a.Refusal(terms, size, 901) == "" || a.Refusal(terms, size, 900) != "" {
		t.Error("only a job of over 30 core-minutes can never start")
	}
}
