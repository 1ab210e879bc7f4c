package slurmconf

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/site"
)

// This file has each need that a setting may have.

func unless(holds bool, cause string) string {
	if holds {
		return ""
	}
	return cause
}

func all(needs ...need) need {
	return func(s *site.Site) string {
		for _, need := range needs {
			if cause := need(s); cause != "" {
				return cause
			}
		}
		return ""
	}
}

func needsBackfill(s *site.Site) string {
	return unless(s.Scheduler.Backfill.Enabled, "there is no backfill; see "+Prefix+"SchedulerType")
}

// needsBackfillType is for bf_interval, which may itself be what turns backfill off.
func needsBackfillType(s *site.Site) string {
	return unless(s.Scheduler.Backfill.Interval == 0, needsBackfill(s))
}

func needsMultifactor(s *site.Site) string {
	return unless(s.Priority.Multifactor, "priority is by arrival; set "+Prefix+"PriorityType: multifactor")
}

func needsWeight(s *site.Site, weight float64, factor string) string {
	return unless(s.Priority.Multifactor && weight > 0,
		"it needs priority/multifactor with a PriorityWeight"+factor+" above 0")
}

func needsAge(s *site.Site) string         { return needsWeight(s, s.Priority.Age, "Age") }
func needsSize(s *site.Site) string        { return needsWeight(s, s.Priority.JobSize, "JobSize") }
func needsFairShare(s *site.Site) string   { return needsWeight(s, s.Priority.FairShare, "Fairshare") }
func needsJobFactor(s *site.Site) string   { return needsWeight(s, s.Priority.Partition, "Partition") }
func needsAssocFactor(s *site.Site) string { return needsWeight(s, s.Priority.Association, "Assoc") }

// needsQOSPriority also holds where it orders the jobs to preempt.
func needsQOSPriority(s *site.Site) string {
	return unless(s.Preemption.By == site.ByQOS, needsWeight(s, s.Priority.QOS, "QOS"))
}

func needsClassic(s *site.Site) string {
	return unless(s.Priority.Classic, "Fair Tree does not use it; see "+Prefix+"NO_FAIR_TREE")
}

func needsAccounts(s *site.Site) string {
	return unless(len(s.Associations) > 0, "no association is known; set platform.accounts")
}

func needsQOS(s *site.Site) string {
	return unless(len(s.QOS) > 0, "no QOS is known; set platform.qos")
}

func needsLimits(s *site.Site) string {
	return unless(s.EnforcesLimits, "limits are not enforced; set "+Prefix+"AccountingStorageEnforce: limits")
}

func needsPreemption(s *site.Site) string {
	return unless(s.Preemption.By != site.NoPreemption, "no job is preempted; set "+Prefix+"PreemptType")
}

func needsPreemptionByQOS(s *site.Site) string {
	return unless(s.Preemption.By == site.ByQOS, "it needs "+Prefix+"PreemptType: qos")
}

func hasWeights(p *site.Priority) bool {
	weights := []float64{p.Age, p.FairShare, p.JobSize, p.Partition, p.QOS, p.Association}
	return slices.Max(weights) > 0 || p.TRES != site.TRES{}
}
