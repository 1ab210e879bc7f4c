package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/sweeps"
)

func (a *app) newCommand() *cobra.Command {
	var from, scheduler, policy string
	var twin twinFlags
	command := &cobra.Command{
		Use:   "new FILE",
		Short: "Write a starter sweep, a copy of a built-in one, or a twin of this Slurm cluster",
		Long: `Write a commented sweep file that runs as it is, and beside it the JSON Schema
that gives editors completion. No existing file is ever overwritten.

With --slurm, on a login node, the sweep replays this cluster's own jobs under its
own configuration. They are collected by Slurm commands that only read.`,
		Example: `  gridsweep new mine.yaml
  gridsweep new mine.yaml --scheduler python
  gridsweep new mine.yaml --policy go
  gridsweep new mine.yaml --from grouping
  gridsweep new site.yaml --slurm --since 2026-03-01 --until 2026-04-01`,
		Args: cobra.MatchAll(needs("one file name", 1, 1), twin.check),
		RunE: func(command *cobra.Command, args []string) error {
			path := args[0]
			if filepath.Ext(path) == "" {
				path += ".yaml"
			}
			if twin.wanted {
				return a.newTwin(command.Context(), path, &twin)
			}
			kind, language := sweeps.Scheduler, strings.ToLower(cmp.Or(scheduler, policy))
			if policy != "" {
				kind = sweeps.Policy
			}
			files, err := startingFiles(filepath.Base(path), from, kind, language)
			if err != nil {
				return err
			}
			if err := a.create(filepath.Dir(path), files); err != nil {
				return err
			}
			a.printf("Next: %s\n", nextStep(path, language))
			return nil
		},
	}
	command.Flags().StringVar(&from, "from", "", "copy the built-in sweep `NAME`, with its data")
	_ = command.RegisterFlagCompletionFunc("from", completeWith("")) // the flag exists
	command.Flags().StringVar(&scheduler, sweeps.Scheduler, "",
		"also write a scheduler to start from, in `LANGUAGE`: python or go")
	command.Flags().StringVar(&policy, sweeps.Policy, "",
		"also write a queue policy to start from, in `LANGUAGE`: python or go")
	twin.addTo(command)
	command.MarkFlagsMutuallyExclusive("from", sweeps.Scheduler, sweeps.Policy, "slurm")
	return command
}

func nextStep(path, language string) string {
	switch language {
	case sweeps.Python:
		return program + " run " + shellescape.Quote(path) + " --allow-exec"
	case sweeps.Go:
		return "in that folder, go mod init mine; go work init . PATH/TO/gridsweep; go run . run " +
			shellescape.Quote(filepath.Base(path))
	}
	return program + " run " + shellescape.Quote(path)
}

// startingFiles returns a new sweep file and, after it, those that it needs.
func startingFiles(name, from, kind, language string) ([]sweeps.File, error) {
	if from == "" {
		return sweeps.Starter(name, kind, language)
	}
	for _, b := range sweeps.All() {
		if b.Name == from {
			return b.Copy(name)
		}
	}
	names := strings.Join(sweeps.Names(sweeps.All()), ", ")
	return nil, param.ErrorAt("--from", 0, "no built-in sweep is named %s; they are %s", from, names)
}
