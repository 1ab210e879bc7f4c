package slurmconf_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
)

func expectFault(t *testing.T, s texts, want string) {
	t.Helper()
	_, err := s.try()
	if _, isInput := errors.AsType[*param.InputError](err); !isInput || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

func TestFaultsInSlurmConf(t *testing.T) {
	for line, want := range map[string]string{
		"hello":                         `expected NAME=VALUE, found "hello"`,
		`NodeName=x Feature="a`:         "a quote is not closed",
		"NodeName=x \\\n CPUs=many":     `CPUs: "many" is not a whole number from 1 to 65535`,
		"NodeName=x[2-1]":               `NodeName: "x[2-1]" has "2-1" where`,
		"NodeName=x[1-999999]":          "there are more nodes than the limit",
		"NodeName=x[1-9999][1-9999]":    `NodeName: "x[1-9999][1-9999]" makes more names than the limit`,
		"NodeName=c2":                   `the node "c2" is already defined on line 1`,
		"NodeName=x Gres=gpu:a:b":       `Gres: "gpu:a:b" is not a list such as`,
		"NodeName=x CoreSpecCount=1":    "CoreSpecCount or CpuSpecList leaves a node no core",
		"NodeName=x[1-9999] CPUs=60000": "the nodes have more cores than the limit",
		"PartitionName=gpu":             `PartitionName: "gpu" is already defined on line 4`,
		"PartitionName=p Nodes=c[1-3]":  `no node is named "c3"`,
		"PartitionName=p MaxTime=1:2:":  `MaxTime: "1:2:" is not a duration`,
		"SchedulerType=sched/wiki":      `SchedulerType: "sched/wiki" is not sched/backfill or sched/builtin`,
		"SchedulerParameters=bf_window": `bf_window: "" is not a whole number`,
		"PriorityWeightTRES=cores=1":    `PriorityWeightTRES: "cores=1" has "cores", which is not cpu`,
		"Include ../a.conf":             `Include "../a.conf": only files within the folder of slurm.conf are read`,
		"Include /etc/slurm/a.conf":     `Include "/etc/slurm/a.conf": the folder of slurm.conf has no such file`,
		"Include %c.conf":               `Include "%c.conf": %c stands for ClusterName`,
	} {
		expectFault(t, texts{conf: small + line}, "slurm.conf:5: "+want)
	}
	expectFault(t, texts{conf: "ClusterName=x"}, "slurm.conf: the file has no NodeName line")
	expectFault(t, texts{conf: "NodeName=x State=DOWN"}, "slurm.conf:1: every node is DOWN")
	expectFault(t, texts{conf: "Include a", included: map[string]string{"a": "Include b", "b": "\nInclude a"}},
		`b:2: Include "a": the files include each other: slurm.conf -> a -> b -> a`)
	doubling := map[string]string{"30": ""}
	for i := range 30 {
		doubling[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintln("Include", i+1), 2)
	}
	_, err := texts{conf: "Include 0", included: doubling}.try()
	if !strings.Contains(fmt.Sprint(err), "limit of 1000") {
		t.Errorf("a billion includes give %v", err)
	}
}

func TestFaultsInTables(t *testing.T) {
	const period = "NodeName|TimeStart|TimeEnd|State\n"
	for want, s := range map[string]texts{
		`nodes.csv:2: memory: "64" is under a megabyte`:     {table: "cores,memory\n1,64\n"},
		`nodes.csv:2: memory: "-4G" is not a size`:          {table: "cores,memory\n1,-4G\n"},
		`nodes.csv:2: cores: "0" is not a whole number`:     {table: "name,cores\na,0\n"},
		`nodes.csv:2: count is 3, but "a[1-2]" names 2`:     {table: "name,count,cores\na[1-2],3,1\n"},
		`nodes.csv:3: the node "a" is already defined`:      {table: "name,cores\na,1\na,2\n"},
		"nodes.csv:3: some rows name a resource":            {table: "cores,resource\n1,a\n1,\n"},
		`nodes.csv:3: partitions: "b*" marks a second`:      {table: "cores,partitions\n1,a*\n1,b*\n"},
		"nodes.csv: the file has no nodes":                  {table: "name,cores\n"},
		"t.txt:1: no header names the columns":              {accounts: "physics|ada|1\n"},
		"t.txt:1: this is padded output":                    {accounts: "Account User\n------- ----\n"},
		`t.txt:2: Fairshare: "x" is not a whole number`:     {accounts: "Account|User|Share\na||x\n"},
		"t.txt:3: the association is already on line 2":     {accounts: "Account|User\na|u\na|u\n"},
		`t.txt:2: the account "a" does not descend`:         {accounts: "Account|User|ParentName\na||b\nb||a\n"},
		"t.txt: it has the clusters x and y":                {accounts: "Cluster|Account|User\nx|a|\ny|a|\n"},
		"t.txt:2: expected Cluster, Parent":                 {accounts: "Cluster - x\nAcount - a\n"},
		`t.txt:2: GrpTRES: "cpu=x" is not a list`:           {qos: "Name|GrpTRES\na|cpu=x\n"},
		"platform.usage: it needs platform.accounts":        {usage: usage},
		"t.txt: no row is of a user":                        {accounts: accounts, usage: "Account|User|RawUsage\n"},
		`t.txt:2: TimeStart: "01/02/24" is not a time`:      {events: period + "c1|01/02/24||DOWN\n"},
		`t.txt:2: TimeEnd: "4" is before TimeStart`:         {events: period + "c1|5|4|DOWN\n"},
		`t.txt:2: NodeName: "c[1" has brackets that do not`: {events: period + "c[1|5|6|DOWN\n"},
	} {
		expectFault(t, s, want)
	}
}

func TestFaultsInASweep(t *testing.T) {
	for set, want := range map[string]string{
		"bf_windw=1":                "no such setting; did you mean bf_window?",
		"bf_continue=true":          "this setting is not modelled",
		"SlurmUser=x":               "this setting does not affect scheduling",
		"MaxTime=1":                 "this is a partition's setting",
		"PreemptMode=SUSPEND":       `"SUSPEND" is not modelled`,
		"SchedulerParameters=bf_x":  `"bf_x" is no setting`,
		"PriorityWeightAge=-1":      `"-1" is not a whole number`,
		"PriorityWeightAge=":        `"" is not a whole number`,
		"partiton.gpu.MaxTime=1":    "partiton has no settings of its own; did you mean partition?",
		"partition.gpu=1":           "say which one",
		"partition.gpuu.MaxTime=1":  `no partition is named "gpuu"; did you mean gpu?`,
		"partition.gpu.QOS=x":       `"x" is not in platform.qos`,
		"node.g2.CPUs=1":            `no node is named "g2"`,
		"node.g1.MemSpecLimit=9999": "MemSpecLimit leaves a node no memory",
		"user.ada.MaxJobs=1":        `no user is named "ada"; set platform.accounts`,
	} {
		name, _, _ := strings.Cut(set, "=")
		expectFault(t, texts{set: []string{set}}, slurmconf.Prefix+name+": "+want)
	}
	for want, s := range map[string]texts{
		`add_nodes: "8" is neither a count and a node`:  {add: "8"},
		`add_nodes: no node is named "g2"`:              {add: "8 like g2"},
		"add_nodes: there are more nodes than":          {add: "999999999 like g1"},
		`add_nodes: "Cpu" is no setting`:                {add: "1 like g1 Cpu=3"},
		`add_nodes: there is already a node named "g1"`: {add: "NodeName=g[1-2]"},
		"add_nodes: x would be in no partition":         {table: nodeTable, add: "NodeName=x"},
		`remove_nodes: no node is named "c3"`:           {remove: "c[1-3]"},
		"remove_nodes: it leaves no node":               {remove: "ALL"},
		"scale: there are more nodes than":              {scale: 1e8},
		"slurm.DefMemPerCPU: it acts through":           {table: "cores\n1\n", set: []string{"DefMemPerCPU=1"}},
	} {
		expectFault(t, s, "platform."+want)
	}
}

// fuzz expects either a located fault, or machines that the simulator can rely on.
func fuzz(f *testing.F, with func(text string) texts, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		b, err := with(text).try()
		if err != nil {
			if fault, is := errors.AsType[*param.InputError](err); !is || fault.File == "" && fault.Key == "" {
				t.Fatalf("the fault has no place: %v", err)
			}
			return
		}
		for _, c := range b.Clusters {
			checkCluster(t, c)
		}
	})
}

func checkCluster(t *testing.T, c slurmconf.Cluster) {
	if c.Machine == nil {
		return
	}
	expect(t, "partitions", len(c.Site.Partitions), len(c.Machine.Partitions))
	for _, n := range c.Machine.Nodes {
		if n.Cores < 1 || n.Cores%n.Threads != 0 || n.Memory < 1 || n.GPUs < 0 {
			t.Fatalf("a node is %+v", n)
		}
	}
	for i, a := range c.Site.Associations {
		if a.Parent >= i || a.Parent < 0 != (i == 0) {
			t.Fatalf("association %d has the parent %d", i, a.Parent)
		}
	}
}

func FuzzSlurmConf(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{conf: text, included: map[string]string{"a": text}} },
		everySetting+small, "Include a", "NodeName=a Sockets=2 CoresPerSocket=3 CoreSpecCount=1\nNodeSet=s Nodes=a")
}

func FuzzNodeTable(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{table: text} }, nodeTable)
}

func FuzzAccounts(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{accounts: text} }, accounts, dump)
}

func FuzzQOS(f *testing.F) { fuzz(f, func(text string) texts { return texts{qos: text} }, qos) }

func FuzzUsage(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{accounts: accounts, usage: text} }, usage)
}

func FuzzEvents(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{events: text} }, events)
}

func FuzzReservations(f *testing.F) {
	fuzz(f, func(text string) texts { return texts{reservations: text} }, reservations, shown)
}

func FuzzChanges(f *testing.F) {
	fuzz(f, func(text string) texts {
		add, set, _ := strings.Cut(text, "\n")
		return texts{accounts: accounts, qos: qos, add: add, set: strings.Fields(set)}
	}, "2 like g1 CPUs=3;NodeName=x\nbf_window=2h partition.gpu.Nodes=x node.c1.Gres=gpu user.ada.MaxTRES=cpu=1")
}
