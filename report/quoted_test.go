package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/runner/results"
)

// strategies has three rivals of a control that scores 5.
// At 2 and 8 jobs, small scores 1, large 9, and rising 2 and 8.
const strategies = `
source: A paper
set: {scheduler.name: a}
vary:
  workload.jobs: [2, 8]
  who:
    cases:
      base: {set: {scheduler.base: 5}}
      small: {set: {scheduler.base: 1}}
      large: {set: {scheduler.base: 9}}
      rising: {set: {scheduler.slope: 1}}
report:
  - claim: "C1: less"
    quote: It is <less>.
    section: Section 5
    <<: &against {metric: score, where: {workload.jobs: 2}, than: {who: base}, each: who}
    less: &rivals {who: [small, large, rising]}
    expect: {large: fails}
    because: It starts large.
  - claim: "C2: more"
    quote: It is more.
    <<: *against
    greater: *rivals
    expect: {small: fails, rising: fails}
    because: {small: It starts small., rising: It has few jobs.}
  - {claim: "C3: positive", quote: It is positive., metric: score, greater: {who: base}, than: 0}
  - {claim: Ours, metric: score, less: {who: small}, than: {who: large}}
`

func (tr *trial) summary() string { return strings.Join(present.Summary(tr.Results, tr.checks), "\n") }

func (tr *trial) figures() string {
	var all []string
	for _, f := range tr.page.Glance {
		all = append(all, f.Value+" "+f.Label)
	}
	return strings.Join(all, "; ")
}

func TestThePapersClaimsAreCountedApartAndForEachValue(t *testing.T) {
	tr := run(t, strategies)
	equal(t, "summary", tr.summary(), `The paper's claims: 1 of 3 hold, 2 hold only in some cases
  Case by case: 1 of 2 for small; 1 of 2 for large; 1 of 2 for rising
Our own checks: 1 of 1 hold`)
	equal(t, "figures", tr.figures(),
		"1 of 3 claims of the paper hold; 2 more hold only in some cases; 1 of 1 checks of our own hold; 8 runs")
	equal(t, "conclusion", tr.page.Conclusion,
		"Most of the paper's claims do not hold here as it words them: 1 holds and 2 hold only in some cases.")
	equal(t, "finding", tr.page.Findings[0], page.Finding{
		Tone: page.Caution, Item: "C1: less", Text: "holds for small and rising; does not hold for large",
		Because: "For large: It starts large.", Group: "The paper's claims",
	})
	equal(t, "reasons", tr.page.Findings[1].Because, "For small: It starts small.\n\nFor rising: It has few jobs.")
	equal(t, "label", tr.item("Ours").Claim.Whose, "Our own check")
	equal(t, "expected", tr.check("C1: less: large").Expected, results.Fails)
	equal(t, "no reason where it holds", tr.check("C1: less: small").Because, "")

	written, err := Build(tr.Dir)
	must(t, err)
	holds(t, written.Page, "(Section 5)", "<q>It is &lt;less&gt;.</q>", "holds in 2 of 3 cases")
	front, err := Index(tr.Dir + "/..")
	must(t, err)
	holds(t, front, "<b>1 of 3</b> claims of the paper hold", "1 of 2 for rising", "Most of the paper")
}

func TestEachSetsOneSubjectAgainstEveryRival(t *testing.T) {
	tr := run(t, strategies+`
  - {claim: R, metric: score, where: {workload.jobs: 2}, less: {who: base}, than: *rivals, each: who}`)
	var got []string
	for _, v := range tr.item("R").Claim.Verdicts {
		got = append(got, v.Name+" "+v.Outcome)
	}
	equal(t, "verdicts", strings.Join(got, ", "),
		"Against small does not hold, Against large holds, Against rising does not hold")
	equal(t, "counted once", strings.Contains(tr.figures(), "1 of 2 checks of our own hold, and 1 in some cases"), true)
}

func TestVerdictsAgainstRivalsCountOnceForTheSubject(t *testing.T) {
	tr := run(t, strategies+`
  - claim: "C4: least"
    quote: It is the least.
    <<: *against
    less: {who: rising}
    than: {who: [small, large]}
    expect: {small: fails}
    because: That is smaller.
  - {verdicts: Grid, claims: [C1, C4]}`)
	equal(t, "finding", tr.page.Findings[2], page.Finding{
		Tone: page.Caution, Item: "C4: least", Text: "does not hold against small; holds against large",
		Because: "Against small: That is smaller.", Group: "The paper's claims",
	})
	equal(t, "grid", gridText(tr.item("Grid").Table), `[small][large][rising]
[C1: less]|holds|fails|holds
[C4: least (rising against each)]|fails|holds|
[The paper's claims that hold]|||1 of 2`)
	written, err := Build(tr.Dir)
	must(t, err)
	front, err := Index(tr.Dir + "/..")
	must(t, err)
	const counts = "1 of 2 for small; 1 of 2 for large; 1 of 3 for rising"
	holds(t, written.Page, counts)
	holds(t, front, counts, "holds against large")
	equal(t, "terminal", written.Verdicts[1], "  Case by case: "+counts)
}

func TestSetCannotTurnAClaimRound(t *testing.T) {
	tr := opened(t, sweeptest.RunSet(t, newLibrary(t), []string{"who=[small, base, large]"}, strategies+`
  - {claim: R, metric: score, less: {who: [small, rising]}, than: {who: [base, large]}, each: who}`).Dir)
	equal(t, "verdict", tr.check("R: small").Verdict, results.Holds)
}

func gridText(table *page.Table) string {
	var text strings.Builder
	for _, column := range table.Columns {
		fmt.Fprint(&text, column.Labels)
	}
	for _, row := range table.Rows {
		fmt.Fprint(&text, "\n", row.Labels)
		for _, cell := range row.Cells {
			text.WriteString("|" + cell.Text)
		}
	}
	return text.String()
}

func TestAGridJudgesClaimsAgainAndChangesNoCount(t *testing.T) {
	tr := run(t, strategies+`
  - verdicts: Plain
  - {verdicts: By jobs, claims: [C1, C2], unpin: workload.jobs, columns: workload.jobs}`)
	equal(t, "plain", gridText(tr.item("Plain").Table), `[small][large][rising][Overall]
[C1: less]|holds|fails|holds|
[C2: more]|fails|holds|fails|
[C3: positive]||||holds
[The paper's claims that hold]|1 of 2|1 of 2|1 of 2|`)
	equal(t, "by jobs", gridText(tr.item("By jobs").Table), `[jobs = 2][jobs = 8]
[C1: less small]|holds|holds
[C1: less large]|fails|fails
[C1: less rising]|holds|fails
[C2: more small]|fails|fails
[C2: more large]|holds|holds
[C2: more rising]|fails|holds
[The paper's claims that hold small]|1 of 2|1 of 2
[The paper's claims that hold large]|1 of 2|1 of 2
[The paper's claims that hold rising]|1 of 2|1 of 2`)
	equal(t, "summary", tr.summary(), run(t, strategies).summary())
}

// The oracle is the claim written out for one value, and for near a claim on each side of a shifted control.
func TestEachAndNearAgreeWithPlainClaims(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[results.Verdict]bool{}
	for range 8 {
		text := `
replications: 6
set: {scheduler: {name: a, own: 2}}
vary:
  who:
    cases:
      base: {set: {scheduler: {base: 0, tag: base}}}
      below: {set: {scheduler: {base: -1, tag: base}}}
      above: {set: {scheduler: {base: 1, tag: base}}}
`
		report := `
report:
  - {claim: less, metric: score, less: {who: [a, b, c]}, than: {who: base}, each: who}
  - {claim: near, metric: score, near: {who: [a, b, c]}, to: {who: base}, within: 1, each: who}
`
		rivals := []string{"a", "b", "c"}
		for _, who := range rivals {
			text += fmt.Sprintf("      %s: {set: {scheduler: {base: %.2f, tag: %[1]s}}}\n", who, 2*random.NormFloat64())
			for _, plain := range [][2]string{{"less", "base"}, {"less", "above"}, {"greater", "below"}} {
				const claim = "  - {claim: %s %s, metric: score, %s: {who: %[1]s}, than: {who: %[2]s}}\n"
				report += fmt.Sprintf(claim, who, plain[1], plain[0])
			}
		}
		tr := run(t, text+report)
		for _, who := range rivals {
			equal(t, "less", tr.check("less: "+who).Verdict, tr.check(who+" base").Verdict)
			want, upper, lower := results.Undecided, tr.check(who+" above").Verdict, tr.check(who+" below").Verdict
			if upper == results.Fails || lower == results.Fails {
				want = results.Fails
			} else if upper == lower {
				want = upper
			}
			equal(t, "near", tr.check("near: "+who).Verdict, want)
			seen[want] = true
		}
	}
	equal(t, "kinds of verdict met", len(seen), 3)
}

func TestAWideGridIsDrawnNarrow(t *testing.T) {
	const text = `
vary: {workload.jobs: {from: 1, to: 20, step: 1}}
report:
  - {claim: A, metric: jobs, greater: {scheduler.name: round-robin}, than: 0}
  - {claim: B, metric: jobs, greater: {scheduler.name: round-robin}, than: 5}
  - {verdicts: V, columns: workload.jobs}`
	written, err := Build(execution(t, text))
	must(t, err)
	holds(t, written.Page, ` grid narrow"`, ">1/2<", ">2/2<")
}
