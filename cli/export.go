package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/export"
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
		RunE: func(command *cobra.Command, args []string) error {
			if request.Evalys && command.Flags().Changed("table") && !strings.EqualFold(request.Table, "jobs") {
				return param.ErrorIn("--table", "--evalys writes jobs, so %q would have no effect", request.Table)
			}
			return a.export(args[0], request, output)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Table, "table", "runs", "write this `TABLE`: "+strings.Join(export.Tables(), ", "))
	flags.BoolVar(&request.Evalys, "evalys", false, "write one run's jobs in the form that evalys reads")
	addChoiceFlags(command, &request)
	flags.StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	tables := cobra.FixedCompletions(export.Tables(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("table", tables) // the flag exists
	return command
}

func addChoiceFlags(command *cobra.Command, request *export.Request) {
	flags := command.Flags()
	flags.StringVar(&request.Run, "run", "", "only the run whose run_id begins with `ID`")
	flags.StringArrayVar(&request.Where, "where", nil, "only the runs with `COLUMN=VALUE`; may be repeated")
}

func (a *app) export(dir string, request export.Request, output string) error {
	folder, err := resultFolder(dir)
	if err != nil {
		return err
	}
	e, err := export.New(folder, request)
	if err != nil {
		return err
	}
	var counts export.Counts
	write := func(out io.Writer) (err error) {
		counts, err = e.Write(out)
		return err
	}
	switch {
	case output == "" || output == "-":
		err = write(a.stdout)
	case folder.IsSource(output):
		return param.ErrorAt(output, 0, "it is an input of the sweep; choose another name")
	case slices.Contains([]string{".parquet", ".yaml", ".yml", ".html"}, strings.ToLower(filepath.Ext(output))):
		return param.ErrorAt(output, 0, "export writes CSV; choose a name that ends in .csv")
	default:
		if err = writeOutput(output, write); err == nil {
			a.printf("%s in %s\n", count(counts.Rows, "row"), output)
		}
	}
	if counts.NeverRan > 0 {
		jobs := count(counts.NeverRan, "job")
		fmt.Fprintf(a.stderr, "Left out %s that never ran; --table jobs has every job.\n", jobs)
	}
	return err
}
