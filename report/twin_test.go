package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
)

// siteFiles describe one node of two cores, on which three jobs ran in turn after waits of 0, 80 and 140 s.
// Under sjf they wait 0, 130 and 40 s, and on two such nodes 0, 0 and 40 s.
var siteFiles = []string{
	"log.txt", `JobID|User|Account|Partition|Submit|Start|End|Timelimit|NCPUS|State
1|ann|physics|main|2026-03-02T08:00:00|2026-03-02T08:00:00|2026-03-02T08:01:40|00:02:00|2|COMPLETED
2|<b>bob|biology|main|2026-03-02T08:00:20|2026-03-02T08:01:40|2026-03-02T08:03:20|00:02:00|2|COMPLETED
3|ann|physics|main|2026-03-02T08:01:00|2026-03-02T08:03:20|2026-03-02T08:04:10|00:01:00|2|COMPLETED
`,
	"one.csv", "name,count,cores,partitions\nn,1,2,main\n",
	"two.csv", "name,count,cores,partitions\nn,2,2,main\n",
	"slurm.conf", `SelectType=select/cons_tres
SelectTypeParameters=CR_Core
PriorityType=priority/multifactor
PriorityWeightAge=100
TopologyPlugin=topology/tree
NodeName=n1 CPUs=2
PartitionName=main Nodes=n1 Default=YES
`,
	"jobs.csv", "submit,runtime,cores\n0,100,2\n20,100,2\n",
}

const twinWithWhatIfs = `
replications: 3
set: {workload.file: log.txt, platform.slurm_conf: slurm.conf}
vary:
  case:
    cases: {today: {}, larger: {set: {platform.add_nodes: 1 like n1}}, capped: {set: {workload.max_limit: 60}}}`

func (tr *trial) titles() (titles []string) {
	for _, it := range tr.page.Items {
		titles = append(titles, it.Title)
	}
	return titles
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func TestTheVerdictOnAReplay(t *testing.T) {
	const log, conf = "set: {workload.file: log.txt, ", "platform.slurm_conf: slurm.conf"
	for sweep, want := range map[string]string{
		log + "platform.cores: 2, platform.policy: fcfs}": "is good: the mean wait is 1.00 times the recorded one " +
			"and jobs' waits correlate at 1.00.",
		log + "platform.nodes: one.csv, platform.policy: sjf}": "is poor: the mean wait is 0.77 times " +
			"the recorded one " +
			"and jobs' waits correlate at 0.38.",
		log + conf + "}": "is good",
		log + conf + ", platform.slurm.PriorityWeightAge: 100}":              "is good",
		log + conf + "}\nvary: {platform.slurm.PriorityWeightAge: [7, 100]}": "is good",
		log + conf + ", platform.slurm.PriorityWeightAge: 7}":                "No run replays the site as it is",
		log + conf + ", platform.policy: fcfs}":                              "No run replays the site as it is",
		log + conf + ", workload.max_limit: 120}":                            "is good",
		log + conf + ", workload.max_limit: 90}":                             "No run replays the site as it is",
		log + conf + "}\nvary: {workload.load_scale: [2, 3]}":                "No run replays the site as it is",
		"set: {workload.file: jobs.csv, " + conf + "}":                       "jobs have no recorded waits",
	} {
		tr := run(t, sweep, siteFiles...)
		if !strings.Contains(tr.page.Replay.Text, want) || present.Summary(tr.Results, nil)[0] != tr.page.Replay.Text {
			t.Errorf("%s\ngot %q, want %q", sweep, tr.page.Replay.Text, want)
		}
		isJudged := strings.HasPrefix(want, "is ") && !strings.Contains(sweep, "platform.cores")
		equal(t, sweep, slices.Contains(tr.titles(), "Recorded and simulated waits"), isJudged)
	}
	if tr := run(t, "set: {workload.file: jobs.csv, platform.cores: 2}", siteFiles...); tr.page.Replay != nil {
		t.Errorf("jobs on a pool, with no recorded waits, have the verdict %+v", tr.page.Replay)
	}
}

func TestGradesTurnAtTheirThresholds(t *testing.T) {
	null := math.NaN()
	for _, c := range []struct {
		ratio, correlation, share float64
		want                      string
	}{
		{0.8, 0.8, 0.95, "good"}, {1.25, 1, 1, "good"}, {0.79, 1, 1, "rough"}, {1, 0.79, 1, "rough"},
		{1, 1, 0.94, "rough"}, {2, 0.5, 0.8, "rough"}, {1, null, 1, "rough"}, {2.01, 1, 1, "poor"},
		{0.49, 1, 1, "poor"}, {1, 0.49, 1, "poor"}, {1, 1, 0.79, "poor"}, {null, null, 0, "poor"},
		{null, null, null, ""},
	} {
		replay := analysis.Replay{Ratio: c.ratio, Correlation: c.correlation, Share: c.share, RecordedWait: 1}
		grade, _ := replay.Grade()
		equal(t, fmt.Sprint(c), grade.Name, c.want)
	}
}

func TestWhatIfsFollowTheMatchAndAreSetAgainstTheSimulatedControl(t *testing.T) {
	tr := run(t, `
set: {workload.file: log.txt, platform.nodes: one.csv, platform.policy: sjf}
vary:
  case:
    cases: {today: {}, larger: {set: {platform.nodes: two.csv}}, capped: {set: {workload.max_limit: 60}}}`,
		siteFiles...)
	titles, effects := tr.titles(), "Mean wait against the control"
	equal(t, "first", titles[0], "How well the replay matches the log")
	equal(t, "order", slices.Index(titles, "Waits by partition") < slices.Index(titles, "What if"), true)
	equal(t, "recorded", tr.cell("Waits by partition", "main", "Recorded (s)").Text, "73.33")
	// The control's 170 s against 40 s, and not the log's 220 s.
	equal(t, "difference", tr.cell(effects, "larger", "Difference").Text, "-43.33")
	equal(t, "killed", tr.cell(effects, "capped", "Killed").Text, "2")
	contains(t, tr.item("What if").Text, "match with the log is poor", "Base no decision",
		"One replay is no answer", "replications: 10")
	contains(t, tr.item(effects).Text,
		"`larger`: the mean wait falls from 56.7 s to 13.3 s, by 43.3 s, in one run",
		"(2 killed in a run; in the control, none)")
	users := tr.item("Who gains and who loses, by user")
	equal(t, "largest first", fmt.Sprint(users.Table.Rows[0].Labels), "[larger <b>bob]")
	contains(t, users.Text, "`larger`: one run cannot tell", "`capped`: one run cannot tell")
}

func TestReplicationsNameOnlyThoseWhoGainBeyondTheNoise(t *testing.T) {
	tr := run(t, `
replications: 6
set: {workload: {file: log.txt, jitter: 0.02}, platform.policy: sjf}
vary: {platform.nodes: [one.csv, two.csv]}`, siteFiles...)
	contains(t, tr.item("What if").Text, "jitter", "assumed", "does not cover")
	contains(t, tr.item("Mean wait against the control").Text, "95% interval", "beyond the noise")
	contains(t, tr.item("Who gains and who loses, by account").Text, "better for biology (-2 min 1", "worse for none")
	isJitter := func(s page.Setting) bool { return s.Name == "workload.jitter" && s.Origin == page.Assumed }
	equal(t, "jitter is marked", slices.ContainsFunc(tr.page.Setup.Settings, isJitter), true)
}

func TestACaseThatKillsJobsStillHasAnAnswer(t *testing.T) {
	tr := run(t, twinWithWhatIfs, siteFiles...)
	contains(t, tr.item("Mean wait against the control").Text, "`capped`: the mean wait falls from 1 min 1",
		"which is beyond the noise. That is not the same work")
	contains(t, tr.item("Who gains and who loses, by account").Text,
		"`capped`: the mean wait falls for ", "biology (-4", "rises for none", "not called better or worse")
	difference := tr.cell("Mean wait against the control", "capped", "Difference")
	equal(t, "no winner", fmt.Sprint(difference.State, difference.Tone), "unlike")
	var rows []string
	for _, row := range tr.item("Whose jobs are killed").Table.Rows {
		rows = append(rows, fmt.Sprint(row.Labels, row.Cells[0].Text, row.Cells[0].State))
	}
	slices.Sort(rows)
	equal(t, "only the case that kills", fmt.Sprint(rows), "[[capped <b>bob]1 [capped ann]1]")
}

func TestKilledJobsAreCountedAndRejectedOnesMarked(t *testing.T) {
	const killed, rejected = "runtime,limit,cores\n10,5,1\n10,20,2\n", "runtime,limit,cores\n10,5,1\n10,20,9\n"
	for jobs, isMarked := range map[string]bool{killed: false, rejected: true} {
		tr := run(t, "set: {workload.file: few.csv, platform.nodes: one.csv}",
			append([]string{"few.csv", jobs}, siteFiles...)...)
		count := tr.cell("Waits and utilisation", "Killed", "Value")
		equal(t, jobs, fmt.Sprint(count.Text, " ", count.Caveat != nil), fmt.Sprint("1 ", isMarked))
	}
}

func TestCapsOnTimeAreNamedInWords(t *testing.T) {
	tr := run(t, "set: {workload.file: log.txt, platform.nodes: one.csv}\nvary: {workload.max_limit: [0, 60]}",
		siteFiles...)
	contains(t, tr.item("Mean wait against the control").Text, "`at most 1 min`: the mean wait falls")
	equal(t, "killed without a cap", tr.cell("Mean wait against the control", "no cap", "Killed").Text, "0")
}

func TestAGanttChartTellsPreemptionFromATimeLimit(t *testing.T) {
	tr := run(t, "set: {workload.file: tiers.csv, platform.slurm_conf: tiers.conf}",
		"tiers.csv", "submit,runtime,limit,partition\n0,500,600,main\n100,90,60,urgent\n",
		"tiers.conf", `PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n1 CPUs=1
PartitionName=main Nodes=n1 Default=YES
PartitionName=urgent Nodes=n1 PriorityTier=2
`)
	jobs := tr.item("Schedule").Chart.Panels[0].Schedule.Jobs
	equal(t, "the first", jobs[0].Ending, chart.Preempted)
	equal(t, "the second", jobs[1].Ending, chart.Killed)
}

func TestWhatOneCaseSetsIsNotListedAsFixed(t *testing.T) {
	var fixed []string
	for _, s := range run(t, twinWithWhatIfs, siteFiles...).page.Setup.Settings {
		if s.Group == "Fixed" {
			fixed = append(fixed, s.Name)
		}
	}
	equal(t, fmt.Sprint(fixed), slices.Contains(fixed, "platform.slurm_conf"), true)
	equal(t, fmt.Sprint(fixed), slices.Contains(fixed, "workload.max_limit"), false)
}

func TestThePageNamesTheJitterThatIsUsed(t *testing.T) {
	const title = "Mean wait against the control"
	byDefault := run(t, twinWithWhatIfs, siteFiles...)
	contains(t, byDefault.page.Setup.Settings[0].Because, "by up to 1%")
	stated := run(t, strings.Replace(twinWithWhatIfs, "set: {", "set: {workload.jitter: 0.01, ", 1), siteFiles...)
	equal(t, "the same runs", stated.item(title).Text, byDefault.item(title).Text)
}

func TestSettingsAndCausesOfASite(t *testing.T) {
	tr := run(t, "set: {workload.file: log.txt, platform.slurm_conf: slurm.conf}", siteFiles...)
	equal(t, "not modelled", tr.cell("Settings that are not modelled", "TopologyPlugin", "Value").Text, "topology/tree")
	equal(t, "honoured", tr.cell("Settings that are honoured", "PriorityWeightAge", "Value").Text, "100")
	contains(t, tr.item("Waiting time by cause, explained").Table.Rows[0].Labels[0], "Cores: too few cores were free")
	equal(t, "a Gantt chart by default", tr.item("Schedule").Chart != nil, true)
}

func TestEachLogHasItsOwnMatch(t *testing.T) {
	tr := run(t, `
set: {platform.nodes: one.csv}
vary: {workload.file: [log.txt, jobs.csv], platform.policy: [fcfs, sjf]}`, siteFiles...)
	contains(t, tr.page.Replay.Text, "For log.txt: the replay's match")
	contains(t, tr.item("How well the replay matches the log: jobs.csv").Text, "no recorded waits")
	equal(t, "difference", tr.cell("Mean wait against the control: log.txt", "sjf", "Difference").Text, "-16.67")
}

func TestLargestShowsTheGreatestChangesFirst(t *testing.T) {
	tr := run(t, `
set: {workload.file: log.txt, platform.cores: 2}
vary: {platform.policy: [fcfs, sjf]}
report:
  - {table: T, scope: week, metric: mean_wait, baseline: fcfs, show: [value, difference], rows: week, largest: 1}`,
		siteFiles...)
	equal(t, "rows", len(tr.item("T").Table.Rows), 1)
	equal(t, "the third job's", tr.cell("T", "minute 2", "Difference").Text, "-100")
}

func TestDurationsInWords(t *testing.T) {
	for seconds, want := range map[float64]string{
		0: "0 s", 2.5: "2.5 s", 59.96: "1 min", 130: "2 min 10 s", 3599.6: "1 h", 7500: "2 h 5 min",
		86390: "1 d", 200000: "2 d 8 h",
	} {
		equal(t, fmt.Sprint(seconds), present.Duration(seconds), want)
	}
}

func TestEveryShapeOfTwinHasAPage(t *testing.T) {
	const site = "set: {workload.file: log.txt, platform.slurm_conf: slurm.conf}\n"
	for _, c := range [][2]string{
		{"Other figures of each case",
			"vary: {platform.policy: [easy, slurm], platform.slurm.bf_interval: [30, 5]}"},
		{"Results by policy",
			"vary: {workload.max_limit: {from: 1, to: 101, step: 1}, platform.policy: [slurm, fcfs]}"},
		{"Effect of load scale",
			"vary: {workload.load_scale: {from: 1, to: 15, step: 1}}"},
		{"Who gains and who loses, by user",
			"studies: {a: {}, b: {vary: {workload.max_limit: [0, 60]}}}"},
		{"What if",
			"vary: {platform.slurm.partition.main.MaxTime: [0:01, 0:02]}"},
	} {
		run(t, site+c[1], siteFiles...).item(c[0])
	}
}

func TestAGanttChartDrawsAllTheCoresThatAJobHolds(t *testing.T) {
	files := append([]string{"whole.csv", "runtime,cores,exclusive\n10,1,true\n"}, siteFiles...)
	tr := run(t, "set: {workload.file: whole.csv, platform.nodes: two.csv}", files...)
	job := tr.item("Schedule").Chart.Panels[0].Schedule.Jobs[0]
	equal(t, "cores", fmt.Sprint(job.Cores, job.Allocation), "2 [{0 2}]")
	equal(t, "nodes", job.Nodes, "n1")
}

func TestAPoorMatchOfAWindowIsNotBlamedOnTheModelAlone(t *testing.T) {
	const sweep = "set: {workload.file: log.txt, platform.cores: 2, platform.policy: sjf, workload.skip: %d}"
	for skip, want := range []bool{false, true} {
		because := run(t, fmt.Sprintf(sweep, skip), siteFiles...).page.Replay.Because
		equal(t, because, strings.Contains(because, "starts on an empty platform"), want)
	}
}
