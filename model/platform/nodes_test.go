package platform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
)

const (
	twoSites = "resource,count,cores\neast,2,4\nwest,1,16\n"
	oneSite  = "ClusterName=west\nNodeName=n[1-3] CPUs=2 RealMemory=9\nPartitionName=p Nodes=ALL Default=YES\n"
)

func file(text string) any { return input.Memory("n.txt", []byte(text)) }

// summary writes each resource as name:cores:nodes:policy:MIPS.
func summary(p *model.Platform) string {
	var all []string
	for _, r := range p.Resources {
		count := 0
		if r.Nodes != nil {
			count = len(r.Nodes.Nodes)
		}
		all = append(all, fmt.Sprintf("%s:%d:%d:%s:%v", r.Name, r.Cores, count, r.Policy, r.MIPS))
	}
	return strings.Join(all, " ")
}

func TestResourcesGetTheirNodes(t *testing.T) {
	const sites = "name,cores,mips,policy\nEast,8,1,slurm\nwest,,2,easy\npool,5,3,\n"
	for want, r := range map[string]run{
		"east:8:2:fcfs:7 west:16:1:fcfs:7": {
			set: set{"nodes": file(twoSites), "mips": 7},
		},
		"R0:6:3:slurm:1000 R1:6:3:slurm:1000": {
			set: set{"slurm_conf": file(oneSite), "resources": 2},
		},
		"R0:12:6:easy:1000": {
			set: set{"slurm_conf": file(oneSite), "policy": "easy", "scale": 2},
		},
		"R0:6:6:slurm:1000": {
			set: set{"policy": "slurm", "cores": 3, "scale": 2},
		},
		"west:16:1:easy:2": {
			file: sites, set: set{"nodes": file(twoSites), "only": []string{"west"}},
		},
		"East:8:8:slurm:1 west:1:0:easy:2": {
			file: sites, set: set{"first": 2},
		},
		"East:8:0:fcfs:1 west:6:3:fcfs:2": {
			file: sites, set: set{"slurm_conf": file(oneSite), "policy": "fcfs", "first": 2},
		},
		"East:16:4:slurm:1 west:32:2:easy:2 pool:10:0:fcfs:3": {
			file: sites, set: set{"nodes": file(twoSites), "scale": 2},
		},
	} {
		if got := summary(r.build(t)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	notices := run{set: set{"policy": "slurm"}}.build(t).Notices
	if len(notices) != 1 || !strings.Contains(notices[0], "each core of a pool") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestConflictsAboutNodes(t *testing.T) {
	for want, r := range map[string]run{
		"platform.cores: platform.nodes gives the cores": {
			set: set{"nodes": file(twoSites), "cores": 4},
		},
		"platform.resources: the column resource": {
			set: set{"nodes": file(twoSites), "resources": 4},
		},
		"platform.nodes: platform.slurm_conf gives": {
			set: set{"nodes": file(twoSites), "slurm_conf": file(oneSite)},
		},
		"platform.policy: under slurm each core": {
			set: set{"policy": "slurm", "cores": 2_000_000},
		},
		"r.csv:3: west has 1 cores here, but its nodes have": {
			file: "name,cores,mips\neast,8,1\nwest,1,1\n", set: set{"nodes": file(twoSites)},
		},
		`n.txt:3: no resource is named "west"`: {
			file: "name,mips\neast,1\n", set: set{"nodes": file(twoSites)},
		},
		"n.txt:2: platform.file has several resources": {
			file: "mips\n1\n1\n", set: set{"nodes": file("cores\n1\n")},
		},
	} {
		if _, err := r.try(t); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// loadSweep writes files, given as a name and then a text, and loads the first.
func loadSweep(t *testing.T, folder string, overrides []string, files ...string) (*sweep.Sweep, error) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		if err := disk.WriteFile(filepath.Join(folder, file[0]), []byte(file[1])); err != nil {
			t.Fatal(err)
		}
	}
	library, err := scenario.New(schedulers.All())
	if err != nil {
		t.Fatal(err)
	}
	return sweep.Load(filepath.Join(folder, files[0]), library, sweep.Options{Set: overrides})
}

func TestAnIncludedFileIsPartOfTheRun(t *testing.T) {
	folder := t.TempDir()
	load := func(nodes string) (*sweep.Sweep, error) {
		return loadSweep(t, folder, nil, "s.yaml", "set: {platform.slurm_conf: site/slurm.conf}",
			"site/slurm.conf", "Include /etc/slurm/d/nodes.conf", "site/d/nodes.conf", nodes)
	}
	var ids []sweep.ID
	for _, nodes := range []string{"NodeName=a", "NodeName=b", "NodeName=a"} {
		s, err := load(nodes)
		if err != nil || len(s.Inputs) != 2 || s.Inputs[1].Name != "site/d/nodes.conf" {
			t.Fatal(s, err)
		}
		for run := range s.Points() {
			ids = append(ids, run.ID)
		}
	}
	if ids[0] == ids[1] || ids[0] != ids[2] {
		t.Errorf("the runs are %v", ids)
	}
	if err := os.Symlink(filepath.Join(folder, "s.yaml"), filepath.Join(folder, "site", "link")); err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
	_, err := load("\nInclude link")
	if !strings.Contains(fmt.Sprint(err), `nodes.conf:2: Include "link": it is a link`) {
		t.Errorf("a link out of the folder gives %v", err)
	}
}

func TestSweepsOfSettings(t *testing.T) {
	const conf = "set: {platform.slurm_conf: slurm.conf}\n"
	for _, c := range []struct{ text, override, want string }{
		{conf + "vary: {platform.slurm.partition.p.MaxTime: [60, 1-0]}", "", "[60 1-0]"},
		{conf + "vary: {platform.slurm.PriorityWeightAge: {from: 0, to: 2, step: 1}}", "", "[0 1 2]"},
		{conf + "vary: {platform.slurm.PriorityWeightAge: [1, 2]}", "platform.slurm.priorityweightage=7", "[7]"},
		{conf + "vary: {platform.policy: [easy, slurm], platform.slurm.bf_window: [1, 2]}", "", "[1 2]"},
		{conf + "vary: {platform.policy: easy, platform.slurm.node.n1.CPUs: [1, 2]}", "", "[1 2]"},
		{conf + "vary: {platform.policy: easy, platform.slurm.bf_window: [1, 2]}", "", "only the policy slurm"},
		{conf + "vary: {platform.slurm.PriorityMaxAge: [1, 2]}", "", "PriorityWeightAge above 0"},
		{"vary: {platform.add_nodes: [0, 1 like n1]}", "", "the platform has no nodes"},
	} {
		s, err := loadSweep(t, t.TempDir(), strings.Fields(c.override), "s.yaml", c.text, "slurm.conf", oneSite)
		got := fmt.Sprint(err)
		if err == nil {
			var values []any
			for run := range s.Points() {
				for _, value := range run.Values.Under("platform.slurm.") {
					values = append(values, value)
				}
			}
			got = fmt.Sprint(values)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestNamesThatTheSiteLacksAreToldOf(t *testing.T) {
	const conf = oneSite + "DefMemPerCPU=1\nPartitionName=q Nodes=ALL\n"
	known := set{"slurm_conf": file(conf), "accounts": file("Account|User|ParentName|Share\nx||root|1\nx|u||1\n")}
	named := func(names ...string) model.Labels { return model.Labels{Names: names} }
	inPartition := model.Requests{Distinct: []nodes.Request{{Partition: "p"}}}
	for want, r := range map[string]run{
		"": {
			set: known, jobs: model.Workload{User: named("U"), Account: named("x"), QOS: named("normal")},
		},
		"the jobs name no user or account":    {set: known},
		`lacks the jobs' user "v" and 1 more`: {set: known, jobs: model.Workload{User: named("u", "v", "w")}},
		`lacks the jobs' account "y";`:        {set: known, jobs: model.Workload{Account: named("y")}},
		`platform.qos lacks the jobs' QOS "high"`: {
			set: known, jobs: model.Workload{User: named("u"), QOS: named("high")},
		},
		`reservation "course"`: {
			set: known, jobs: model.Workload{User: named("u"), Reservation: named("course")},
		},
		"the log names no partitions": {set: known, jobs: model.Workload{User: named("u"), RecordedWait: []float64{1}}},
		"the nodes have no partitions": {
			set: set{"nodes": file("cores\n4\n")}, jobs: model.Workload{Requests: inPartition},
		},
	} {
		got := r.build(t).Notices
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("the notices are %q, want %q", got, want)
		}
	}
}
