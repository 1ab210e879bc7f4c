package accounts

import "github.com/gridsweep/gridsweep/internal/portable"

// Charge is a running job, as the accounts know it.
type Charge struct {
	terms   *Terms
	amounts tres
	end     float64
	// rate is its usage for each second, and since is when it was last charged.
	rate, since float64
	// position is its place in Accounts.charges.
	position int
}

// Start counts a job that has started, and is expected to end at a time.
func (a *Accounts) Start(c *Charge, t *Terms, size *Size, now, end float64) {
	*c = Charge{terms: t, amounts: a.counted(t, size), end: end, since: now, position: len(a.charges)}
	c.rate = a.billed(t, size.All).Billing
	if t.QOS != nil {
		c.rate *= t.QOS.UsageFactor
	}
	a.charges = append(a.charges, c)
	for _, r := range t.counted {
		r.add(&c.amounts, end, 1)
	}
}

// Stop charges a job for the last time.
func (a *Accounts) Stop(c *Charge, now float64) {
	if a.tracksUsage() {
		c.terms.association.usage += float64(c.rate * a.weighted(now-c.since))
	}
	last := a.charges[len(a.charges)-1]
	a.charges[c.position], last.position = last, c.position
	a.charges = a.charges[:len(a.charges)-1]
	for _, r := range c.terms.counted {
		r.add(&c.amounts, c.end, -1)
	}
}

func (a *Accounts) tracksUsage() bool {
	return a.site.Priority.Multifactor && a.site.Priority.FairShare != 0
}

// decay returns what is left of usage after so many seconds. Slurm takes the logarithm of 2 to be 0.693.
func (a *Accounts) decay(seconds float64) float64 {
	halfLife := a.site.Priority.HalfLife
	if halfLife <= 0 {
		return 1
	}
	return portable.Pow(1-0.693/max(halfLife, 1), seconds)
}

// weighted returns what so many seconds count for, when they are charged at their end.
func (a *Accounts) weighted(seconds float64) float64 { return float64(seconds * a.decay(seconds)) }

// Recalculate does what Slurm does every PriorityCalcPeriod, so many times, of which the first is
// at a time. No job may have started or stopped since then.
func (a *Accounts) Recalculate(first, periods float64) {
	if !a.tracksUsage() {
		return
	}
	period := a.site.Priority.CalcPeriod
	later := periods - 1
	// Each later period adds the same charge, and decays all before it.
	perPeriod, overLater := a.decay(period), a.decay(float64(later*period))
	laterCharges := float64(later * a.weighted(period))
	if perPeriod < 1 {
		laterCharges = float64(a.weighted(period) * ((1 - overLater) / (1 - perPeriod)))
	}
	sinceLast := first - a.recalculated
	decay, usual := a.decay(sinceLast)*overLater, a.weighted(sinceLast)
	for _, each := range a.associations {
		each.usage *= decay
	}
	last := first + float64(later*period)
	for _, c := range a.charges {
		seconds := usual
		if c.since != a.recalculated {
			seconds = a.weighted(first - c.since)
		}
		c.terms.association.usage += float64(c.rate * (float64(seconds*overLater) + laterCharges))
		c.since = last
	}
	a.recalculated = last
	a.shareFairly()
}
