//go:build unix

package collect_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// site is what the fake commands tell. They read it from the file that FAKE_SITE names.
type site struct {
	// Shows has the output of scontrol and sacctmgr by what they are to show, as in "scontrol nodes".
	Shows map[string]string
	// Columns are those that sacct knows.
	Columns []string
	Jobs    []job
	// LongestQuery is slurmdbd's MaxQueryTimeRange, unless it is 0.
	LongestQuery time.Duration
	// Hangs says that sacct never answers.
	Hangs bool
}

// job has a cell for each of sacct's columns.
type job map[string]string

const slurmTime = "2006-01-02T15:04:05"

var fakeCommands = []string{"scontrol", "sacctmgr", "sacct"}

// runFake is one of the commands as a process of its own.
func runFake(name string, args []string) error {
	var s site
	if err := disk.ReadJSON(os.Getenv("FAKE_SITE"), &s); err != nil {
		return err
	}
	if os.Getenv("TZ") != "UTC" || os.Getenv("SLURM_TIME_FORMAT") != "standard" ||
		os.Getenv("SLURM_CLUSTERS")+os.Getenv("SACCT_FORMAT")+os.Getenv("SCONTROL_FEDERATION") != "" {
		return errors.New("the user's environment got through")
	}
	return s.answer(os.Stdout, name, args)
}

func (s *site) answer(out io.Writer, name string, args []string) error {
	calls, err := os.OpenFile(os.Getenv("FAKE_SITE")+".calls", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer calls.Close()
	fmt.Fprintln(calls, name, strings.Join(args, " "))
	if name == "sacct" {
		return s.sacct(out, args)
	}
	show := slices.Index(args, "show")
	if show < 0 {
		return errors.New("this could change the cluster")
	}
	output, known := s.Shows[name+" "+args[show+1]]
	if !known {
		return errors.New("Access/permission denied to /home/lovelace")
	}
	fmt.Fprint(out, output)
	return nil
}

// sacct selects jobs as the database does: those that were eligible or running at any time in the range.
func (s *site) sacct(out io.Writer, args []string) error {
	options := map[string]string{}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		options[name] = value
	}
	if slices.Contains(args, "--helpformat") {
		fmt.Fprintln(out, strings.Join(s.Columns, "   "))
		return nil
	}
	if s.Hangs {
		time.Sleep(time.Minute)
	}
	from, badFrom := time.Parse(slurmTime, options["--starttime"])
	until, badUntil := time.Parse(slurmTime, options["--endtime"])
	if err := errors.Join(badFrom, badUntil); err != nil {
		return err
	} else if s.LongestQuery > 0 && until.Sub(from) > s.LongestQuery {
		return errors.New("slurmdbd: Too wide of a date range in query")
	}
	var output strings.Builder
	for _, j := range s.Jobs {
		if j["Eligible"] >= options["--endtime"] || j["End"] < options["--starttime"] { // Unknown is after any time
			continue
		}
		for column := range strings.SplitSeq(options["--format"], ",") {
			if !slices.Contains(s.Columns, column) {
				return fmt.Errorf("Invalid field requested: %q", column)
			}
			output.WriteString(j[column] + options["--delimiter"])
		}
		output.WriteString("\n")
	}
	fmt.Fprint(out, output.String())
	return nil
}

// fakeMain acts as one of Slurm's commands, if the test binary was started under its name.
func fakeMain() {
	if name := filepath.Base(os.Args[0]); slices.Contains(fakeCommands, name) {
		if err := runFake(name, os.Args[1:]); err != nil {
			fmt.Fprintf(os.Stderr, "%s: error: %v\n", name, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}
