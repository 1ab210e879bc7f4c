package slurmconf

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

const maxQOS = 10_000

var qosTable = sync.OnceValue(func() *table[site.QOS] {
	type qos = site.QOS
	u := unmodelled[qos]
	settings := []setting[qos]{
		{names: "Priority", needs: needsQOSPriority,
			set: field(whole[float64](0, math.MaxUint32), func(q *qos) *float64 { return &q.Priority })},
		{names: "UsageFactor", set: field(factor, func(q *qos) *float64 { return &q.UsageFactor })},
		{names: "Preempt", needs: needsPreemptionByQOS, set: func(q *qos, text string) error {
			q.Preempts = commaList(text)
			return nil
		}},
		{names: "PreemptMode", needs: needsPreemption,
			set: modeField(func(q *qos) *site.PreemptMode { return &q.Mode })},
		{names: "PreemptExemptTime", needs: needsPreemption,
			set: field(orUnlimited(duration, 0), func(q *qos) *float64 { return &q.ExemptTime })},
		{names: "Flags", isList: true},
		{names: "OverPartQOS", needs: needsLimits,
			set: field(flag, func(q *qos) *bool { return &q.OverridesPartition })},
		{names: "PartitionTimeLimit", set: field(flag, func(q *qos) *bool { return &q.IgnoresMaxTime })},
		{names: "NoReserve", needs: needsBackfill, set: field(flag, func(q *qos) *bool { return &q.NoReserve })},
	}
	return newTable("Deleted NONE", settings,
		commonLimits(func(q *qos) *site.Limits { return &q.Group }, func(q *qos) *site.JobLimits { return &q.PerJob }),
		groupLimits("MaxJobsPU MaxJobsPerUser MaxJobs", "MaxTRESPU MaxTRESPerUser",
			"MaxTRESRunMinsPU MaxTRESRunMinsPerUser", func(q *qos) *site.Limits { return &q.PerUser }),
		groupLimits("MaxJobsPA MaxJobsPerAccount", "MaxTRESPA MaxTRESPerAccount",
			"MaxTRESRunMinsPA MaxTRESRunMinsPerAccount", func(q *qos) *site.Limits { return &q.PerAccount }),
		u("GraceTime", "0 00:00:00", noGrace),
		u("MaxSubmitPU/MaxSubmitJobsPerUser/MaxSubmit MaxSubmitPA/MaxSubmitJobsPerAccount", "", noSubmitLimit),
		u("MaxJobsAccruePU/MaxJobsAccruePerUser MaxJobsAccruePA/MaxJobsAccruePerAccount", "", allAccrue),
		u("MinTRES/MinTRESPerJob", "", "no job is too small"),
		u("UsageThres/UsageThreshold EnforceUsageThreshold NoDecay UsageFactorSafe", "", noBudget),
		u("LimitFactor", "1 1.000000", "an association's limits hold as they are"),
		u("DenyOnLimit", "", "a job over a limit for one job is rejected, and one over a group's limit waits"),
		u("PartitionMaxNodes PartitionMinNodes", "", "the partition's limits hold for its jobs too"),
		u("RequiresReservation", "", everyoneMay),
		u("Relative", "", "its limits are taken as amounts, not as percentages"))
})

func factor(text string) (float64, error) {
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 0 && number <= param.MaxAmount {
		return number, nil
	}
	return 0, errors.New("is not a number from 0 up")
}

// ReadQOS reads what sacctmgr shows of them.
func ReadQOS(file *param.File) (*Rows, error) {
	return format{
		command: "sacctmgr -P show qos", columns: columnsOf(qosTable(), "Name QOS"), required: 1, ignored: "ID Descr",
	}.read(file)
}

func (b *builder) findQOS(name string) int {
	return slices.IndexFunc(b.globals.QOS, func(q site.QOS) bool { return strings.EqualFold(q.Name, name) })
}

func (b *builder) readQOS() error {
	records, err := b.rowsOf(b.QOS)
	if err != nil {
		return err
	} else if len(records) > maxQOS {
		return records[maxQOS][0].errorf("there are more QOS than the limit of %d", maxQOS)
	}
	names := make([]string, len(records))
	for i, r := range records {
		names[i] = r.find("Name").value
	}
	changes, err := b.changesTo(qosKind, names)
	if err != nil {
		return err
	}
	for i, r := range records {
		if names[i] == "" || b.findQOS(names[i]) >= 0 {
			return r[0].errorf("the name %s is empty, or an earlier row has it", input.Quote(names[i]))
		}
		none := site.NoLimits()
		q := site.QOS{
			Name: names[i], UsageFactor: 1, Group: none, PerUser: none, PerAccount: none, PerJob: site.NoJobLimits(),
		}
		list := explaining(qosTable(), &b.globals.Site, b.listing.under(qosKind, q.Name))
		if err := qosTable().apply(&q, slices.Concat(settingsOf(qosTable(), r), changes[i]), list); err != nil {
			return err
		}
		if e := changes[i].find("Preempt"); e.name != "" {
			isUnknown := func(name string) bool { return !slices.Contains(names, name) }
			if at := slices.IndexFunc(q.Preempts, isUnknown); at >= 0 {
				return e.errorf("no QOS is named %s; %s", input.Quote(q.Preempts[at]), suggest(q.Preempts[at], names))
			}
		}
		b.globals.QOS = append(b.globals.QOS, q)
	}
	return nil
}
