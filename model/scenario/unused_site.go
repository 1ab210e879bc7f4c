package scenario

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
	"github.com/gridsweep/gridsweep/model/site"
)

const (
	onlySlurm = "only the policy slurm takes it; see " + policyKey
	noNodes   = "the platform has no nodes; set " + platform.NodesKey + " or " + platform.ConfKey
)

func siteRules() []useRule {
	files := []string{
		platform.AccountsKey, platform.QOSKey, platform.UsageKey, platform.ReservationsKey, platform.EventsKey,
	}
	hasNodeFile := func(_ *Library, v param.Values) bool { return platform.HasNodeFile(v) }
	usageCounts := func(l *Library, v param.Values) bool {
		return l.unusedOnSites(v, slurmconf.UsageUnused) == ""
	}
	return []useRule{
		{files, (*Library).usesSlurm, param.Unused{Cause: onlySlurm, Harmless: true}},
		{[]string{platform.UsageKey}, usageCounts,
			param.Unused{Cause: "fair share has no weight in the jobs' priority", Harmless: true}},
		{[]string{slurmconf.AddKey, slurmconf.RemoveKey}, hasNodeFile, param.Unused{Cause: noNodes}},
	}
}

func (l *Library) usesSlurm(v param.Values) bool {
	return l.hasPolicy(v, func(p *registeredPolicy) bool { return p.Name == model.Slurm })
}

// unusedOnSites returns what a test says of a run's set-up of Slurm.
func (l *Library) unusedOnSites(v param.Values, test func(*site.Site) string) string {
	if s := platform.SiteOf(v, l.files); s != nil {
		return test(s)
	}
	return "" // the Checker reports the fault
}

// settingUseTest leaves a wrong name to the Checker, which sees it only in a run that has nodes.
func (l *Library) settingUseTest(name string) param.UseTest {
	ofNodes, unused, err := slurmconf.Scope(name)
	return func(v param.Values) *param.Unused {
		switch usesSlurm := l.usesSlurm(v); {
		case !usesSlurm && !platform.HasNodeFile(v) && ofNodes:
			return &param.Unused{Cause: noNodes}
		case err != nil && (usesSlurm || platform.HasNodeFile(v)) || ofNodes:
			return nil
		case !usesSlurm:
			return &param.Unused{Cause: onlySlurm}
		}
		if cause := l.unusedOnSites(v, unused); cause != "" {
			return &param.Unused{Cause: cause}
		}
		return nil
	}
}
