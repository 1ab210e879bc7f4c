package policy_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// archiveLog is a log of the Parallel Workloads Archive, of which the jobs that Gaussier et al. keep are replayed.
type archiveLog struct {
	name, file string
	cores      int
}

func archiveLogs() []archiveLog {
	const folder = "data/backfilling/gaussier/"
	return []archiveLog{
		{"KTH", "data/traces/KTH-SP2-1996.swf.gz", 100},
		{"CTC", folder + "CTC-SP2-1996.swf.gz", 338},
		{"SP2", folder + "SDSC-SP2-1998.swf.gz", 128},
		{"BLUE", folder + "SDSC-BLUE-2000.swf.gz", 1152},
		{"Curie", folder + "CEA-Curie-2011.swf.gz", 80640},
	}
}

// open returns a function that replays the log under a policy. Its outcome is valid until the next call.
func (l archiveLog) open(t *testing.T) (replay func(name string, set map[string]any) *scenario.Outcome) {
	t.Helper()
	log, err := os.ReadFile(testenv.Shared(t, l.file))
	if err != nil {
		t.Fatal(err)
	}
	library, err := scenario.New([]model.Extension{toFirst(), plainPredictiveType(true)})
	if err != nil {
		t.Fatal(err)
	}
	usual := debug.SetGCPercent(100) // a log is too large for TestMain's setting
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	file, worker := input.Memory("log.swf.gz", log), library.NewWorker()
	return func(name string, set map[string]any) *scenario.Outcome {
		const cleaning = "requested_time > 0 and max(allocated_processors, requested_processors) <= "
		set["workload.file"], set["workload.where"] = file, fmt.Sprint(cleaning, l.cores)
		set["platform.policy"], set["platform.cores"] = name, l.cores
		o, err := scenario.Trial{Set: set, OnlyMetrics: true}.RunOn(t.Context(), worker)
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
}

// The total waits come from a separate implementation.
func TestTheRivalPoliciesGiveTheTotalWaitsOfAnotherSimulator(t *testing.T) {
	policies := [...]map[string]any{
		{},
		{policy.PredictorKey: "last-two", policy.CorrectionKey: "incremental", policy.BackfillOrderKey: "shortest"},
		{policy.OrderKey: "f1"},
	}
	waits := map[string][]float64{
		"KTH":   {194655880, 178316676, 181926343},
		"SP2":   {1110950698, 1332622233, 5549536290},
		"BLUE":  {1830118698, 1937459152, 1790607106},
		"Curie": {2087606318, 8185916717, 692743059},
	}
	for _, log := range archiveLogs() {
		if waits[log.name] == nil {
			continue
		}
		replay := log.open(t)
		for i, want := range waits[log.name] {
			if got := replay(model.EASY, policies[i]).Value("total_wait"); got != want {
				t.Errorf("%s under policy %d: the total wait is %.0f, not %.0f", log.name, i, got, want)
			}
		}
	}
}

// predictive is tested against its plain rules, and this ties those to a separate implementation.
func TestThePlainRulesWithAFixedGuardGiveTheTotalWaitOfAnotherSimulator(t *testing.T) {
	o := archiveLogs()[0].open(t)("plain", map[string]any{})
	if got := o.Value("total_wait"); got != 125369200 {
		t.Errorf("the total wait is %.0f", got)
	}
}

func TestPredictiveHasLowSlowdownsAndNoMuchLongerWaits(t *testing.T) {
	targets := map[string]float64{"KTH": 43, "CTC": 15.1, "SP2": 45, "BLUE": 12, "Curie": 35}
	for _, log := range archiveLogs() {
		replay := log.open(t)
		longestOfEASY := replay(model.EASY, map[string]any{}).Value("max_wait")
		o := replay(model.Predictive, map[string]any{})
		slowdown, longest := o.Value("mean_bounded_slowdown"), o.Value("max_wait")/longestOfEASY
		if !(slowdown < targets[log.name] && longest <= 1.7) {
			t.Errorf("%s: the slowdown is %v, and the longest wait %v times EASY's", log.name, slowdown, longest)
		}
	}
}
