package site

import "math"

// Accounting is what Slurm's database holds.
type Accounting struct {
	// Associations lists each parent before its children, and so the root first. It is empty
	// if the site's are not known.
	Associations []Association
	QOS          []QOS
	// EnforcesLimits is AccountingStorageEnforce=limits.
	EnforcesLimits bool
}

// Association is an account, or a user within one.
type Association struct {
	Account string
	// User is empty for an account. Partition, if set, keeps a user's association to its jobs there.
	User, Partition string
	// Parent is a position in Associations, or -1 for the root.
	Parent int
	// Shares is ParentShares for Fairshare=parent.
	Shares, Priority float64
	// Usage is its RawUsage when the jobs begin. An account's is that of its users, and is left at 0.
	Usage      float64
	DefaultQOS string
	// Group limits it together with all below it. PerUser is MaxJobs, and PerJob has the other Max limits;
	// both are as inherited.
	Group, PerUser Limits
	PerJob         JobLimits
}

// ParentShares makes an association take its parent's place in fair share.
const ParentShares = -1

// QOS is a quality of service.
type QOS struct {
	Name        string
	Priority    float64
	UsageFactor float64
	// Preempts names those whose jobs its own may preempt.
	Preempts []string
	// Mode and ExemptTime apply to its own jobs, when they are preempted.
	Mode       PreemptMode
	ExemptTime float64
	// OverridesPartition is the flag OverPartQOS, and NoReserve the flag of that name.
	OverridesPartition, NoReserve bool
	// IgnoresMaxTime is the flag PartitionTimeLimit.
	IgnoresMaxTime             bool
	Group, PerUser, PerAccount Limits
	PerJob                     JobLimits
}

// NoLimit stands where a limit is not set. A limit of 0 lets nothing run.
var NoLimit = math.Inf(1)

// Limits bound the running jobs of a group.
type Limits struct {
	Jobs float64
	TRES TRES
	// RunMinutes bounds the sum of each job's TRES times the minutes that are left of its time limit.
	RunMinutes TRES
}

// JobLimits bound one job.
type JobLimits struct {
	// Time is MaxWall.
	Time          float64
	TRES, PerNode TRES
}

// NoLimits returns Limits of which none is set.
func NoLimits() Limits { return Limits{NoLimit, unlimited(), unlimited()} }

// NoJobLimits returns JobLimits of which none is set.
func NoJobLimits() JobLimits { return JobLimits{NoLimit, unlimited(), unlimited()} }

func unlimited() TRES { return TRES{NoLimit, NoLimit, NoLimit, NoLimit, NoLimit} }
