// Package sweep loads a sweep file and expands it into runs. docs/sweeps.md is the user's reference.
//
//	set: {workload.jobs: 100}
//	vary:
//	  scheduler.name: [mct, grouping]
//	  scheduler.granularity: [5, 10]
//
// gives three runs, since mct takes no granularity. Load gets there in four steps:
//
//  1. Read each file into bindings: names with their values, and the line that gave them (document.go).
//  2. Stack the layers with koanf: includes, the file, a study, its cases and --set (layers.go).
//  3. Split each study into subgrids, within which every run takes the same parameters: here one for
//     mct and one for grouping (subgrid.go). param.Resolver gives each its defaults (resolve.go).
//  4. Walk the subgrids once, to count the runs and find parameters with no effect (expand.go, unused.go).
//
// No run is stored. Sweep.Runs walks the subgrids again, and gives each run an ID that hashes its
// parameters. A point is a combination of parameters; a run is one replication of a point.
// The report section stays YAML, for package report/spec to check.
package sweep
