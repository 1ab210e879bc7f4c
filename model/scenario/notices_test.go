package scenario_test

import (
	"slices"
	"strings"
	"testing"
)

// noticesOf returns what the check of one run tells.
func noticesOf(t *testing.T, set settings) []string {
	t.Helper()
	l, v := library(t, set)
	checker := l.NewChecker()
	if err := checker.Check(v); err != nil {
		t.Fatal(err)
	}
	notices, err := checker.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return notices
}

func TestTimesThatOnlySomePoliciesSeeAreToldOfOnce(t *testing.T) {
	const estimatesAlone = "estimates but no limits"
	for _, c := range []struct {
		columns, policy string
		maxLimit        int
		want            string
	}{
		{"limit,cores", "easy", 0, ""}, {"limit,cores", "easy", 9, ""},
		{"estimate,cores", "slurm", 0, estimatesAlone}, {"estimate,cores", "slurm", 9, estimatesAlone},
		{"estimate,cores", "easy", 0, ""}, {"estimate,limit", "easy", 0, ""}, {"estimate,limit", "slurm", 0, ""},
		{"nodes,cores", "easy", 9, ""}, {"limit,cores", "slurm", 0, ""},
	} {
		got := noticesOf(t, settings{
			"workload.file": file("j.csv", "runtime,"+c.columns+"\n1,2,2\n"), "workload.max_limit": c.maxLimit,
			"platform.policy": c.policy, "platform.nodes": file("n.csv", "count,cores\n2,2\n"),
		})
		if len(got) != min(len(c.want), 1) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%v: the notices are %q", c, got)
		}
	}
}

func TestRejectionsAreCountedOnlyAmongARunsOwnJobs(t *testing.T) {
	const cause = "rejected, as there are too few nodes or cores"
	nodes := file("n.csv", "cores\n2\n")
	jobs := file("j.csv", "mi,cores\n1,1\n1,4\n1,8\n")
	listed := noticesOf(t, settings{"workload.file": jobs, "platform.nodes": nodes})
	if !slices.Equal(listed, []string{"2 jobs are " + cause + "; the first is 1"}) {
		t.Errorf("of a file, the notices are %q", listed)
	}
	// The check sees only the first few of these jobs.
	generated := settings{"workload.jobs": 1000, "workload.max_cores": 16, "platform.nodes": nodes}
	got := append(noticesOf(t, generated), run(t, generated).Notices...)
	if !slices.Equal(got, []string{"some jobs are " + cause}) {
		t.Errorf("of generated jobs, the notices are %q", got)
	}
}

func TestABusyTraceCanBeScaled(t *testing.T) {
	set := settings{
		"workload.kind": "trace", "workload.load": 50, "workload.mean_run_time": 60, "workload.load_scale": 2,
	}
	if got := noticesOf(t, set); len(got) > 0 {
		t.Errorf("the notices are %q", got)
	}
}

func TestAWrongTimeZoneIsBlamedOnItsOwnParameter(t *testing.T) {
	const want = `workload.time_zone: "Mars" is not a time zone; name one such as UTC or Europe/Paris`
	log := file("l.swf", "; MaxProcs: 1\n1 0 0 9 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1\n")
	for key, other := range map[string]string{
		"platform.carbon": "time,g_per_kwh\n0,2\n", "platform.slurm_conf": "NodeName=n1\n",
	} {
		l, v := library(t, settings{"workload.file": log, "workload.time_zone": "Mars", key: file("other", other)})
		if err := l.NewChecker().Check(v); err == nil || err.Error() != want {
			t.Errorf("with %s the error is %v", key, err)
		}
	}
}

func TestParametersThatActOnNothingAreToldOf(t *testing.T) {
	dag := func(key string, value any) settings {
		return settings{"workload.kind": "dag", "workload.ccr": 1, "workload.gap": 5, key: value}
	}
	bundles := func(key string, value any) settings {
		return settings{"scheduler.name": "grouping", "scheduler.bundle_bytes": 9, "network.latency": 1, key: value}
	}
	exact := func(name, text string) settings {
		return settings{"workload.file": file(name, text), "workload.exact_estimates": true}
	}
	swf := func(request string) string {
		return "; MaxProcs: 1\n1 0 0 9 1 -1 -1 1 " + request + " -1 1 1 1 1 1 1 -1 -1\n"
	}
	java := func(key string, value any) settings {
		return settings{"workload.java_seed": 7, "workload.in_bytes": 500, key: value}
	}
	inParis := func(submit, key, text string) settings {
		return settings{
			"workload.file": file("j.csv", "submit,runtime\n"+submit+",1\n"), "workload.time_zone": "Europe/Paris",
			"platform.busy_watts": 9, key: file("other", text),
		}
	}
	const noEstimates, noDates, inUTC = "no estimates", "no file has a date", "2024-03-01T00:00Z"
	const changes, carbon = "time,resource,event\n", "time,g_per_kwh\n"
	for _, c := range []struct {
		key  string
		set  settings
		want string
	}{
		{"workload.ccr", dag("platform.cores", 4), "the platform has one resource"},
		{"workload.ccr", dag("platform.file", file("p.csv", "mips\n1\n")), "the platform has one resource"},
		{"workload.ccr", dag("platform.file", file("p.csv", "mips\n1\n2\n")), ""},
		{"workload.ccr", dag("platform.resources", 2), ""},
		{"workload.ccr", dag("workload.machines", 2), ""},
		{"workload.gap", dag("workload.workflows", 1), "all jobs arrive with the first"},
		{"workload.gap", dag("workload.workflows", 2), ""},
		{"workload.gap", settings{"workload.gap": 5, "workload.burst": 100}, "all jobs arrive with the first"},
		{"workload.gap", settings{"workload.gap": 5, "workload.burst": 99}, ""},
		{"scheduler.bundle_bytes", bundles("network.latency", 0), "no link has a bandwidth"},
		{"scheduler.bundle_bytes", bundles("network.model", "none"), "transfers take no time"},
		{"scheduler.bundle_bytes", bundles("network.bandwidth", 5), ""},
		{"scheduler.bundle_bytes", bundles("scheduler.bundle", false), "scheduler.bundle is false"},
		{"workload.exact_estimates", exact("j.csv", "runtime\n1\n"), noEstimates},
		{"workload.exact_estimates", exact("j.csv", "runtime,estimate\n1,2\n"), ""},
		{"workload.exact_estimates", exact("j.csv", "mi,limit\n1,2\n"), ""},
		{"workload.exact_estimates", exact("j.swf", swf("-1")), noEstimates},
		{"workload.exact_estimates", exact("j.swf", swf("60")), ""},
		{"workload.exact_estimates", settings{"workload.kind": "trace"}, ""},
		{"workload.java_seed", java("workload.deviation", 0), "neither lengths nor sizes vary"},
		{"workload.java_seed", java("workload.deviation", 0.1), ""},
		{"workload.java_seed", java("workload.bytes_deviation", 0.1), ""},
		{"workload.time_zone", inParis("0", "platform.file", "mips\n1\n"), noDates},
		{"workload.time_zone", inParis("0", "grid.changes", changes+"0,0,join\n"), noDates},
		{"workload.time_zone", inParis("0", "platform.carbon", carbon+"0,1\n"), noDates},
		{"workload.time_zone", inParis("0", "platform.slurm_conf", "NodeName=n1\n"), noDates},
		{"workload.time_zone", inParis(inUTC, "grid.changes", changes+inUTC+",0,join\n"), noDates},
		{"workload.time_zone", inParis("2024-03-01", "platform.carbon", carbon+"0,1\n"), ""},
		{"workload.time_zone", inParis(inUTC, "grid.changes", changes+"2024-03-01,0,join\n"), ""},
		{"workload.time_zone", inParis("0", "platform.carbon", carbon+"2024-03-01,1\n"), ""},
		{"workload.time_zone",
			inParis("0", "platform.slurm_conf", "# slurm 23.02 started at 2024-03-01T08:00:00\nNodeName=n1\n"), ""},
	} {
		l, v := library(t, c.set)
		got := ""
		if test := l.UseTest(c.key); test != nil && test(v) != nil {
			got = test(v).Cause
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s in %v: got %q, want %q", c.key, c.set, got, c.want)
		}
	}
}
