// Package site describes how a cluster's Slurm is set up: all that the policy slurm
// needs besides the nodes. Package platform reads it from the site's own files.
//
// Durations are seconds. Moments are seconds since 1970, or on the jobs' own clock if
// those have no dates.
package site

// Site is one cluster's set-up. Runs share it, so it must not change once it is built.
type Site struct {
	// Started is when the controller was started, from which its timers count. It is 0 if unknown.
	Started float64
	// Release is the year in Slurm's version, such as 24 for 24.11, or 0 if unknown.
	Release    int
	Scheduler  Scheduler
	Priority   Priority
	Preemption Preemption
	// Partitions has an entry for each of the machine's, in order.
	Partitions []Partition
	Accounting
	Reservations []Reservation
	Outages      []Outage
}

// IsRecent reports whether the site follows the rules of Slurm 24.11, and not those of 22.05.
func (s *Site) IsRecent() bool { return s.Release >= 24 }

// Default returns Slurm's defaults, for a machine with so many partitions.
func Default(partitions int) *Site {
	const minute, day = 60, 86400
	s := &Site{
		Scheduler: Scheduler{
			Interval: minute, BatchDelay: 3, QueueDepth: 100,
			Backfill: Backfill{
				Enabled: true, Interval: 30, Resolution: minute, Window: day, MaxJobs: 500, MaxPerArray: 20,
			},
		},
		Priority:   Priority{CalcPeriod: 5 * minute, HalfLife: 7 * day, MaxAge: 7 * day, Dampening: 1},
		Preemption: Preemption{Requeues: true},
		Partitions: make([]Partition, partitions),
	}
	for i := range s.Partitions {
		s.Partitions[i] = DefaultPartition()
	}
	return s
}

// Scheduler holds SchedulerType and SchedulerParameters. A limit of 0 is none.
type Scheduler struct {
	// Interval is sched_interval, and BatchDelay batch_sched_delay.
	Interval, BatchDelay float64
	// QueueDepth is default_queue_depth, PartitionDepth partition_job_depth and MaxStarts sched_max_job_start.
	QueueDepth, PartitionDepth, MaxStarts int
	// LimitStops is assoc_limit_stop: a job over an association's limit closes its partition.
	LimitStops bool
	Backfill   Backfill
}

// Backfill holds the parameters that begin with bf_. A limit of 0 is none.
type Backfill struct {
	Enabled                      bool
	Interval, Resolution, Window float64
	// These are bf_max_job_test, bf_max_job_user, _part, _user_part, _assoc and _start.
	MaxJobs, MaxPerUser, MaxPerPartition, MaxPerUserAndPartition, MaxPerAssociation, MaxStarts int
	// MaxPerArray is bf_max_job_array_resv.
	MaxPerArray int
	// A job gets a reservation only from this age and priority on: bf_min_age_reserve and bf_min_prio_reserve.
	MinAgeToReserve, MinPriorityToReserve float64
}

// Priority holds PriorityType and the settings of priority/multifactor.
type Priority struct {
	Multifactor bool
	// These are the weights.
	Age, FairShare, JobSize, Partition, QOS, Association float64
	// TRES is PriorityWeightTRES. Its weight for memory is by the megabyte.
	TRES                         TRES
	CalcPeriod, HalfLife, MaxAge float64
	// Dampening is FairShareDampeningFactor, which only classic fair share uses.
	Dampening float64
	// FavorSmall is PriorityFavorSmall. The rest are PriorityFlags; Classic is NO_FAIR_TREE.
	FavorSmall, SmallRelativeToTime, AccrueAlways, Classic, MaxTRES bool
	// These are the flags NO_NORMAL_ASSOC, _PART, _QOS and _TRES.
	RawAssociation, RawPartition, RawQOS, RawTRES bool
}

// TRES is an amount of what Slurm tracks, a limit on it, or its weights. Memory is in megabytes of 2^20 bytes.
type TRES struct{ Cores, Memory, Nodes, GPUs, Billing float64 }

// Preemption holds PreemptType, PreemptMode and what goes with them.
type Preemption struct {
	By   PreemptType
	Mode PreemptMode
	// ExemptTime is PreemptExemptTime.
	ExemptTime float64
	// Requeues is JobRequeue. Without it, a job that is preempted or loses a node is cancelled.
	Requeues bool
}

// PreemptType says who may preempt whom.
type PreemptType uint8

// The values of PreemptType.
const (
	NoPreemption PreemptType = iota
	ByPartition
	ByQOS
)

// PreemptMode says what happens to a preempted job.
type PreemptMode uint8

// The values of PreemptMode. A partition or QOS that has Inherited follows the cluster.
const (
	Inherited PreemptMode = iota
	Off
	Cancel
	Requeue
)

// Partition is what Slurm knows of one besides its nodes. A limit of 0 is none.
type Partition struct {
	Tier, JobFactor      float64
	DefaultTime, MaxTime float64
	MaxNodes             int
	// QOS names the partition's own, or is empty.
	QOS  string
	Mode PreemptMode
	// BillingWeights is TRESBillingWeights. If all are 0, a job is billed by its cores.
	BillingWeights TRES
}

// DefaultPartition returns one that sets nothing.
func DefaultPartition() Partition { return Partition{Tier: 1, JobFactor: 1} }

// Reservation keeps nodes from other jobs between two moments.
type Reservation struct {
	Name       string
	Start, End float64
	Nodes      []int32
}

// Outage keeps new jobs off some nodes between two moments. End may be infinite.
type Outage struct {
	Start, End float64
	Nodes      []int32
	// Down says that running jobs are lost too. Otherwise the nodes drain.
	Down bool
}
