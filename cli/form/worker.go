package form

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Work returns at once, unless a Server has started this process for a run. It then makes
// that run, and never returns. A program must call it before it makes a Server of its own.
func Work(extensions []model.Extension, version string) {
	name := filepath.Base(os.Getenv(workerVariable))
	if !strings.HasPrefix(name, folderPrefix) {
		return
	}
	folder := filepath.Join(os.TempDir(), name)
	// A terminal's signals reach this process too, which must outlive the server to clear up.
	signal.Ignore(os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	messages := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // for what a user's scheduler prints
	end := func(notices []string, err error) {
		fault, isInput := errors.AsType[*param.InputError](err)
		if err != nil && !isInput {
			fault = &param.InputError{Cause: err.Error()}
		}
		_ = messages.Encode(message{Ended: true, Fault: fault, Notices: notices})
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan struct{})
	if err := saveSetup(os.Stdin, folder); err != nil {
		end(nil, err)
		close(ended)
	} else {
		tell := func(stage string) { _ = messages.Encode(message{Stage: stage}) }
		go func() {
			defer close(ended)
			end(work(ctx, folder, extensions, version, tell))
		}()
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	// A run that goes on could make the folder again once it has been removed.
	stop()
	select {
	case <-ended:
	case <-time.After(200 * time.Millisecond):
	}
	// One that does not heed its context may still be adding files.
	for tries := 0; tries < 10 && disk.Exists(folder); tries++ {
		_ = os.RemoveAll(folder)
	}
	os.Exit(1)
}

// saveSetup makes a folder with the files that the server sends.
func saveSetup(input io.Reader, folder string) error {
	var setup map[string][]byte
	if err := json.NewDecoder(input).Decode(&setup); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	for name, contents := range setup {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// work runs the set-up in a folder with the same runner and report as the command line.
func work(
	ctx context.Context, folder string, extensions []model.Extension, version string, tell func(stage string),
) ([]string, error) {
	tell("Checking the set-up")
	library, err := scenario.New(usable(extensions))
	if err != nil {
		return nil, err
	}
	loaded, err := sweep.LoadFS(os.DirFS(folder), sweepName, library, sweep.Options{})
	if err == nil {
		err = spec.Check(loaded)
	}
	if err != nil {
		return nil, err
	}
	results := filepath.Join(folder, resultsName)
	summary, err := execute.Run(ctx, library, loaded, execute.Options{
		Dir: results, Version: version, Command: []string{"gridsweep", "run", sweepName},
		Progress: func(p execute.Progress) {
			if p.Total == 1 {
				tell("Simulating")
			} else {
				tell(fmt.Sprintf("Simulating: %d of %d runs done", p.Done, p.Total))
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if summary.Failed == summary.Runs {
		return nil, fmt.Errorf("the run failed: %s", summary.Failures[0].Cause)
	}
	tell(drawingStage)
	_, err = report.BuildEmbedded(results)
	return summary.Folder.Manifest.Notices, err
}
