package slurm_test

import (
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm"
	"github.com/gridsweep/gridsweep/schedulers"
)

// recordings returns the folders that record.py has made: ours, or those that GRIDSWEEP_TEST_RECORDINGS matches.
func recordings(t *testing.T) []string {
	folders, err := filepath.Glob(cmp.Or(os.Getenv("GRIDSWEEP_TEST_RECORDINGS"), "testdata/recordings/*"))
	if err != nil || len(folders) == 0 {
		t.Fatal("there are no recordings", err)
	}
	return folders
}

// replayFiles takes those of the files that exist, and other parameters.
func replayFiles(t *testing.T, paths map[string]string, set map[string]any) *scenario.Outcome {
	t.Helper()
	for key, path := range paths {
		if info, err := os.Stat(path); err == nil {
			open := func() (io.ReadCloser, error) { return os.Open(path) }
			set[key] = &param.File{Name: filepath.Base(path), Path: path, Size: info.Size(), Open: open}
		}
	}
	outcome, err := scenario.Trial{
		Scheduler: schedulers.All()[0], Extensions: []model.Extension{slurm.PlainType()}, Set: set,
	}.Run()
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func replayRecording(t *testing.T, folder string) *scenario.Outcome {
	t.Helper()
	paths := map[string]string{
		"workload.file": "sacct.txt", "platform.slurm_conf": "slurm.conf", "platform.accounts": "associations.txt",
		"platform.qos": "qos.txt", "platform.slurm_reservations": "reservations.txt",
		"platform.node_events": "events.txt",
	}
	for key, name := range paths {
		paths[key] = filepath.Join(folder, name)
	}
	return replayFiles(t, paths, map[string]any{})
}

// fidelity returns the simulated mean wait over the recorded one, and the correlation of the jobs' waits.
func fidelity(t *testing.T, o *scenario.Outcome) (ratio, correlation float64) {
	t.Helper()
	waits := make([]float64, o.Workload.Jobs())
	for job := range waits {
		if !o.Schedule.State[job].Ran() {
			t.Fatalf("job %s is %v: %v", o.Workload.ID(job), o.Schedule.State[job], o.Notices)
		}
		waits[job] = o.Schedule.Start[job] - o.Workload.SubmitTime(job)
	}
	recorded := o.Workload.RecordedWait
	return stat.Mean(waits, nil) / stat.Mean(recorded, nil), stat.Correlation(waits, recorded, nil)
}

// hasGaps knows the recording with GPUs for a whole job and with jobs of several parts, whose rules we only approach.
func hasGaps(folder string) bool { return filepath.Base(folder) == "features" }

func margin(folder string) float64 {
	if hasGaps(folder) {
		return 0.3
	}
	return 0.25
}

func TestFreeReplaysMatchTheRecordedWaits(t *testing.T) {
	var errors []float64
	for _, folder := range recordings(t) {
		ratio, correlation := fidelity(t, replayRecording(t, folder))
		errors = append(errors, math.Abs(ratio-1))
		report := t.Logf
		if math.Abs(ratio-1) > margin(folder) || correlation < 0.8 {
			report = t.Errorf
		}
		report("%-22s %.2f of the recorded mean wait, correlation %.2f", filepath.Base(folder), ratio, correlation)
	}
	if t.Logf("mean error %.3f", stat.Mean(errors, nil)); stat.Mean(errors, nil) > 0.07 {
		t.Error("that is above 0.07")
	}
}

// readRows reads a table that Slurm printed, apart from the program's own readers.
func readRows(t *testing.T, path string) (rows []map[string]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range lines[1:] {
		row, cells := map[string]string{}, strings.Split(line, "|")
		for i, name := range strings.Split(lines[0], "|") {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func nodesOf(t *testing.T, m *nodes.Machine, list string) (numbers []int32) {
	t.Helper()
	names, err := slurmtext.Hosts(list, len(m.Nodes))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		numbers = append(numbers, int32(slices.IndexFunc(m.Nodes, func(n nodes.Node) bool { return n.Name == name })))
	}
	return numbers
}

func countOf(ranges string) (count int32) {
	for part := range strings.SplitSeq(ranges, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(cmp.Or(to, from))
		count += int32(last - first + 1)
	}
	return count
}

func timeOf(w *model.Workload, text string) float64 {
	date, _ := time.Parse("2006-01-02T15:04:05", text)
	return float64(date.Unix()) - w.UnixTime
}

func readLog(t *testing.T, folder string) *slurm.Log {
	t.Helper()
	outcome := replayRecording(t, folder)
	log := &slurm.Log{Resource: &outcome.Platform.Resources[0], Jobs: outcome.Workload}
	machine, w := log.Resource.Nodes, log.Jobs
	cores := map[string]map[int32]int32{}
	for _, row := range readRows(t, filepath.Join(folder, "allocations.txt")) {
		if cores[row["JobID"]] == nil {
			cores[row["JobID"]] = map[int32]int32{}
		}
		for _, node := range nodesOf(t, machine, row["NodeList"]) {
			cores[row["JobID"]][node] = countOf(row["CPU_IDs"])
		}
	}
	jobs := map[string]int{}
	for job := range w.Jobs() {
		id, _, _ := strings.Cut(w.ID(job), "+")
		jobs[id] = job
	}
	rows := readRows(t, filepath.Join(folder, "sacct.txt"))
	for i, row := range rows {
		id, part, _ := strings.Cut(row["JobID"], "+")
		job, isKept := jobs[id]
		if !isKept || row["Start"] == "None" || row["NodeList"] == "None assigned" {
			continue
		}
		set := machine.SetOf(nodesOf(t, machine, row["NodeList"]))
		if part != "" && part != "0" {
			first := slices.IndexFunc(log.Runs, func(r slurm.RecordedRun) bool { return r.Job == job })
			log.Runs[first].Nodes.AddAll(set)
			continue
		}
		run := slurm.RecordedRun{Job: job, Nodes: set, Eligible: timeOf(w, row["Eligible"])}
		run.IsPreempted = row["State"] == "PREEMPTED"
		run.Start, run.End = timeOf(w, row["Start"]), timeOf(w, row["End"])
		isLater := func(other map[string]string) bool { return other["JobID"] == id && other["End"] > row["End"] }
		if !slices.ContainsFunc(rows, isLater) { // only the last run's are kept
			run.Cores = cores[cmp.Or(rows[i]["JobIDRaw"], id)]
		}
		log.Runs = append(log.Runs, run)
	}
	return log
}

// makes reports whether the passes make a recorded start, on the same nodes, after some of the
// other events of its second and before the rest. The first try has every end and submission, and no start.
func makes(log *slurm.Log, run slurm.RecordedRun) (isMade, atFirstTry bool) {
	const mostTries = 1 << 10
	events := slices.DeleteFunc(log.EventsAt(run.Start), func(e slurm.Event) bool {
		return e.Kind == model.OnStart && e.Run.Job == run.Job
	})
	for late := range min(1<<len(events), mostTries) {
		var early []slurm.Event
		for i, e := range events {
			if isFlipped := late>>i&1 == 1; isFlipped == (e.Kind == model.OnStart) {
				early = append(early, e)
			}
		}
		for _, isBackfillFirst := range []bool{false, true} {
			if slices.Equal(log.StartsAt(run.Start, early, isBackfillFirst)[run.Job], run.Nodes) {
				return true, late == 0
			}
		}
	}
	return false, false
}

// isOverdue reports whether the passes, in both orders, would have made a start at every moment since long before it.
func isOverdue(log *slurm.Log, run slurm.RecordedRun) bool {
	patience := 2.0
	if b := log.Resource.Slurm.Scheduler.Backfill; b.Enabled {
		patience = max(patience, 2*b.Interval)
	}
	moments := log.Moments()
	end, _ := slices.BinarySearch(moments, run.Start)
	first, _ := slices.BinarySearch(moments, run.Start-patience)
	if first == 0 || moments[first-1] < log.Jobs.Submit[run.Job] {
		return false
	}
	for _, now := range moments[first-1 : end] {
		for _, isBackfillFirst := range []bool{false, true} {
			if len(log.StartsAt(now, log.EventsAt(now), isBackfillFirst)[run.Job]) == 0 {
				return false
			}
		}
	}
	return true
}

// verdicts sorts a log's starts. The passes do not make the unmade ones.
type verdicts struct {
	unmade, overdue []string
	atFirstTry      int
}

func (v verdicts) unexplained() int { return len(v.unmade) + len(v.overdue) }

// judge stops once so many starts are unexplained.
func judge(log *slurm.Log, enough int) (v verdicts) {
	for i := 0; i < len(log.Runs) && v.unexplained() < enough; i++ {
		run := log.Runs[i]
		isMade, atFirstTry := makes(log, run)
		if atFirstTry {
			v.atFirstTry++
		}
		if !isMade {
			v.unmade = append(v.unmade, log.Jobs.ID(run.Job))
		} else if isOverdue(log, run) {
			v.overdue = append(v.overdue, log.Jobs.ID(run.Job))
		}
	}
	return v
}

func TestTheRulesExplainTheRecordedStarts(t *testing.T) {
	for _, folder := range recordings(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			log := readLog(t, folder)
			v := judge(log, len(log.Runs))
			explained := len(log.Runs) - v.unexplained()
			t.Logf("%d of %d starts are explained; not made: %v; made sooner: %v",
				explained, len(log.Runs), v.unmade, v.overdue)
			t.Logf("%d with the passes last in each second", v.atFirstTry)
			least := 116
			if hasGaps(folder) {
				least = 100
			}
			if explained*120 < len(log.Runs)*least {
				t.Errorf("that is fewer than %d in 120", least)
			}
		})
	}
}

func TestTheRulesChooseTheRecordedVictims(t *testing.T) {
	recorded, chosen, spared := 0, 0, 0
	for _, folder := range recordings(t) {
		log := readLog(t, folder)
		for _, now := range log.Moments() {
			isVictim := func(run slurm.RecordedRun) bool { return run.IsPreempted && run.End == now }
			victims := slices.DeleteFunc(slices.Clone(log.Runs), func(r slurm.RecordedRun) bool { return !isVictim(r) })
			if len(victims) == 0 {
				continue
			}
			events := slices.DeleteFunc(log.EventsAt(now), func(e slurm.Event) bool {
				return e.Kind == model.OnStart || e.Kind == model.OnEnd && isVictim(e.Run)
			})
			recorded += len(victims)
			for job, set := range log.StartsAt(now, events, false) {
				switch {
				case len(set) > 0:
				case slices.ContainsFunc(victims, func(run slurm.RecordedRun) bool { return run.Job == job }):
					chosen++
				default:
					spared++
				}
			}
		}
	}
	t.Logf("of %d victims the rules choose %d, and %d jobs that Slurm spared", recorded, chosen, spared)
	if chosen < recorded*8/10 || spared > recorded/10 {
		t.Error("that is too far off")
	}
}

// This shows that the test of starts can fail.
func TestOtherRulesExplainFewerStarts(t *testing.T) {
	for name, change := range map[string]func(s *site.Site){
		"backfill":    func(s *site.Site) { s.Scheduler.Backfill.Window = 30 },
		"limits":      func(s *site.Site) { s.EnforcesLimits = false },
		"multifactor": func(s *site.Site) { s.Priority.FairShare = 0 },
	} {
		log := readLog(t, "testdata/recordings/"+name)
		change(log.Resource.Slurm)
		const least = 15
		if unexplained := judge(log, least).unexplained(); unexplained < least {
			t.Errorf("%s: only %d starts are not explained", name, unexplained)
		}
	}
}

func TestPrioritiesAreThoseThatSprioPrinted(t *testing.T) {
	const folder = "testdata/recordings/multifactor"
	text, err := os.ReadFile(folder + "/priorities.txt")
	if err != nil {
		t.Fatal(err)
	}
	log, compared := readLog(t, folder), 0
	var ours map[string]float64
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(line, "|")
		if date, isHeading := strings.CutPrefix(strings.TrimSpace(line), "# "); isHeading {
			ours = log.PrioritiesAt(timeOf(log.Jobs, date))
		} else if got, isWaiting := ours[cells[0]]; isWaiting {
			// A second of age is worth 17.
			if want, _ := strconv.ParseFloat(cells[2], 64); math.Abs(got-want) > 18 {
				t.Errorf("job %s has the priority %v, want %v", cells[0], got, line)
			}
			compared++
		}
	}
	if compared < 15 {
		t.Errorf("only %d priorities were compared", compared)
	}
}
