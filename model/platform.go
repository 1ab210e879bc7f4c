package model

// Limits on a platform.
const (
	MaxResources = 1_000_000
	MaxCores     = 100_000_000 // on one resource
)

// AtBroker stands for the broker where a resource's number is expected.
const AtBroker = -1

// The queue policies.
const (
	FCFS         = "fcfs"
	TimeShared   = "time"
	SJF          = "sjf"
	EASY         = "easy"
	Conservative = "conservative"
	GridSimTime  = "gridsim-time"
	GridSimSpace = "gridsim-space"
)

// Policies returns the names of the queue policies.
func Policies() []string {
	return []string{FCFS, TimeShared, SJF, EASY, Conservative, GridSimTime, GridSimSpace}
}

// Resource is a pool of equal cores under one policy, or a router.
type Resource struct {
	Name string
	// Cores counts those of all its machines. A router has none.
	Cores    int
	Machines int
	MIPS     float64 // per core
	Policy   string
	Price    float64 // per core-second
	Arch, OS string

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

// Platform is the resources of a grid. Runs share it, so it must not change
// once it is built.
type Platform struct {
	Resources []Resource
	// Tree says that one resource is the root, where the broker sits, and that
	// all others descend from it. Otherwise every parent is AtBroker.
	Tree bool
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
