// This is gridsweep with one more scheduler. It has every command.
package main

import (
	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/schedulers"
)

func main() { cli.Main(append(schedulers.All(), mine())...) }
