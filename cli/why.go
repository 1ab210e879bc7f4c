package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/report/why"
	"github.com/gridsweep/gridsweep/runner/export"
)

func (a *app) whyCommand() *cobra.Command {
	var request export.Request
	command := &cobra.Command{
		Use:   "why DIR JOB...",
		Short: "Say when a job started, and why it waited",
		Long: `Say when jobs were submitted and started, in the simulation and in the log, where
they ran, and how long they waited for each cause. It describes the first
replication of the run that the report compares with, and a few other runs in
brief. DIR is a result folder, or a sweep's name or file if its results are in out.`,
		Example: `  gridsweep why out/site 48213
  gridsweep why site.yaml 48213 48214_7 --where what_if=capped`,
		Args: needs("a result folder and the ids of some jobs", 2, -1),
		RunE: func(_ *cobra.Command, args []string) error { return a.why(args[0], request, args[1:]) },
	}
	addChoiceFlags(command, &request)
	return command
}

func (a *app) why(dir string, request export.Request, jobs []string) error {
	// A sweep may have a folder of inputs under its own name.
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(dir), ".yaml"), ".yml")
	isName := dir == name || disk.Exists(dir) && filepath.Base(dir) != name
	if results := filepath.Join("out", name); isName && !hasTables(dir) && hasTables(results) {
		dir = results
	}
	folder, err := resultFolder(dir)
	if err != nil {
		return err
	}
	chosen, err := export.Choose(folder, request)
	if err != nil {
		return err
	}
	text, err := why.Explain(folder, chosen, jobs)
	a.printf("%s", text)
	return err
}
