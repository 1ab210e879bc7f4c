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

// The helper reads only packed outlooks, so this program speaks the protocol itself.
func TestAListedOutlookForetellsTheAnswers(t *testing.T) {
	const resources = "name,mips,cores,arch,bandwidth\na,1,1,x,\nb,10,4,x,5\nc,3,2,y,7\n"
	const jobs = "submit,mi,arch,in_bytes\n0,50,,0\n0,70,x,30\n0,20,y,10\n0,90,,0\n3,10,x,0\n4,60,,35\n"
	outcome := mustRun(t, scenario.Trial{Scheduler: external.External(), Set: settings{
		"workload.file": input.Memory("j.csv", []byte(jobs)), "platform.file": input.Memory("r.csv", []byte(resources)),
		"network.model": model.Delay, "scheduler.command": script(t, `
import json
def exchange(reply):
    print(json.dumps(reply), flush=True)
    return json.loads(input())
input()
message = exchange({"protocol": 1, "wants": ["ready"], "outlook": True})
while message["type"] == "events":
    o, decisions = message["outlook"], []
    assert o["lasting"] and [len(free) for free in o["free"]] == [min(len(o["jobs"]), n) for n in (1, 4, 2)]
    for job, run_times, staging in zip(o["jobs"], o["run_times"], o["staging"]):
        starts = [max(min(free), message["time"] + (staging[r] if staging else 0)) for r, free in enumerate(o["free"])]
        ends = [run_time and start + run_time for start, run_time in zip(starts, run_times)]
        assert ends == exchange({"decisions": decisions, "ask": {"for": "completion", "job": job}})["value"]
        r = ends.index(min(filter(None, ends)))
        o["free"][r][o["free"][r].index(min(o["free"][r]))] = ends[r]
        decisions = [{"send": job, "resource": r}, {"note": "end", "value": ends[r]}]
    message = exchange({"decisions": decisions})
print('{"decisions": []}', flush=True)`),
	}})
	var want []string
	for _, end := range outcome.Schedule.End {
		want = append(want, fmt.Sprint("end ", end))
	}
	if got := notesOf(outcome); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("it foretold %v, want %v", got, want)
	}
}
