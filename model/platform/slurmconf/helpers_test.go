package slurmconf_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform/slurmconf"
	"github.com/gridsweep/gridsweep/model/site"
)

const small = `NodeName=c[1-2] CPUs=4 RealMemory=1000
NodeName=g1 CPUs=8 RealMemory=2000 Gres=gpu:2
PartitionName=main Nodes=ALL Default=YES
PartitionName=gpu Nodes=g1
`

// texts holds the contents of a site's files. set has NAME=VALUE for each change.
type texts struct {
	conf, table, accounts, qos, usage, reservations, events string
	included                                                map[string]string
	set                                                     []string
	add, remove, zone                                       string
	scale                                                   float64
}

func (s texts) try() (b *slurmconf.Built, err error) {
	in := slurmconf.Inputs{Add: s.add, Remove: s.remove, Scale: cmp.Or(s.scale, 1)}
	in.Zone, _ = time.LoadLocation(s.zone)
	for _, pair := range s.set {
		name, value, _ := strings.Cut(pair, "=")
		in.Changes = append(in.Changes, slurmconf.Change{Name: name, Value: value})
	}
	if s.table != "" {
		in.Config, err = slurmconf.ReadNodes(input.Memory("nodes.csv", []byte(s.table)))
	} else {
		file := input.Memory("slurm.conf", []byte(cmp.Or(s.conf, small)))
		file.Included = map[string]*param.File{}
		for name, text := range s.included {
			file.Included[name] = input.Memory(name, []byte(text))
		}
		in.Config, err = slurmconf.Read(file)
	}
	rows := func(text string, read func(*param.File) (*slurmconf.Rows, error)) (rows *slurmconf.Rows) {
		if text != "" && err == nil {
			rows, err = read(input.Memory("t.txt", []byte(text)))
		}
		return rows
	}
	in.Accounts, in.QOS = rows(s.accounts, slurmconf.ReadAccounts), rows(s.qos, slurmconf.ReadQOS)
	in.Usage, in.Events = rows(s.usage, slurmconf.ReadUsage), rows(s.events, slurmconf.ReadEvents)
	in.Reservations = rows(s.reservations, slurmconf.ReadReservations)
	if err != nil {
		return nil, err
	}
	return slurmconf.Build(in)
}

func (s texts) build(t *testing.T) *slurmconf.Built {
	t.Helper()
	b, err := s.try()
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (s texts) machine(t *testing.T) *nodes.Machine {
	t.Helper()
	return s.build(t).Clusters[0].Machine
}

func (s texts) site(t *testing.T) *site.Site {
	t.Helper()
	return s.build(t).Clusters[0].Site
}

// describe writes each node as name:cores/threads:megabytes:GPUs:weight:features.
func describe(m *nodes.Machine) string {
	var all []string
	for _, n := range m.Nodes {
		megabytes := fmt.Sprint(n.Memory >> 20)
		if n.Memory == nodes.Unlimited {
			megabytes = "any"
		}
		all = append(all, fmt.Sprintf("%s:%d/%d:%s:%d:%d:%s",
			n.Name, n.Cores, n.Threads, megabytes, n.GPUs, n.Weight, strings.Join(n.Features, ",")))
	}
	return strings.Join(all, " ")
}

func namesOf(m *nodes.Machine, positions []int32) string {
	var names []string
	for _, node := range positions {
		names = append(names, m.Nodes[node].Name)
	}
	return strings.Join(names, ",")
}

// membership writes each partition as name=nodes, with a star on the default one.
func membership(m *nodes.Machine) string {
	var all []string
	for _, p := range m.Partitions {
		if p.IsDefault {
			p.Name += "*"
		}
		all = append(all, p.Name+"="+namesOf(m, p.Nodes))
	}
	return strings.Join(all, " ")
}

func listed(b *slurmconf.Built, test func(model.Setting) bool) string {
	var names []string
	for _, s := range b.Settings(true) {
		if test(s) {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, " ")
}

func isUnmodelled(s model.Setting) bool { return !s.Honoured && s.Note != "" }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func expectNotice(t *testing.T, b *slurmconf.Built, want string) {
	t.Helper()
	if got := strings.Join(b.Notices(), "\n"); !strings.Contains(got, want) {
		t.Errorf("the notices lack %q:\n%s", want, got)
	}
}
