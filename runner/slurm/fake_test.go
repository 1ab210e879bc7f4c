//go:build unix

package slurm_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// site imitates what one small cluster without accounting cannot show. Its commands keep it in a file.
type site struct {
	// ArraySizes has each cluster's MaxArraySize. Of several clusters, sbatch chooses the last.
	ArraySizes map[string]int
	// MaxSubmitJobs limits the tasks in the queue, unless it is 0.
	MaxSubmitJobs int
	// Wrapper is a format for sbatch's output, and WrapperOptions come before sbatch's own.
	Wrapper        string
	WrapperOptions []string
	// Refusals gives sbatch's complaint by the number of its call, from 1. LostReply is one made after queueing.
	Refusals  map[int]string
	LostReply string
	// Broken lists the commands that fail.
	Broken []string
	// IgnoresHold stands for a user who releases every job.
	IgnoresHold bool

	Calls           int
	Queue, Accepted []fakeArray
}

type fakeArray struct {
	Number, Listings int
	Cluster          string
	Tasks            []int
	Options          map[string]string
	Command, Env     []string
}

// fakeCall is a command line whose options are all of the form --name or --name=value.
type fakeCall struct {
	options  map[string]string
	operands []string
}

func parseCall(args []string) fakeCall {
	options := map[string]string{}
	for ; len(args) > 0 && strings.HasPrefix(args[0], "--"); args = args[1:] {
		name, value, hasValue := strings.Cut(args[0][2:], "=")
		options[name] = value
		if !hasValue {
			options[name] = "yes"
		}
	}
	return fakeCall{options, args}
}

var fakeCommands = map[string]func(*site, fakeCall) error{
	"sbatch": (*site).sbatch, "squeue": (*site).squeue, "scancel": (*site).scancel, "scontrol": (*site).scontrol,
}

// changeSite reads a site's file, and writes it back.
func changeSite(path string, change func(*site) error) error {
	unlock, err := disk.Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	var s site
	if text, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(text, &s); err != nil {
			return err
		}
	}
	failure := change(&s)
	text, err := json.Marshal(s)
	return cmp.Or(failure, err, os.WriteFile(path, text, 0o666))
}

func runFake(command func(*site, fakeCall) error) (status int) {
	name := filepath.Base(os.Args[0])
	err := changeSite(os.Getenv("FAKE_SITE"), func(s *site) error {
		if slices.Contains(s.Broken, name) {
			return errors.New("Unable to contact slurm controller (connect failure)")
		}
		if name == "sbatch" {
			return command(s, parseCall(slices.Concat(s.WrapperOptions, os.Args[1:])))
		}
		return command(s, parseCall(os.Args[1:]))
	})
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: error: %v\n", name, err)
		return 1
	}
	return 0
}

func (s *site) clusters(c fakeCall) (names []string, err error) {
	list := cmp.Or(c.options["clusters"], os.Getenv("SLURM_CLUSTERS"), os.Getenv("FAKE_LOGIN_NODE"), "home")
	if list == "all" {
		list = "home,near,far"
	}
	for name := range strings.SplitSeq(list, ",") {
		if _, known := s.ArraySizes[name]; !known {
			return nil, fmt.Errorf("No cluster '%s' known by database", name)
		}
		names = append(names, name)
	}
	return names, nil
}

func (s *site) scontrol(c fakeCall) error {
	names, err := s.clusters(c)
	if len(names) != 1 {
		return cmp.Or(err, errors.New("Only one cluster can be used at a time with scontrol"))
	}
	fmt.Printf("ClusterName = %s\nMaxArraySize = %d\n", names[0], s.ArraySizes[names[0]])
	return nil
}

const policyRefusal = "Batch job submission failed: " +
	"Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"

func (s *site) sbatch(c fakeCall) error {
	names, err := s.clusters(c)
	s.Calls++
	if err != nil {
		return err
	}
	if complaint, refused := s.Refusals[s.Calls]; refused {
		return errors.New(complaint)
	}
	a := fakeArray{
		Number: 100 + s.Calls, Cluster: names[len(names)-1], Tasks: parseIndexes(c.options["array"]),
		Options: c.options, Command: c.operands, Env: os.Environ(),
	}
	tasks := len(a.Tasks)
	for _, queued := range s.Queue {
		tasks += len(queued.Tasks)
	}
	switch {
	case slices.Max(a.Tasks) >= s.ArraySizes[a.Cluster]:
		return errors.New("Batch job submission failed: Invalid job array specification")
	case s.MaxSubmitJobs > 0 && tasks > s.MaxSubmitJobs:
		return errors.New("AssocMaxSubmitJobLimit\nsbatch: error: " + policyRefusal)
	}
	s.Queue = append(s.Queue, a)
	s.Accepted = append(s.Accepted, a)
	if s.LostReply != "" {
		return errors.New(s.LostReply)
	}
	id := strconv.Itoa(a.Number)
	if c.options["clusters"] != "" {
		id += ";" + a.Cluster
	}
	if c.options["quiet"] != "" {
		id = ""
	}
	fmt.Printf(cmp.Or(s.Wrapper, "%s\n"), id)
	return nil
}

func parseIndexes(indexes string) (tasks []int) {
	indexes, _, _ = strings.Cut(indexes, "%")
	for span := range strings.SplitSeq(indexes, ",") {
		var first, last int
		_, _ = fmt.Sscanf(span, "%d-%d", &first, &last) // a single index has no last
		for task := first; task <= max(first, last); task++ {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// squeue also makes time pass: an array that is not held runs once it has been listed.
func (s *site) squeue(c fakeCall) error {
	names, err := s.clusters(c)
	for _, name := range names {
		if c.options["noheader"] == "" {
			fmt.Println("CLUSTER:", name)
		}
	}
	var left []fakeArray
	for _, a := range s.Queue {
		if slices.Contains(names, a.Cluster) {
			a.Listings++
			if a.Listings > 1 && (a.Options["hold"] == "" || s.IgnoresHold) {
				a.run()
				continue
			}
			reason := cmp.Or(a.Options["comment"], "None")
			fields := []string{"%F", strconv.Itoa(a.Number), "%T", "PENDING", "%r", reason, "%Z", a.Options["chdir"]}
			fmt.Println(strings.NewReplacer(fields...).Replace(c.options["format"]))
		}
		left = append(left, a)
	}
	s.Queue = left
	return err
}

func (a fakeArray) run() {
	for _, index := range a.Tasks {
		symbols := strings.NewReplacer("%%", "%", "%A", strconv.Itoa(a.Number), "%a", strconv.Itoa(index))
		log, err := os.Create(symbols.Replace(cmp.Or(a.Options["error"], a.Options["output"])))
		if err != nil {
			continue // as in Slurm, the task is lost
		}
		task := exec.CommandContext(context.Background(), "/bin/sh", a.Command...)
		task.Dir, task.Stderr = a.Options["chdir"], log
		task.Env = slices.Concat(a.Env, []string{"SLURM_ARRAY_TASK_ID=" + strconv.Itoa(index)})
		_ = task.Run() // its results and its log say how it went
		log.Close()
	}
}

func (s *site) scancel(c fakeCall) error {
	names, err := s.clusters(c)
	s.Queue = slices.DeleteFunc(s.Queue, func(a fakeArray) bool {
		return slices.Contains(names, a.Cluster) && slices.Contains(c.operands, strconv.Itoa(a.Number))
	})
	return err
}
