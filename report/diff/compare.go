package diff

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// mostListed bounds each list in a Comparison. Its counts are always whole.
const mostListed = 10_000

// Comparison is what differs between the old and new results of one sweep.
type Comparison struct {
	Name string
	// Problem says why nothing could be compared.
	Problem string
	// Compared counts the runs that both sides have.
	Compared int
	// Changed, Missing and Added compare the sides; Failed is the new side's.
	Changed, Missing, Added, Failed Runs
	// Flips are the verdicts that changed, appeared or vanished.
	Flips []Change
	// QuotedFlips counts those of them that are on claims of the sweep's source.
	QuotedFlips int
	// OnlyOld and OnlyNew name what the other side lacks, and so was not compared.
	OnlyOld, OnlyNew Names
	// Accepted is set if the new results have just become the baseline. It compares them with the one before.
	Accepted *Comparison
}

// Names lists some columns.
type Names struct{ Metrics, Parameters []string }

func (n *Names) add(r role, name string) {
	list := &n.Parameters
	if r == metric {
		list = &n.Metrics
	}
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

// Runs counts some runs, and lists the first of them.
type Runs struct {
	Count  int
	Listed []Run
}

// Run is named by its values on the sweep's axes.
type Run struct {
	Label string
	// Changes starts with those of its other parameters, which Parameters counts.
	Changes    []Change
	Parameters int
	// Cause says why it failed, if it did.
	Cause string
}

// Change is one value on both sides. A value that does not exist is "".
type Change struct{ Name, Old, New string }

// add describes the run only if there is room to list it.
func (r *Runs) add(describe func() Run) {
	r.Count++
	if len(r.Listed) < mostListed {
		r.Listed = append(r.Listed, describe())
	}
}

// Passed reports whether runs were compared, and all is as it was.
func (c *Comparison) Passed() bool {
	return c.Problem == "" && c.Changed.Count+c.Missing.Count+c.Added.Count+c.Failed.Count+len(c.Flips) == 0
}

// Compare matches runs by their values on the axes of either side. It then
// compares their other parameters, their metrics and the sweep's verdicts.
func Compare(name string, old, now *Set, tolerances Tolerances) *Comparison {
	c := &Comparison{Name: name, Flips: flips(old.verdicts, now.verdicts)}
	c.QuotedFlips = countQuoted(c.Flips, slices.Concat(old.verdicts, now.verdicts))
	axes := sharedAxes(old, now)
	oldLabel, newLabel := old.labeller(axes), now.labeller(axes)
	unmatched := make(map[string]int, old.runs)
	for run := range old.runs {
		unmatched[oldLabel(run)] = run
	}
	matched := make([]bool, old.runs)
	pairs := c.pairColumns(old, now, axes, tolerances)
	for run := range now.runs {
		label := newLabel(run)
		before, found := unmatched[label]
		if !found {
			c.Added.add(func() Run { return Run{Label: label} })
			continue
		}
		delete(unmatched, label)
		c.Compared++
		matched[before] = true
		c.noteOneSided(pairs, before, run)
		if slices.ContainsFunc(pairs, func(p pair) bool { return p.differs(before, run) }) {
			c.Changed.add(func() Run { return changedRun(label, pairs, before, run) })
		}
	}
	for run, found := range matched {
		if !found {
			c.Missing.add(func() Run { return Run{Label: oldLabel(run)} })
		}
	}
	for _, run := range now.failed() {
		c.Failed.add(func() Run { return Run{Label: newLabel(run), Cause: now.column(errorColumn).text(run)} })
	}
	if c.Compared == 0 {
		c.Problem = "no run is on both sides, so nothing was compared"
	}
	return c
}

// sharedAxes leaves out the study and the replication if they tell no runs apart.
func sharedAxes(old, now *Set) (axes []string) {
	for _, name := range slices.Concat(now.names(axis), old.names(axis)) {
		a, b := old.column(name), now.column(name)
		isConstant := a != nil && b != nil && a.isConstant() && b.isConstant()
		redundant := isConstant && (name == studyColumn || name == replicationColumn)
		if !redundant && !slices.Contains(axes, name) {
			axes = append(axes, name)
		}
	}
	return axes
}

// pair is one column on both sides.
type pair struct {
	name      string
	role      role
	old, now  *column
	tolerance param.Tolerance
}

func (c *Comparison) pairColumns(old, now *Set, axes []string, tolerances Tolerances) (pairs []pair) {
	for i, own := range slices.Concat(now.columns, old.columns) {
		p := pair{own.name, own.role, old.column(own.name), now.column(own.name), tolerances.of(own.name)}
		isRepeat := i >= len(now.columns) && p.now != nil
		isOneSided := p.old == nil || p.now == nil
		switch {
		case isRepeat, own.role == axis, slices.Contains(axes, p.name), p.name == errorColumn:
		case own.role == digest && (len(tolerances) > 0 || isOneSided): // a digest cannot be nearly equal
		case p.old == nil:
			c.OnlyNew.add(own.role, p.name)
		case p.now == nil && own.role == parameter:
			c.OnlyOld.add(own.role, p.name)
		default:
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (p *pair) differs(before, run int) bool {
	if p.role == metric {
		return !isWithin(p.tolerance, p.old.number(before), p.now.number(run))
	}
	old, now := p.old.text(before), p.now.text(run)
	// One side may have recorded less, or take fewer parameters.
	return old != now && (p.role == state || old != "" && now != "")
}

// noteOneSided notes the parameters that a run has on one side only.
func (c *Comparison) noteOneSided(pairs []pair, before, run int) {
	for i := range pairs {
		p := &pairs[i]
		if p.role != parameter {
			continue
		}
		switch old, now := p.old.text(before), p.now.text(run); {
		case old == "" && now != "":
			c.OnlyNew.add(parameter, p.name)
		case old != "" && now == "":
			c.OnlyOld.add(parameter, p.name)
		}
	}
}

func changedRun(label string, pairs []pair, before, run int) Run {
	var parameters, others []Change
	for _, p := range pairs {
		if !p.differs(before, run) {
			continue
		}
		if change := (Change{p.name, p.old.text(before), p.now.text(run)}); p.role == parameter {
			parameters = append(parameters, change)
		} else {
			others = append(others, change)
		}
	}
	return Run{Label: label, Changes: append(parameters, others...), Parameters: len(parameters)}
}

// verdictName identifies a check.
func verdictName(c results.Check) string {
	if c.Cell == "" {
		return c.Item
	}
	return c.Item + ": " + c.Cell
}

func countQuoted(flips []Change, checks []results.Check) (n int) {
	quoted := map[string]bool{}
	for _, c := range checks {
		quoted[verdictName(c)] = quoted[verdictName(c)] || c.Quote != ""
	}
	for _, flip := range flips {
		if quoted[flip.Name] {
			n++
		}
	}
	return n
}

// flips pairs checks of one name in their order.
func flips(old, now []results.Check) (all []Change) {
	before := map[string][]string{}
	for _, c := range old {
		before[verdictName(c)] = append(before[verdictName(c)], string(c.Verdict))
	}
	take := func(name string) (verdict string) {
		if left := before[name]; len(left) > 0 {
			verdict, before[name] = left[0], left[1:]
		}
		return verdict
	}
	for _, c := range now {
		if verdict := take(verdictName(c)); verdict != string(c.Verdict) {
			all = append(all, Change{verdictName(c), verdict, string(c.Verdict)})
		}
	}
	for _, c := range old {
		if verdict := take(verdictName(c)); verdict != "" {
			all = append(all, Change{verdictName(c), verdict, ""})
		}
	}
	return all
}
