package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridsweep/gridsweep/runner/collect"
	"github.com/gridsweep/gridsweep/sweeps"
)

// twinFlags are those of new --slurm.
type twinFlags struct {
	wanted, disguise     bool
	since, until, leadIn string
}

func (f *twinFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.wanted, "slurm", false, "collect this Slurm cluster's configuration and jobs, and replay them")
	flags.StringVar(&f.since, "since", "", "study the jobs from this local `DATE` on (default 14 days before --until)")
	flags.StringVar(&f.until, "until", "", "study the jobs before this local `DATE` (default now)")
	flags.StringVar(&f.leadIn, "lead-in", "",
		"also replay this `TIME` before --since, to fill the queue (default 7d, more if fair share remembers longer)")
	flags.BoolVar(&f.disguise, "disguise", false,
		"replace the names of users and accounts, and all that hint at them")
}

func (f *twinFlags) check(command *cobra.Command, _ []string) error {
	for _, name := range []string{"since", "until", "lead-in", "disguise"} {
		if !f.wanted && command.Flags().Changed(name) {
			return fmt.Errorf("--%s needs --slurm", name)
		}
	}
	return nil
}

func (a *app) newTwin(ctx context.Context, path string, f *twinFlags) error {
	period, err := collect.ParsePeriod(f.since, f.until, f.leadIn, time.Now())
	if err != nil {
		return err
	}
	folder, name := filepath.Dir(path), filepath.Base(path)
	data := sweeps.DataFolder(name)
	planned := []sweeps.File{{Path: name}}
	for _, file := range collect.FileNames() {
		planned = append(planned, sweeps.File{Path: data + "/" + file})
	}
	if err := checkFree(folder, planned); err != nil { // before the database is put to work
		return err
	}
	a.mustCleanUp.Store(true) // so that an interruption leaves no command running, and no file half written
	twin, err := collect.Collect(ctx, collect.Options{
		Period: period, Disguise: f.disguise, Folder: data,
		Notify: func(message string) { fmt.Fprintln(a.stderr, message) },
	})
	if err != nil {
		return err
	}
	files := []sweeps.File{{Path: name, Contents: twin.Sweep}}
	for _, file := range twin.Files {
		files = append(files, sweeps.File{Path: data + "/" + file.Name, Contents: file.Contents, Private: !f.disguise})
	}
	if err := a.create(folder, files); err != nil {
		return err
	}
	a.printf("%s\nNext: %s\n", twin.Summary, nextStep(path, ""))
	return nil
}
