package slurmconf_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

func TestNodeLines(t *testing.T) {
	for conf, want := range map[string]string{
		"NodeName=a":         "a:1/1:any:0:1:",
		"NodeName=a Procs=6": "a:6/1:any:0:1:",
		"NodeName=a Sockets=2 CoresPerSocket=4 ThreadsPerCore=2":                  "a:16/2:any:0:1:",
		"NodeName=a CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2":           "a:8/1:any:0:1:",
		"NodeName=a CPUs=8 ThreadsPerCore=2":                                      "a:8/2:any:0:1:",
		"NodeName=a CPUs=8 Sockets=2":                                             "a:8/1:any:0:1:",
		"NodeName=a CPUs=7 Sockets=2 CoresPerSocket=4":                            "a:8/1:any:0:1:",
		"NodeName=a Boards=2 SocketsPerBoard=2 CoresPerSocket=3":                  "a:12/1:any:0:1:",
		"NodeName=a CoresPerSocket=8 ThreadsPerCore=2 CoreSpecCount=2":            "a:12/2:any:0:1:",
		"NodeName=a CPUs=8 CpuSpecList=0-1,7 RealMemory=1000 MemSpecLimit=100":    "a:5/1:900:0:1:",
		"SelectTypeParameters=CR_Socket\nNodeName=a Sockets=2 CoresPerSocket=4":   "a:8/4:any:0:1:",
		"NodeName=a Gres=gpu:a100:4(S:0,1),mps:400 Feature=ib,x Weight=7":         "a:1/1:any:4:7:ib,x,gpu:a100",
		"NodeName=a Gres=gpu,gpu:1g.5gb:2":                                        "a:1/1:any:3:1:gpu:1g.5gb",
		"NodeName=n10,n9":                                                         "n9:1/1:any:0:1: n10:1/1:any:0:1:",
		"NodeName=a State=FUTURE\nNodeName=b,c\nDownNodes=c Reason=\"a b\"":       "b:1/1:any:0:1:",
		"NodeName=DEFAULT CPUs=2 Weight=3\nNodeName=DEFAULT CPUs=4\nNodeName=a":   "a:4/1:any:0:3:",
		"NodeName=a\nNodeName=DEFAULT CPUs=2 Feature=x\nNodeName=b Features=\"\"": "a:1/1:any:0:1: b:2/1:any:0:1:",
	} {
		expect(t, conf, describe(texts{conf: conf}.machine(t)), want)
	}
}

func TestPartitions(t *testing.T) {
	s := texts{conf: `DefMemPerCPU=10
NodeName=c[1-3] Feature=old
NodeName=g1
NodeSet=aged Feature=old
NodeSet=last Nodes=c3
PartitionName=DEFAULT MaxTime=1-0 DefaultTime=0:30
PartitionName=a Nodes=aged Default=YES Priority=5 PriorityTier=9 DefMemPerNode=20
PartitionName=DEFAULT MaxNodes=2
PartitionName=b Nodes=last,g1,g1 Default=YES MaxTime=INFINITE OverSubscribe=EXCLUSIVE PriorityJobFactor=3
PartitionName=c Nodes=ALL State=DOWN PreemptMode=requeue TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=2"
`}
	m := s.machine(t)
	expect(t, "nodes", membership(m), "a=c1,c2,c3 b*=c3,g1 c=")
	a, b := m.Partitions[0], m.Partitions[1]
	expect(t, "memory", [4]int64{a.Memory, a.MemoryPerCore, b.Memory, b.MemoryPerCore},
		[4]int64{20 << 20, 0, 0, 10 << 20})
	expect(t, "exclusive", [2]bool{a.Exclusive, b.Exclusive}, [2]bool{false, true})
	expect(t, "limits", [3]site.Partition(s.site(t).Partitions), [3]site.Partition{
		{Tier: 5, JobFactor: 5, DefaultTime: 60, MaxTime: 86400},
		{Tier: 1, JobFactor: 3, DefaultTime: 60, MaxNodes: 2},
		{Tier: 1, JobFactor: 1, DefaultTime: 60, MaxTime: 86400, MaxNodes: 2, Mode: site.Requeue,
			BillingWeights: site.TRES{Cores: 1, Memory: 0.25 / 1024, GPUs: 2}},
	})
}

func TestDefaultsByVersionAndMemory(t *testing.T) {
	type result struct{ multifactor, exclusive, shares, takesAll bool }
	for head, want := range map[string]result{
		"":                            {takesAll: true},
		"PriorityWeightAge=1":         {multifactor: true, takesAll: true},
		"# slurm 24.11.5":             {multifactor: true, takesAll: true},
		"# slurm-wlm 22.05.8":         {exclusive: true, shares: true},
		"SelectTypeParameters=CR_CPU": {shares: true},
		"DefMemPerNode=5":             {},
		"DefMemPerNode=UNLIMITED":     {takesAll: true},
		"SelectType=select/linear":    {exclusive: true, shares: true},
		"PriorityType=priority/basic\nPriorityWeightAge=1":                 {takesAll: true},
		"# slurm 22.05.8\nSelectType=select/cons_res\nPriorityWeightAge=1": {takesAll: true},
	} {
		c := texts{conf: head + "\n" + small}.build(t).Clusters[0]
		p := c.Machine.Partitions[0]
		got := result{c.Site.Priority.Multifactor, p.Exclusive, c.Machine.SharesMemory, p.Memory == nodes.AllMemory}
		expect(t, head, got, want)
	}
}

const everySetting = `# slurm-wlm 22.05.8, controller started at 2024-07-01T14:00:00
SelectType=select/cons_tres
SchedulerType=sched/backfill
SchedulerParameters=sched_interval=1,batch_sched_delay=2,default_queue_depth=3,partition_job_depth=4,\
sched_max_job_start=5,assoc_limit_stop,bf_interval=6,bf_resolution=7,bf_window=8,bf_max_job_test=9,bf_max_job_user=10,\
bf_max_job_part=11,bf_max_job_user_part=12,bf_max_job_assoc=13,bf_max_job_start=14,bf_max_job_array_resv=15,\
bf_min_age_reserve=16,bf_min_prio_reserve=17
PriorityType=priority/multifactor
PriorityWeightAge=1 PriorityWeightFairshare=2 PriorityWeightJobSize=3
PriorityWeightPartition=4 PriorityWeightQOS=5 PriorityWeightAssoc=6
PriorityWeightTRES=CPU=7,Mem=.5,GRES/gpu=8,Node=9,Billing=10
PriorityCalcPeriod=00:02:00 PriorityDecayHalfLife=0-4 PriorityMaxAge=7-0 FairShareDampeningFactor=5
PriorityFavorSmall=Yes
PriorityFlags=SMALL_RELATIVE_TO_TIME,ACCRUE_ALWAYS,NO_FAIR_TREE,MAX_TRES,NO_NORMAL_ALL
PreemptType=preempt/qos PreemptMode=CANCEL PreemptExemptTime=1:30 JobRequeue=0
AccountingStorageEnforce=associations,safe
`

func TestEverySettingReachesItsField(t *testing.T) {
	s := texts{conf: everySetting + small, zone: "Europe/Paris"}.site(t)
	expect(t, "version", [2]float64{s.Started, float64(s.Release)}, [2]float64{1719835200, 22})
	expect(t, "scheduler", s.Scheduler, site.Scheduler{
		Interval: 1, BatchDelay: 2, QueueDepth: 3, PartitionDepth: 4, MaxStarts: 5, LimitStops: true,
		Backfill: site.Backfill{
			Enabled: true, Interval: 6, Resolution: 7, Window: 480, MaxJobs: 9, MaxPerUser: 10, MaxPerPartition: 11,
			MaxPerUserAndPartition: 12, MaxPerAssociation: 13, MaxStarts: 14, MaxPerArray: 15,
			MinAgeToReserve: 16, MinPriorityToReserve: 17,
		},
	})
	expect(t, "priority", s.Priority, site.Priority{
		Multifactor: true, Age: 1, FairShare: 2, JobSize: 3, Partition: 4, QOS: 5, Association: 6,
		TRES:       site.TRES{Cores: 7, Memory: 0.5, GPUs: 8, Nodes: 9, Billing: 10},
		CalcPeriod: 120, HalfLife: 4 * 3600, MaxAge: 7 * 86400, Dampening: 5,
		FavorSmall: true, SmallRelativeToTime: true, AccrueAlways: true, Classic: true, MaxTRES: true,
		RawAssociation: true, RawPartition: true, RawQOS: true, RawTRES: true,
	})
	expect(t, "preemption", s.Preemption, site.Preemption{By: site.ByQOS, Mode: site.Cancel, ExemptTime: 90})
	expect(t, "limits", s.EnforcesLimits, true)
	for _, off := range []string{"SchedulerType=sched/builtin\n", "SchedulerParameters=bf_interval=-1\n"} {
		expect(t, off, texts{conf: off + small}.site(t).Scheduler.Backfill.Enabled, false)
	}
}

func TestWhatIsNotModelledIsListed(t *testing.T) {
	b := texts{conf: small + `TopologyPlugin=topology/tree
OverTimeLimit=0
AccountingStoragePass=secret
SchedulerParameters=bf_continue,bf_window=99999,max_script_size=5,bf_intervall=3
PreemptMode=SUSPEND,GANG
PriorityWeightFairshar=4
NodeName=x Gres=fpga:1 RealMemory=1
PartitionName=p AllowQOS=a AllowAccounts=ALL OverSubscribe=FORCE:2 QOS=q LLN=NO
`}.build(t)
	expect(t, "listed", listed(b, isUnmodelled), "bf_continue bf_window bf_intervall TopologyPlugin PreemptMode "+
		"PriorityWeightFairshar partition.p.AllowQOS partition.p.OverSubscribe partition.p.QOS Gres")
	expectNotice(t, b, `"bf_intervall" (did you mean bf_interval?)`)
	expectNotice(t, b, "not modelled, or only in part: bf_continue, bf_window, TopologyPlugin")
	expect(t, "window", b.Clusters[0].Site.Scheduler.Backfill.Window, 86400)
	expect(t, "a password is shown", strings.Contains(fmt.Sprint(b.Settings(true), b.Notices()), "secret"), false)
}

func TestSpellingDoesNotMatter(t *testing.T) {
	conf := everySetting + small
	want := texts{conf: conf}.build(t).Clusters
	heading, rest, _ := strings.Cut(strings.ReplaceAll(conf, "\\\n", ""), "\n")
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		text := pick("", "\ufeff") + heading + "\n"
		for line := range strings.Lines(rest) {
			for _, pair := range strings.Fields(line) {
				name, value, _ := strings.Cut(pair, "=")
				quote := pick("", `"`)
				text += pick(" ", "\t", " \\\n ", " \\ # why\n") +
					pick(name, strings.ToLower(name), strings.ToUpper(name)) +
					pick("=", " = ") + quote + value + quote
			}
			text += pick("\n", " # a=b\n", "\n\n#NodeName=no\n")
		}
		text = strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
		if !reflect.DeepEqual(texts{conf: text}.build(t).Clusters, want) {
			t.Fatalf("another site is read from:\n%s", text)
		}
	}
}

func TestInclude(t *testing.T) {
	b := texts{
		conf: "ClusterName=Big\ninclude %c.conf\nInclude /etc/slurm/d/b.conf\nNodeName=z",
		included: map[string]string{
			"big.conf": "NodeName=DEFAULT CPUs=2\nNodeName=a", "d/b.conf": "Include c.conf", "d/c.conf": "NodeName=c",
		},
	}.build(t)
	expect(t, "nodes", describe(b.Clusters[0].Machine), "a:2/1:any:0:1: c:2/1:any:0:1: z:2/1:any:0:1:")
	expectNotice(t, b, "/etc/slurm/d/b.conf is read from d/b.conf")
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return string(text)
}

func TestRecordings(t *testing.T) {
	folders, _ := filepath.Glob("../../slurm/testdata/recordings/*")
	expect(t, "there are recordings", len(folders) > 0, true)
	for _, folder := range folders {
		read := func(name string) string { return readFile(t, filepath.Join(folder, name)) }
		b := texts{
			conf: read("slurm.conf"), accounts: read("associations.txt"), qos: read("qos.txt"),
			events: read("events.txt"), reservations: read("reservations.txt"),
		}.build(t)
		c := b.Clusters[0]
		expect(t, folder, [3]int{len(c.Machine.Nodes), c.Machine.Cores(), len(c.Site.Associations)}, [3]int{8, 160, 9})
		for _, notice := range b.Notices() {
			expect(t, notice, strings.Contains(notice, "not modelled") && !strings.Contains(notice, "unknown"), true)
		}
	}
}

func TestRealSites(t *testing.T) {
	for name, want := range map[string][3]int{
		"ubhpc": {217, 89*32 + 128*40, 20}, "micro-cluster": {10, 120, 2},
	} {
		b := texts{conf: readFile(t, testenv.Shared(t, "data/clusters/"+name+".slurm.conf"))}.build(t)
		m, gpus := b.Clusters[0].Machine, 0
		for _, n := range m.Nodes {
			gpus += int(n.GPUs)
		}
		expect(t, name, [3]int{len(m.Nodes), m.Cores(), gpus}, want)
		expect(t, "a name is unknown", strings.Contains(fmt.Sprint(b.Notices()), "unknown"), false)
	}
}

func TestPartitionsThatWouldSurpriseAreToldOf(t *testing.T) {
	const node, main = "NodeName=c1 CPUs=4 RealMemory=1000\n", "PartitionName=main Nodes=c1 "
	for conf, want := range map[string]string{
		main + "Default=YES":                             "a job in main that asks for no memory takes all",
		main + "DefMemPerCPU=10":                         "no partition has Default=YES",
		main + "Default=YES State=DRAIN DefMemPerCPU=10": "platform.slurm.partition.main.State: UP opens one",
	} {
		b := texts{conf: node + conf}.build(t)
		expectNotice(t, b, want)
		expect(t, conf, len(b.Notices()), 1)
	}
	usual := texts{conf: node + main + "Default=YES\nSelectTypeParameters=CR_Core_Memory"}
	expect(t, "notices", len(usual.build(t).Notices()), 0)
}

func TestAFileThatSaysNothingOfMemoryLetsJobsShareNodes(t *testing.T) {
	const conf = "NodeName=c1 CPUs=4\nPartitionName=main Nodes=c1 Default=YES\n"
	expect(t, "default memory", texts{conf: conf}.machine(t).Partitions[0].Memory, 0)
	chosen := texts{conf: conf + "SelectTypeParameters=CR_Core_Memory"}
	expect(t, "once it is handed out", chosen.machine(t).Partitions[0].Memory, nodes.AllMemory)
	expectNotice(t, chosen.build(t), "takes all of its nodes'")
}
