package model

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// Limits on a platform.
const (
	MaxResources = 1_000_000
	MaxCores     = 100_000_000 // on one resource
	// These keep every run time and transfer time finite.
	MinMIPS      = 1e-9
	MaxMIPS      = 1e15
	MinBandwidth = 1e-9
)

// AtBroker stands for the broker where a resource's number is expected.
const AtBroker = -1

// Resource is equal cores under one policy, as one pool or in nodes. Or it is a router.
type Resource struct {
	Name string
	// A router has no Cores.
	Cores    int
	MIPS     float64 // per core
	Policy   string
	Price    float64 // per core-second
	Arch, OS string
	// IdleWatts and BusyWatts are what the whole resource draws with none and with all of its cores
	// busy. With Nodes they are the sums over those. Both are 0 unless the platform HasWatts.
	IdleWatts, BusyWatts float64

	// Nodes is nil for a pool. Otherwise their cores add up to Cores.
	Nodes *nodes.Machine
	// Shapes has the jobs' shapes on them. Each run sets it, on its own copy.
	Shapes *nodes.Shapes
	// Slurm is what the policy slurm follows. Without it, that has Slurm's defaults.
	Slurm *site.Site

	// Parent is the node above this one, or AtBroker.
	Parent int
	// Bandwidth and Latency describe the link to the parent, and Egress caps all
	// that the node sends. A bandwidth or cap of 0 is unlimited.
	Bandwidth, Latency, Egress float64

	// TimeZone is hours ahead of UTC. Each load is the share of the resource's
	// speed that is lost at such times, from 0 to below 1.
	TimeZone                           float64
	PeakLoad, OffPeakLoad, HolidayLoad float64
}

// Fits reports whether the resource has the cores, nodes, architecture and operating
// system that a job needs. A pool has any memory and partition, but no GPUs or features.
func (r *Resource) Fits(w *Workload, job int) bool {
	return w.Width(job) <= r.Cores && meets(r.Arch, &w.Arch, job) && meets(r.OS, &w.OS, job) &&
		(w.Requests.Index == nil || r.meetsRequest(w, job))
}

func meets(offered string, requirements *Labels, job int) bool {
	return requirements.Index == nil || requirements.Index[job] < 0 || isSameName(offered, requirements.Of(job))
}

func isSameName(offered, required string) bool {
	return required == "" || strings.EqualFold(offered, required)
}

// Platform is the resources of a grid. Runs share it, so it must not change
// once it is built.
type Platform struct {
	Resources []Resource
	// Attributes are the columns that users declare.
	Attributes Attributes
	// Tree says that one resource is the root, where the broker sits, and that
	// all others descend from it. Otherwise every parent is AtBroker.
	Tree bool
	// HasWatts says that the resources' power is given.
	HasWatts bool
	// WattsFrom names the parameters that gave it to some resource or node.
	WattsFrom []string
	// UsesZone says that its files have dates, which the workload's time zone may bear on.
	UsesZone bool
	// Notices tell the user what the reader left unused, each naming its file.
	Notices []string
	// Settings lists those of a slurm.conf, and of the files that go with it, that affect scheduling.
	Settings []Setting
}

// Setting is one of a site's, with how the simulator treats it.
type Setting struct {
	Name, Value string
	// Honoured is false if it is not modelled, or only in part. Note then says what is done instead.
	Honoured bool
	Note     string
	// Changed says that the sweep makes it differ from the site's own files.
	Changed bool
}

// Children lists each node's children, as declared.
func (p *Platform) Children() [][]int {
	children := make([][]int, len(p.Resources))
	for r := range p.Resources {
		if parent := p.Resources[r].Parent; parent != AtBroker {
			children[parent] = append(children[parent], r)
		}
	}
	return children
}

// Finder returns a function that finds a resource by its name, in any letter
// case, or else by its row number from 0. With an error it gives -1.
func (p *Platform) Finder() func(name string) (int, error) {
	names, rows := make([]string, len(p.Resources)), make(map[string]int, 2*len(p.Resources))
	for r := range p.Resources {
		names[r] = p.Resources[r].Name
		rows[strings.ToLower(names[r])] = r
	}
	for r, name := range names {
		rows[name] = r
	}
	return func(name string) (int, error) {
		for _, spelling := range []string{name, strings.ToLower(name)} {
			if r, known := rows[spelling]; known {
				return r, nil
			}
		}
		r, err := strconv.Atoi(strings.TrimSuffix(name, ".0")) // as pandas writes a column with gaps
		switch {
		case err != nil:
			return -1, unknownResource{name, names}
		case r < 0 || r >= len(names):
			return -1, fmt.Errorf("there is no resource %d: the rows are numbered 0 to %d", r, len(names)-1)
		}
		return r, nil
	}
}

// unknownResource looks for a similar name only if its message is read.
type unknownResource struct {
	name  string
	known []string
}

func (e unknownResource) Error() string {
	nearest, _ := param.Nearest(e.name, e.known)
	return fmt.Sprintf("no resource is named %q; did you mean %s?", e.name, nearest)
}

// The network models.
const (
	Fair      = "fair"
	Serial    = "serial"
	Delay     = "delay"
	NoNetwork = "none"
)

// Network names the model of transfers and describes the broker's own link.
type Network struct {
	Model string
	// A Bandwidth of 0 is unlimited.
	Bandwidth, Latency float64
}
