// Package scenario turns a run's parameters into a simulation and its metrics. It
// is the runner's only way to the simulator.
//
// A Library holds a program's schedulers, policies and columns, and the catalog of
// their parameters and metrics. Before a sweep runs, the library says which
// parameters have no effect (unused.go) and how much memory a run needs (memory.go),
// and a Checker finds the faults in the inputs.
//
// A Worker then executes one run after another. It reserves memory (reserve.go),
// builds the workload, platform and grid changes (prepare.go), runs the engine, and
// measures the result into an Outcome (outcome.go).
//
// A Trial does all that for a single run, without a sweep file:
//
//	outcome, err := scenario.Trial{Scheduler: mine, Set: map[string]any{"workload.jobs": 100}}.Run()
//
// Trial.Start returns a Stepper instead, whose caller takes the scheduler's place.
package scenario
