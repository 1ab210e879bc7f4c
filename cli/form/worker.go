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
	// The server ends this process and clears up. If the server is killed first, that falls to this one.
	signal.Ignore(os.Interrupt, syscall.SIGHUP, syscall.SIGPIPE)
	messages := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // for what a user's scheduler prints
	go func() {
		notices, err := work(folder, extensions, version, func(stage string) {
			_ = messages.Encode(message{Stage: stage})
		})
		fault, isInput := errors.AsType[*param.InputError](err)
		if err != nil && !isInput {
			fault = &param.InputError{Cause: err.Error()}
		}
		_ = messages.Encode(message{Ended: true, Fault: fault, Notices: notices})
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = os.RemoveAll(folder)
	os.Exit(1)
}

// work runs the set-up in a folder with the same runner and report as the command line.
func work(folder string, extensions []model.Extension, version string, tell func(stage string)) ([]string, error) {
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
	summary, err := execute.Run(context.Background(), library, loaded, execute.Options{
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
