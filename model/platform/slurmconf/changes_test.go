package slurmconf_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
)

func TestASweptSettingIsAsIfTheFileHadIt(t *testing.T) {
	const head = "SchedulerParameters=bf_window=60,bf_interval=9\nPriorityType=priority/multifactor\n"
	for _, c := range []struct{ set, old, edited string }{
		{"BF_WINDOW=2d", "=60", "=2880"},
		{"SchedulerParameters.bf_interval=2min", "=9", "=120"},
		{"SchedulerParameters=bf_resolution=5", "bf_window=60,bf_interval=9", "bf_resolution=5"},
		{"bf_window=7 SchedulerParameters=bf_window=5", "=60,bf_interval=9", "=7"},
		{"prioritytype=basic", "multifactor", "basic"},
		{"NO_FAIR_TREE=true", "multifactor", "multifactor PriorityFlags=NO_FAIR_TREE"},
		{"SelectTypeParameters=CR_Core", "multifactor", "multifactor SelectTypeParameters=CR_Core"},
		{"version=22.05", "Sched", "# slurm 22.05.8\nSched"},
		{"partition.GPU.maxtime=36h", "Nodes=g1", "Nodes=g1 MaxTime=1-12"},
		{"partition.gpu.Nodes=c[1-2]", "Nodes=g1", "Nodes=c1,c2"},
		{"partition.gpu.Default=yes", "Nodes=g1", "Nodes=g1 Default=YES"},
		{"partition.gpu.MaxNodes=1 partition.all.MaxNodes=2",
			"YES\nPartitionName=gpu", "YES MaxNodes=2\nPartitionName=gpu MaxNodes=1"},
		{"node.gpu.Gres=gpu:h100:8", "gpu:2", "gpu:h100:8"},
		{"node.g1.CPUs=8 node.main.CPUs=6", "CPUs=4", "CPUs=6"},
	} {
		got := texts{conf: head + small, set: strings.Fields(c.set)}.build(t)
		want := texts{conf: strings.Replace(head+small, c.old, c.edited, 1)}.build(t)
		expect(t, c.set, reflect.DeepEqual(got.Clusters, want.Clusters), true)
	}
}

func TestSweptSharesAndLimits(t *testing.T) {
	s := texts{accounts: accounts, qos: qos, set: []string{
		"account.physics.MaxJobs=7", "user.ada.Fairshare=9", "user.ben.MaxWall=unlimited",
		"account.physics.GrpTRES=cpu=-1", "qos.high.MaxJobsPerUser=2",
	}}.site(t)
	expect(t, "tree", tree(s), "root//<-1 1 +Inf +Inf \nphysics//<0 3 7 86400 low\noptics//<1 4 7 86400 low\n"+
		"optics/ada/<2 9 3 86400 low\noptics/ada/gpu<2 9 7 3600 low\nphysics/ben/<1 1 7 +Inf low")
	expect(t, "group", fmt.Sprint(s.Associations[1].Group.TRES), "{+Inf 2048 +Inf 0 +Inf}")
	expect(t, "QOS", s.QOS[1].PerUser.Jobs, 2)
}

func TestAddingAndRemovingNodes(t *testing.T) {
	for _, c := range []struct {
		texts
		want string
	}{
		{texts{add: "0", remove: "none"}, "main*=c1,c2,g1 gpu=g1"},
		{texts{add: "0 like g1"}, "main*=c1,c2,g1 gpu=g1"},
		{texts{add: "2 like g1; 1 like c1 Partitions=gpu"},
			"main*=c1,c2,g1,g1-new1,g1-new2 gpu=c1-new1,g1,g1-new1,g1-new2"},
		{texts{add: "NodeName=a[1-2] CPUs=2 Partitions=gpu"}, "main*=a1,a2,c1,c2,g1 gpu=a1,a2,g1"},
		{texts{add: "1 like g1", remove: "c2,g1"}, "main*=c1,g1-new1 gpu=g1-new1"},
		{texts{scale: 1.5}, "main*=c1,c2,c2-new1,g1,g1-new1 gpu=g1,g1-new1"},
		{texts{scale: 0.1}, "main*=c1,g1 gpu=g1"},
		{texts{table: nodeTable, add: "1 like g09", remove: "c[1-2]"}, "main*=g08,g09,g09-new1 gpu=g08,g09,g09-new1"},
	} {
		expect(t, fmt.Sprint(c.add, c.remove, c.scale), membership(c.machine(t)), c.want)
	}
	c := texts{add: "1 like c2 CPUs=9", remove: "c1", events: events, reservations: reservations}.build(t).Clusters[0]
	expect(t, "nodes", describe(c.Machine), "c2:4/1:1000:0:1: c2-new1:9/1:1000:0:1: g1:8/1:2000:2:1:")
	expect(t, "outages", len(c.Site.Outages), 1)
	expect(t, "drained", namesOf(c.Machine, c.Site.Outages[0].Nodes), "c2")
	expect(t, "reserved", namesOf(c.Machine, c.Site.Reservations[0].Nodes), "c2")
	expect(t, "all reserved", namesOf(c.Machine, c.Site.Reservations[1].Nodes), "c2,c2-new1,g1")
}

func TestOnlyARealDifferenceIsAChange(t *testing.T) {
	for _, c := range []struct {
		texts
		want string
	}{
		{texts{set: []string{"bf_window=1d", "PriorityWeightAge=0", "version=24.11"}, add: "0 like g1"}, ""},
		{texts{set: []string{"bf_window=1440", "partition.gpu.MaxTime=5", "node.g1.CPUs=8"}}, "partition.gpu.MaxTime"},
		{texts{set: []string{"node.g1.CPUs=9"}, add: "1 like g1", remove: "c1"},
			"node.g1.CPUs platform.add_nodes platform.remove_nodes"},
	} {
		expect(t, fmt.Sprint(c.set), listed(c.build(t), func(s model.Setting) bool { return s.Changed }), c.want)
	}
}

func TestWhereASettingHasNoEffect(t *testing.T) {
	full := texts{conf: everySetting + small, accounts: accounts, qos: qos}.site(t)
	plain := texts{conf: "SchedulerType=sched/builtin\n" + small}.site(t)
	for _, name := range strings.Fields("bf_window bf_interval PriorityWeightFairshare PriorityMaxAge PreemptMode " +
		"FairShareDampeningFactor PriorityWeightQOS user.ada.MaxJobs account.a.Share qos.a.Preempt qos.a.Priority") {
		ofNodes, unused, err := slurmconf.Scope(name)
		if ofNodes || err != nil || unused(full) != "" || unused(plain) == "" {
			t.Errorf("%s: %v, %v, %q, %q", name, ofNodes, err, unused(full), unused(plain))
		}
	}
}
