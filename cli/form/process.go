package form

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/execute"
)

// Each run has a process of its own, a second copy of this program. Only a process can be
// stopped whatever it is doing: a user's scheduler or policy need not heed a context.
//
// The server writes the set-up's files to the worker's input. The worker makes a temporary folder
// for them, and removes it when that input ends, as it does even if the server is killed.

const (
	// workerVariable makes "serve" a worker. It holds the name of the run's temporary folder.
	workerVariable = "GRIDSWEEP_FORM_WORKER"
	folderPrefix   = "gridsweep-form-"
	// resultsName is the result folder, within that one.
	resultsName = "setup"

	drawingStage = "Drawing the results"
)

// A message is a line from a worker: either a stage or, with Ended, the outcome.
type message struct {
	Stage   string
	Ended   bool
	Fault   *param.InputError
	Notices []string
}

// simulate runs a set-up's files, and returns those of the result with the notices on its inputs.
// When it returns, the worker has ended and its folder is gone.
func (s *Server) simulate(
	ctx context.Context, setup map[string][]byte, tell func(stage string),
) (files map[string][]byte, notices []string, err error) {
	folder := filepath.Join(os.TempDir(), folderPrefix+rand.Text())
	defer os.RemoveAll(folder) // a worker that crashes leaves it
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	worker, output, err := startWorker(ctx, folder, setup)
	if err != nil {
		return nil, nil, fmt.Errorf("the run could not be started: %w", err)
	}
	// A program that a scheduler has started may hold the pipe open.
	context.AfterFunc(ctx, func() { output.Close() })
	last := s.follow(output, stop, tell)
	if last.Ended && last.Fault == nil {
		files, err = resultFiles(os.DirFS(filepath.Join(folder, resultsName)))
	}
	stopped := context.Cause(ctx)
	stop(nil)
	switch ending := worker.Wait(); {
	case stopped != nil:
		return nil, nil, stopped
	case !last.Ended:
		return nil, nil, fmt.Errorf("the run crashed (%w); the terminal of gridsweep serve may say why", ending)
	case last.Fault != nil:
		return nil, nil, last.Fault
	case err != nil:
		return nil, nil, err
	}
	return files, last.Notices, nil
}

// resultFiles returns the public files of a result folder.
func resultFiles(folder fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".") {
			files[path], err = fs.ReadFile(folder, path)
		}
		return err
	})
}

// follow tells of a worker's stages, stops it at the time limit, and returns its last message.
func (s *Server) follow(output io.Reader, stop context.CancelCauseFunc, tell func(stage string)) (last message) {
	limit := time.AfterFunc(s.timeLimit, func() {
		stop(fmt.Errorf("the run was stopped after %g s, the form's limit. "+
			"Use fewer jobs or a quicker scheduler, or download the set-up for gridsweep run", s.timeLimit.Seconds()))
	})
	defer limit.Stop()
	for lines := bufio.NewReader(output); !last.Ended; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		if last = (message{}); json.Unmarshal(line, &last) != nil || last.Stage == "" {
			continue // the outcome, or what the program printed as it started
		}
		if tell(last.Stage); last.Stage == drawingStage {
			limit.Reset(s.timeLimit) // a run that just made the limit is not lost for its charts
		}
	}
	return last
}

// startWorker starts this very program with the same arguments, so that it reaches Work as this process did.
// Nothing from a request is in its arguments or environment.
func startWorker(ctx context.Context, folder string, setup map[string][]byte) (*exec.Cmd, io.ReadCloser, error) {
	program, err := execute.OpenProgram()
	if err != nil {
		return nil, nil, err
	}
	defer program.Close()
	worker := exec.CommandContext(ctx, program.Name())
	worker.Args = os.Args
	worker.Env = append(os.Environ(), workerVariable+"="+filepath.Base(folder))
	worker.Stderr = os.Stderr
	input, err := worker.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	worker.Cancel, worker.WaitDelay = input.Close, time.Second // after which it is killed
	output, err := worker.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	go func() { _ = json.NewEncoder(input).Encode(setup) }() // it fails only if the worker has ended
	return worker, output, worker.Start()
}
