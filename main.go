// Gridsweep simulates job scheduling on grids and clusters, over sweeps of
// parameters, and reports on the results. Run gridsweep --help, or see docs/.
package main

import (
	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/schedulers"
)

func main() {
	cli.Main(schedulers.All()...)
}
