package form

import (
	"bufio"
	"context"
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

const (
	// workerVariable makes "serve" a worker. It holds the name of the run's temporary folder.
	workerVariable = "GRIDSWEEP_FORM_WORKER"
	folderPrefix   = "gridsweep-form-"
	// resultsName is the result folder, within that one.
	resultsName = "setup"

	drawingStage = "Drawing the results"
)

// A message is a line from a worker: either a stage or, with Ended, its last word.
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
	folder, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(folder)
	for name, contents := range setup {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o600); err != nil {
			return nil, nil, err
		}
	}
	last, err := s.supervise(ctx, folder, tell)
	if err != nil {
		return nil, nil, err
	}
	if last.Fault != nil {
		return nil, nil, last.Fault
	}
	if files, err = resultFiles(os.DirFS(filepath.Join(folder, resultsName))); err != nil {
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

// supervise starts a worker, waits for its last word, and ends it.
func (s *Server) supervise(ctx context.Context, folder string, tell func(stage string)) (message, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	worker, output, err := startWorker(ctx, folder)
	if err != nil {
		return message{}, fmt.Errorf("the run could not be started: %w", err)
	}
	limit := time.AfterFunc(s.timeLimit, func() {
		stop(fmt.Errorf("the run was stopped after %g s, the form's limit. "+
			"Use fewer jobs or a quicker scheduler, or download the set-up for gridsweep run", s.timeLimit.Seconds()))
	})
	defer limit.Stop()
	// A program that a scheduler has started may hold the pipe open.
	defer context.AfterFunc(ctx, func() { output.Close() })()

	var last message
	for lines := bufio.NewReader(output); !last.Ended; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		if last = (message{}); json.Unmarshal(line, &last) != nil || last.Stage == "" {
			continue // the last word, or what the program printed as it started
		}
		if tell(last.Stage); last.Stage == drawingStage {
			limit.Reset(s.timeLimit) // a run that just made the limit is not lost for its charts
		}
	}
	stopped := context.Cause(ctx)
	stop(nil)
	ending := worker.Wait()
	switch {
	case last.Ended:
		return last, nil
	case stopped != nil:
		return last, stopped
	}
	return last, fmt.Errorf("the run crashed (%w); the terminal of gridsweep serve may say why", ending)
}

// startWorker starts this very program with the same arguments, so that it reaches Work as this process did.
// Nothing from a request is in its arguments or environment.
func startWorker(ctx context.Context, folder string) (*exec.Cmd, io.ReadCloser, error) {
	program, err := execute.OpenProgram()
	if err != nil {
		return nil, nil, err
	}
	defer program.Close()
	worker := exec.CommandContext(ctx, program.Name())
	worker.Args = os.Args
	worker.Env = append(os.Environ(), workerVariable+"="+filepath.Base(folder))
	worker.Stderr = os.Stderr
	// Nothing is written to its input, whose end tells it that the server has died.
	if _, err := worker.StdinPipe(); err != nil {
		return nil, nil, err
	}
	output, err := worker.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	return worker, output, worker.Start()
}
