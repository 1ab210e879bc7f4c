package sweep

// Limits on a sweep, all far above real use. docs/sweeps.md states them.
const (
	maxRuns = 20_000_000
	// maxValues bounds the values of all axes together.
	maxValues = 10_000_000
	// maxSubgrids bounds the combinations of cases, schedulers and workload kinds.
	maxSubgrids    = 20_000
	maxFactorSteps = 10_000

	maxSweepBytes = 4 << 20
	maxIncludes   = 100

	maxInputBytes = 16 << 30
)
