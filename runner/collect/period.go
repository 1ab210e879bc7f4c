package collect

import (
	"math"
	"time"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/param"
)

const (
	day = 24 * time.Hour
	// slurmTime is how Slurm reads and prints a moment. Text in this form sorts by time.
	slurmTime = "2006-01-02T15:04:05"
)

// Period is the time whose jobs are studied.
type Period struct {
	Since, Until time.Time
	// LeadIn is the time before Since whose jobs fill the queue and build up fair-share usage.
	// If it is negative, it is chosen to suit the cluster.
	LeadIn time.Duration
}

// ParsePeriod reads the values of --since, --until and --lead-in, any of which may be empty.
// Dates that state no zone are in that of now.
func ParsePeriod(since, until, leadIn string, now time.Time) (p Period, err error) {
	const usualLength, longestLeadIn = 14 * day, 365 * day
	p = Period{Until: now.Truncate(time.Second).Add(time.Second), LeadIn: -1}
	if until != "" {
		given, err := parseDate("--until", until, now.Location())
		if err != nil {
			return p, err
		} else if given.Before(p.Until) {
			p.Until = given
		}
	}
	p.Since = p.Until.Add(-usualLength)
	if since != "" {
		if p.Since, err = parseDate("--since", since, now.Location()); err != nil {
			return p, err
		}
	}
	if !p.Since.Before(p.Until) {
		return p, param.ErrorIn("--since", "%s is not before the period's end, %s",
			since, p.Until.Format(slurmTime))
	}
	if leadIn != "" {
		seconds, err := param.ParseQuantity(leadIn, "s")
		if err != nil || seconds.IsNegative() || seconds.InexactFloat64() > longestLeadIn.Seconds() {
			return p, param.ErrorIn("--lead-in", "%s is not a time from 0 to 365d, such as 7d", param.Quote(leadIn))
		}
		p.LeadIn = time.Duration(seconds.IntPart()) * time.Second
	}
	return p, nil
}

func parseDate(flag, text string, zone *time.Location) (time.Time, error) {
	const firstYear = 2002 // Slurm's
	for _, missing := range []string{"", ":00", "T00:00:00"} {
		if seconds, ok := slurmtext.TimeIn(text+missing, zone); ok && time.Unix(seconds, 0).Year() >= firstYear {
			return time.Unix(seconds, 0).In(zone), nil
		}
	}
	return time.Time{}, param.ErrorIn(flag, "%s is not a date such as 2026-03-01 or 2026-03-01T08:00",
		param.Quote(text))
}

// settleLeadIn covers a half-life of fair share where it can. Slurm keeps only today's usage,
// so that of the period has to come from the jobs before it.
func (p *Period) settleLeadIn(settings record) {
	const least, most = 7 * day, 28 * day
	if p.LeadIn >= 0 {
		return
	}
	p.LeadIn = least
	if halfLife, ok := slurmtext.Duration(settings.get("PriorityDecayHalfLife")); ok && usesFairShare(settings) {
		if halfLife == 0 { // usage never decays
			halfLife = math.Inf(1)
		}
		p.LeadIn = max(least, time.Duration(min(halfLife, most.Seconds()))*time.Second)
	}
}

// start is that of the lead-in.
func (p *Period) start() time.Time { return p.Since.Add(-p.LeadIn) }

func stamp(moment time.Time) string { return moment.UTC().Format(slurmTime) }
