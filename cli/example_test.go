package cli_test

import (
	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/schedulers"
)

// A program with every command, whose files of jobs may have one more column.
func ExampleMain() {
	priority := model.Column{Name: "priority", Help: "The highest goes first."}
	cli.Main(schedulers.With(priority)...)
}
