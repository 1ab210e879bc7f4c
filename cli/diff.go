package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/diff/render"
)

// diffFolder lies in the output folder, and holds diff's page.
const diffFolder = "_diff"

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two result folders",
		Long: `Compare two result folders, or all the sweeps of two output folders, matching runs
by their parameters. The exit status is 1 if anything differs or nothing matches.`,
		Example: `  gridsweep diff before/mine out/mine
  gridsweep diff before out --tolerance makespan=1%`,
		Args: needs("two folders", 2, 2),
	}
	o := &outcome{app: a, subfolder: diffFolder}
	o.out = command.Flags().String("out", "out", "write the page under `DIR`")
	o.addTo(command, o.diff)
	return command
}

func (o *outcome) diff(_ context.Context, dirs []string) ([]diff.Checked, error) {
	o.description = fmt.Sprintf("The old results are those in `%s`, and the new ones those in `%s`.", dirs[0], dirs[1])
	old, _, err := resultFolders(dirs[0])
	if err != nil {
		return nil, err
	}
	now, _, err := resultFolders(dirs[1])
	if err != nil {
		return nil, err
	}
	metrics := slices.Clone(o.library.Catalog().Metrics)
	for _, folder := range now {
		metrics = append(metrics, folder.Manifest.Catalog.Metrics...) // another program may have made it
	}
	tolerances, err := diff.ParseTolerances(o.tolerances, metrics)
	if err != nil {
		return nil, err
	}
	checked, err := diff.Folders(old, now, tolerances)
	if err != nil {
		return nil, err
	}
	for _, c := range checked {
		render.WriteText(o.stdout, c.Comparison)
	}
	return checked, nil
}
