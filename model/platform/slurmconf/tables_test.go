package slurmconf_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model/site"
)

const (
	nodeTable = `name,count,cores,memory,gpus,features,partitions,weight
c,2,4,64G,,"ib,old",main*,
g[08-09],,8,1GB,a100:2,,MAIN gpu,0
big,,2,187GiB,1,,,5
`
	accounts = `Cluster|Account|User|Partition|Par Name|Share|MaxJobs|GrpTRES|MaxWall|GrpWall|Def QOS
x|optics|ada|||2|3||||
x|optics|ada|gpu||parent|||01:00:00||
x|optics||| physics|4|||||
x|physics|||root|3.0|5|cpu=48,mem=2G,gres/gpu=0|1-00:00:00|10:00:00|low
x|physics|ben|||1|5||1-00:00:00||low
x|root||||1|||||
`
	dump = `# To edit this file start with a cluster line
Cluster - 'x':Fairshare=1
Parent - 'root'
Account - 'physics':Description='a: b':Fairshare=3:MaxJobs=5:GrpTRES=cpu=48,mem=2048,gres/gpu=0:` +
		`MaxWallDurationPerJob=1440:GrpWall=600:DefaultQOS='low'
Parent - 'physics'
Account - 'optics':Fairshare=4
User - 'ben':DefaultAccount='physics':Fairshare=1
Parent - 'optics'
User - 'ada':Fairshare=2:MaxJobs=3
User - 'ada':Partition='gpu':Fairshare=2147483647:MaxWallDurationPerJob=01:00:00
`
	qos = `Name|Priority|Preempt|PreemptMode|PreemptExemptTime|Flags|UsageFactor|GrpJobs|GrpTRESRunMins|MaxTRES|` +
		`MaxTRESPerNode|MaxWall|MaxTRESPU|MaxJobsPU|MaxTRESPA|MaxJobsPA|MaxSubmitPU
low|0||cluster|||1.000000||||||||||
high|9|low|requeue|00:01:00|OverPartQOS,NoReserve,PartitionTimeLimit,NoDecay|2.500000|1|cpu=2|node=3|` +
		`gres/gpu=4|05:00:00|mem=6G|7|billing=8|9|10
`
	usage = "Account|User|RawShares|RawUsage\nroot|||70\n physics||3|70\n" +
		"  physics|ben|1|10\n   optics|ada|2|60\n a|b|1|5\n"
	events = `NodeName|TimeStart|TimeEnd|State|Reason
|2024-07-01T14:00:00|Unknown||Cluster Registered TRES
c1|2024-07-01T14:00:00|2024-07-01T14:00:02|UNK|cold-start
c2|2024-07-01T14:02:00|Unknown|IDLE+DRAIN|"disk | fan
c1|2024-07-01T14:01:00|2024-07-01T14:03:00|DOWN*|Not responding
g1|2024-07-01T14:01:00|2024-07-01T14:03:00|POWERED_DOWN|
gone|2024-07-01T14:01:00|2024-07-01T14:03:00|DOWN|
`
	reservations = `Name|TimeStart|TimeEnd|NodeName|Flags|TRES
course|2024-07-01T14:00:00|2024-07-01T14:01:00|c[1-2]|SPEC_NODES|cpu=8
all|2024-07-01T14:02:00|2024-07-01T14:03:00|c[1-2],g1|ALL_NODES,MAGNETIC|cpu=3
`
	shown = `ReservationName=course StartTime=2024-07-01T14:00:00 EndTime=2024-07-01T14:01:00 Duration=00:01:00
   Nodes=c[1-2] NodeCnt=2 CoreCnt=8 Features=(null) PartitionName=(null) Flags=SPEC_NODES
   TRES=cpu=8

ReservationName=all StartTime=2024-07-01T14:02:00 EndTime=2024-07-01T14:03:00 Nodes=c[1-2],g1 Flags=ALL_NODES
`
	noonUTC = 1719835200
)

func TestNodeTable(t *testing.T) {
	m := texts{table: nodeTable}.machine(t)
	expect(t, "nodes", describe(m), "c1:4/1:65536:0:1:ib,old c2:4/1:65536:0:1:ib,old "+
		"g08:8/1:953:2:0:gpu:a100 g09:8/1:953:2:0:gpu:a100 big:2/1:191488:1:5:")
	expect(t, "partitions", membership(m), "main*=c1,c2,g08,g09 gpu=g08,g09")
	expect(t, "a job that asks for no memory takes", m.Partitions[0].Memory, 0)
	m = texts{table: "Nodes;CPUs;Mem\n2;4;1073741824\n0;9;\n1;2;\n"}.machine(t)
	expect(t, "unnamed", describe(m), "n1:4/1:1024:0:1: n2:4/1:1024:0:1: n3:2/1:any:0:1:")
	expectNotice(t, texts{table: "cpus|gres\n4|gpu:2,mps:100\n"}.build(t), "only GPUs count")
}

func tree(s *site.Site) string {
	var all []string
	for _, a := range s.Associations {
		all = append(all, fmt.Sprintf("%s/%s/%s<%d %v %v %v %s", a.Account, a.User, a.Partition, a.Parent,
			a.Shares, a.PerUser.Jobs, a.PerJob.Time, a.DefaultQOS))
	}
	return strings.Join(all, "\n")
}

func TestAssociations(t *testing.T) {
	b := texts{accounts: accounts}.build(t)
	s := b.Clusters[0].Site
	expect(t, "tree", tree(s), "root//<-1 1 +Inf +Inf \nphysics//<0 3 5 86400 low\noptics//<1 4 5 86400 low\n"+
		"optics/ada/<2 2 3 86400 low\noptics/ada/gpu<2 -1 5 3600 low\nphysics/ben/<1 1 5 86400 low")
	expect(t, "group", s.Associations[1].Group.TRES,
		site.TRES{Cores: 48, Memory: 2048, Nodes: site.NoLimit, Billing: site.NoLimit})
	expect(t, "a group's limits are inherited", s.Associations[2].Group, site.NoLimits())
	expect(t, "not modelled", listed(b, isUnmodelled), "GrpWall")
	if fromDump := (texts{accounts: dump}).site(t); !reflect.DeepEqual(fromDump, s) {
		t.Errorf("the dump gives\n%s", tree(fromDump))
	}
	b = texts{conf: "ClusterName=Y\n" + small, accounts: "Cluster|Account|User|\nx|a|u|\ny|b|v|\n"}.build(t)
	expect(t, "one cluster", tree(b.Clusters[0].Site),
		"root//<-1 1 +Inf +Inf \nb//<0 1 +Inf +Inf \nb/v/<1 1 +Inf +Inf ")
	expectNotice(t, b, `accounts that have no row are put below root, with one share: "b"`)
}

func TestUsage(t *testing.T) {
	b := texts{accounts: accounts, usage: usage}.build(t)
	var got []float64
	for _, a := range b.Clusters[0].Site.Associations {
		got = append(got, a.Usage)
	}
	expect(t, "usage", fmt.Sprint(got), "[0 0 0 30 30 10]")
	expectNotice(t, b, "1 row is not used")
}

func TestQOS(t *testing.T) {
	b := texts{conf: small + "PartitionName=p QOS=HIGH", qos: qos}.build(t)
	none := site.NoLimits()
	low := site.QOS{Name: "low", UsageFactor: 1, Group: none, PerUser: none, PerAccount: none}
	low.PerJob = site.NoJobLimits()
	high := low
	high.Name, high.Priority, high.Preempts, high.Mode, high.ExemptTime = "high", 9, []string{"low"}, site.Requeue, 60
	high.OverridesPartition, high.NoReserve, high.IgnoresMaxTime, high.UsageFactor = true, true, true, 2.5
	high.Group.Jobs, high.Group.RunMinutes.Cores, high.PerJob.TRES.Nodes, high.PerJob.PerNode.GPUs = 1, 2, 3, 4
	high.PerJob.Time, high.PerUser.TRES.Memory, high.PerUser.Jobs = 5*3600, 6*1024, 7
	high.PerAccount.TRES.Billing, high.PerAccount.Jobs = 8, 9
	s := b.Clusters[0].Site
	expect(t, "QOS", fmt.Sprintf("%+v", s.QOS), fmt.Sprintf("%+v", []site.QOS{low, high}))
	expect(t, "the partition's", s.Partitions[2].QOS, "high")
	expect(t, "not modelled", listed(b, isUnmodelled), "qos.high.NoDecay qos.high.MaxSubmitPU")
}

func TestOutagesAndReservations(t *testing.T) {
	b := texts{events: events, reservations: reservations, zone: "Europe/Paris"}.build(t)
	s := b.Clusters[0].Site
	expect(t, "outages", fmt.Sprint(s.Outages), fmt.Sprint([]site.Outage{
		{Start: noonUTC + 60, End: noonUTC + 180, Nodes: []int32{0}, Down: true},
		{Start: noonUTC + 120, End: math.Inf(1), Nodes: []int32{1}},
	}))
	want := fmt.Sprint([]site.Reservation{
		{Name: "course", Start: noonUTC, End: noonUTC + 60, Nodes: []int32{0, 1}},
		{Name: "all", Start: noonUTC + 120, End: noonUTC + 180, Nodes: []int32{0, 1, 2}},
	})
	expect(t, "reservations", fmt.Sprint(s.Reservations), want)
	expect(t, "scontrol's", fmt.Sprint(texts{reservations: shown, zone: "Europe/Paris"}.site(t).Reservations), want)
	expect(t, "not modelled", listed(b, isUnmodelled), "MAGNETIC CoreCnt")
	expectNotice(t, b, "state POWERED_DOWN is not used")
	expectNotice(t, b, "unknown node gone is not used")
	s = texts{events: "NodeName,TimeStart,TimeEnd,State\ng1,5,7.5,DOWN\n"}.site(t)
	expect(t, "on the jobs' clock", fmt.Sprint(s.Outages), "[{5 7.5 [2] true}]")
	expect(t, "none", len(texts{events: "NodeName|TimeStart|TimeEnd|State\n"}.site(t).Outages), 0)
}
