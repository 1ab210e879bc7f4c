package external_test

import (
	"fmt"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/external"
)

// onSlowAndFast is a trial of one job that takes 100 s on resource 0, and 10 s on resource 1.
func onSlowAndFast(t *testing.T, body string) scenario.Trial {
	const resources = "name,mips,idle_watts,busy_watts\nslow,1,1,2\nfast,10,3,4\n"
	return scenario.Trial{Scheduler: external.External(), Set: settings{
		"workload.jobs": 1, "workload.mean_mi": 100, "workload.deviation": 0,
		"platform.file":     input.Memory("r.csv", []byte(resources)),
		"scheduler.command": script(t, "class S(gridsweep.Scheduler):"+body+"\ngridsweep.serve(S)"),
	}}
}

func TestProgramCanCopyAndCancel(t *testing.T) {
	for _, test := range []struct{ wants, then, heard string }{
		{"None", "g.copy(0, 1)", "[submitted 0 ready 0 timer 5 copy_ended 15 done 15]"},
		{`("ready", "timer", "started")`, "g.cancel(0, 0); g.send(0, 1)", "[ready 0 started 0 timer 5 started 5]"},
	} {
		outcome := mustRun(t, onSlowAndFast(t, `
    wants = `+test.wants+`
    def decide(self, events):
        g = self.grid
        for e in events:
            g.note(e.kind, g.now)
            if e.kind == "ready":
                g.send(0, 0)
                g.wake_at(5)
            elif e.kind == "timer":
                `+test.then))
		if got := fmt.Sprint(notesOf(outcome)); got != test.heard || outcome.Value("makespan") != 15 {
			t.Errorf("%s: it heard %s, and the makespan is %v", test.then, got, outcome.Value("makespan"))
		}
	}
}

func TestNumpysNumbersAreAccepted(t *testing.T) {
	testenv.Python(t, "numpy")
	outcome := mustRun(t, onSlowAndFast(t, `
    wants, outlook = ("ready", "timer"), True
    def decide(self, events):
        import numpy as np
        g = self.grid
        if events[0].kind == "ready":
            g.send(np.int64(0), np.argmax([1, 0]))
            g.wake_at(np.float32(2.5))
        else:
            g.cancel(np.uint8(0), np.int32(0))
            g.note("time", np.float16(g.run_times(np.int64(0))[1]), job=np.int64(0))
            g.note(np.str_("is"), np.bool_(True))
            g.bundle(np.arange(1), np.array(1), price=np.int64(2))`))
	got := fmt.Sprint(outcome.Value("makespan"), outcome.Value("cost"), notesOf(outcome))
	if got != "12.5 20 [time 10 is 1]" {
		t.Errorf("got %s", got)
	}
}

func TestPythonsCarbonAgreesWithGos(t *testing.T) {
	trial := onSlowAndFast(t, `
    wants = ("ready",)
    def decide(self, events):
        g = self.grid
        g.note("watts", str([(r["idle_watts"], r["busy_watts"]) for r in g.resources]))
        for start, end in (-5, 3), (10, 10), (0.1, 35.7), (12, 20), (39, 99):
            for value in g.carbon.at(start), g.carbon.integral(start, end), g.carbon.mean(start, end):
                g.note("value", value)
        g.send(0, 0)`)
	const table = "time,g_per_kwh\n0,100.1\n10,300.3\n30,50.7\n40,200\n100,200\n"
	trial.Set["platform.carbon"] = input.Memory("c.csv", []byte(table))
	c := model.NewCarbon([]float64{0, 10, 30, 40}, []float64{100.1, 300.3, 50.7, 200})
	want := []string{"watts [(1, 2), (3, 4)]"}
	for _, span := range [][2]float64{{-5, 3}, {10, 10}, {0.1, 35.7}, {12, 20}, {39, 99}} {
		for _, value := range []float64{c.At(span[0]), c.Integral(span[0], span[1]), c.Mean(span[0], span[1])} {
			want = append(want, fmt.Sprint("value ", value))
		}
	}
	if got := notesOf(mustRun(t, trial)); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
