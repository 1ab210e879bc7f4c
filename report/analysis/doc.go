// Package analysis computes the numbers and verdicts of one report item. Package present words them.
//
// [New] sorts the item's runs into cells, one for each combination of its rows, columns and other axes. Within a cell,
// a scenario is one combination of the axes that the item pools with over, and it has a run for each replication.
// With two replications, this item has four cells, each of three scenarios and six runs:
//
//	table: Makespan
//	metric: makespan
//	rows: workload.jobs              # 100, 200
//	columns: scheduler.name          # olb, mct
//	over: platform.cores             # 1, 2, 4
//	baseline: {scheduler.name: olb}
//	show: ratio
//
// The cell (100, mct) is set against (100, olb) by pairing runs of the same scenario and replication (pairs.go).
// Its [Measurement] is the geometric mean of those six ratios, with a 95% interval (measurements.go, estimate.go).
// Runs that finished different jobs are marked, and win nothing (comparable.go). Claims are decided on the same
// pairs (claims.go), and they and published values become the rows of the checks table (verdicts.go).
package analysis
