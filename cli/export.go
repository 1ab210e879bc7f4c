package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/export"
	"github.com/gridsweep/gridsweep/runner/results"
)

func (a *app) exportCommand() *cobra.Command {
	var request export.Request
	var output string
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a result table as CSV, or one run's jobs for evalys",
		Long: `Write a table of a result folder as CSV, to standard output or a file. Text that
a spreadsheet would take for a formula gets a leading apostrophe.`,
		Example: `  gridsweep export out/mine > runs.csv
  gridsweep export out/mine --table jobs -o jobs.csv
  gridsweep export out/mine --evalys --where scheduler.name=mct --where replication=0 -o mct.csv`,
		Args: needs("one result folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.export(args[0], request, output) },
	}
	flags := command.Flags()
	flags.StringVar(&request.Table, "table", "runs", "write this `TABLE`: "+strings.Join(export.Tables(), ", "))
	flags.BoolVar(&request.Evalys, "evalys", false, "write one run's jobs in the form that evalys reads")
	flags.StringVar(&request.Run, "run", "", "only the run whose run_id begins with `ID`")
	flags.StringArrayVar(&request.Where, "where", nil, "only the runs with `COLUMN=VALUE`; may be repeated")
	flags.StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	_ = command.RegisterFlagCompletionFunc("table", cobra.FixedCompletions(export.Tables(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func (a *app) export(dir string, request export.Request, output string) (err error) {
	folder, err := results.Open(dir)
	if err != nil {
		return err
	}
	e, err := export.New(folder, request)
	if err != nil {
		return err
	}
	out := a.stdout
	if output != "" {
		file, createErr := os.Create(output)
		if createErr != nil {
			return param.ErrorAt(output, 0, "cannot be written: %v", errors.Unwrap(createErr))
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		out = file
	}
	counts, err := e.Write(out)
	if counts.NeverRan > 0 {
		fmt.Fprintf(a.stderr, "Left out %s that never ran; --table jobs has every job.\n", count(counts.NeverRan, "job"))
	}
	if err == nil && output != "" {
		a.printf("%s in %s\n", count(counts.Rows, "row"), output)
	}
	return err
}
