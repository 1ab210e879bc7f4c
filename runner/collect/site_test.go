//go:build unix

package collect_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/collect"
	"github.com/gridsweep/gridsweep/schedulers"
)

func TestMain(m *testing.M) {
	fakeMain()
	if os.Getenv("GRIDSWEEP_TEST_PROGRAM") != "" {
		cli.Main(schedulers.All()...)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The made-up site has a job every 40 minutes, from the start of March 2 to that of March 7.
const madeUpJobs = 180

var (
	firstSubmit = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	// period leaves the first day as a lead-in.
	period = []string{"--since", "2026-03-03T00:00:00Z", "--until", "2026-03-08T00:00:00Z", "--lead-in", "2d"}
)

func madeUpSite(t *testing.T) *site {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "site.txtar"))
	must(t, err)
	s := &site{Shows: map[string]string{}}
	for _, file := range archive.Files {
		s.Shows[file.Name] = string(file.Data)
	}
	kinds := []struct{ user, account, partition, qos, node, constraints, options string }{
		{"lovelace", "optics", "main", "opticsfirst", "c08", "", "-A optics -J lovelace -q opticsfirst"},
		{"hopper", "optics", "gpu", "normal", "g1", "a100", "-p gpu --gres=gpu:a100:2 --mail-user=hopper@example.org"},
		{"hopper", "optics", "main", "normal", "c09", "", "-x mendel1 -o /home/hopper/out"},
		{"mendel", "genetics", "mendellab", "normal", "mendel1", "", "-p mendellab --export=TOKEN=hush"},
		{"franklin", "genetics", "main", "normal", "mendel1", "fast|mendelbought", "-C fast|mendelbought"},
		{"turing", "optics", "main", "normal", "turing7", "", "--comment=has left"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range madeUpJobs {
		kind := kinds[i%len(kinds)]
		submit := firstSubmit.Add(time.Duration(i) * 40 * time.Minute)
		start := submit.Add(time.Duration(random.IntN(90)) * time.Minute)
		hours, cores := 1+random.IntN(9), 4+random.IntN(9)
		tres := fmt.Sprintf("billing=%d,cpu=%[1]d,mem=8192M,node=1", cores)
		if kind.partition == "gpu" {
			tres += ",gres/gpu=2,gres/gpu:a100=2"
		}
		s.Jobs = append(s.Jobs, job{
			"JobID": strconv.Itoa(100 + i), "JobIDRaw": strconv.Itoa(100 + i), "User": kind.user,
			"Account":   kind.account,
			"Partition": kind.partition, "QOS": kind.qos, "Reservation": "", "Submit": submit.Format(slurmTime),
			"Eligible": submit.Format(slurmTime), "Start": start.Format(slurmTime),
			"End":     start.Add(time.Duration(hours) * time.Hour).Format(slurmTime),
			"Elapsed": fmt.Sprintf("%02d:00:00", hours), "Suspended": "00:00:00", "Timelimit": "12:00:00",
			"NCPUS": strconv.Itoa(cores), "NNodes": "1", "ReqCPUS": strconv.Itoa(cores), "ReqMem": "8192M",
			"ReqTRES": tres, "AllocTRES": tres, "NodeList": kind.node, "Constraints": kind.constraints,
			"State": []string{"COMPLETED", "CANCELLED by 61001"}[i%7/6],
			"SubmitLine": fmt.Sprintf("/opt/hush/sbatch -N1 -c %d --mem=8G %s --wrap login hush |\n7|8 -n 9", cores,
				kind.options),
		})
	}
	for column := range s.Jobs[0] {
		s.Columns = append(s.Columns, column)
	}
	return s
}

func (s *site) replace(show, old, with string) {
	s.Shows[show] = strings.ReplaceAll(s.Shows[show], old, with)
}

// logIn is installCommands, but answers them in this process. Starting twenty costs ten times what collecting does.
func (s *site) logIn(t *testing.T) (calls func() []string) {
	collect.AnswerWith(t, func(_ context.Context, name string, args ...string) (string, error) {
		var output strings.Builder
		err := s.answer(&output, name, args)
		return output.String(), err
	})
	return s.installCommands(t)
}

// installCommands puts the site's commands on PATH, and moves to an empty folder. It lists the calls made so far.
func (s *site) installCommands(t *testing.T) (calls func() []string) {
	bin := t.TempDir()
	program, err := os.Executable()
	must(t, err)
	for _, name := range fakeCommands {
		must(t, os.Symlink(program, filepath.Join(bin, name)))
	}
	must(t, disk.WriteJSON(filepath.Join(bin, "site"), s))
	for name, value := range map[string]string{
		"PATH": bin, "FAKE_SITE": filepath.Join(bin, "site"), "TZ": "Asia/Tokyo", "SLURM_TIME_FORMAT": "relative",
		"SACCT_FORMAT": "JobName", "SLURM_CLUSTERS": "far", "SCONTROL_FEDERATION": "1",
		"GORACE": "atexit_sleep_ms=0",
	} {
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	return func() []string {
		text, _ := os.ReadFile(filepath.Join(bin, "site.calls")) // there is none before the first call
		return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	}
}

// gridsweep fails the test unless the program ends with this status. It returns all that was printed.
func gridsweep(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := cli.Run(t.Context(), args, &stdout, &stderr, schedulers.All()...); got != status {
		t.Fatalf("%v ended with %d, want %d:\n%s%s", args, got, status, &stdout, &stderr)
	}
	return stdout.String() + stderr.String()
}

func newTwin(t *testing.T, status int, name string, more ...string) string {
	t.Helper()
	return gridsweep(t, status, append(append([]string{"new", name, "--slurm"}, period...), more...)...)
}

// read returns a file's text, uncompressed.
func read(t *testing.T, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	must(t, err)
	if filepath.Ext(path) == ".gz" {
		reader, err := gzip.NewReader(bytes.NewReader(contents))
		must(t, err)
		contents, err = io.ReadAll(reader)
		must(t, err)
	}
	return string(contents)
}

func expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%.3000s", phrase, text)
		}
	}
}

// expectNowhere fails the test if any file that was collected into the working folder matches a pattern.
func expectNowhere(t *testing.T, pattern string) {
	t.Helper()
	files := 0
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".json" {
			files++
			if line := regexp.MustCompile("(?i).*(" + pattern + ").*").FindString(read(t, path)); line != "" {
				t.Errorf("%s has %s", path, line)
			}
		}
		return err
	}))
	if files < 3 {
		t.Errorf("only %d files were written", files)
	}
}

func expectEmptyFolder(t *testing.T) {
	t.Helper()
	if entries, err := os.ReadDir("."); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

// replay runs a sweep once, and returns its jobs table.
func replay(t *testing.T, name string) []job {
	t.Helper()
	out := t.TempDir()
	gridsweep(t, 0, "run", name, "--set", "replications=1", "--no-report", "--out", out, "--name", "r")
	return export(t, filepath.Join(out, "r"), "--table", "jobs")
}

// export returns a table of results, with each row's cells by column.
func export(t *testing.T, args ...string) (jobs []job) {
	t.Helper()
	table := filepath.Join(t.TempDir(), "table.csv")
	gridsweep(t, 0, append([]string{"export", "--output", table}, args...)...)
	rows, err := csv.NewReader(strings.NewReader(read(t, table))).ReadAll()
	must(t, err)
	for _, row := range rows[1:] {
		j := job{}
		for i, cell := range row {
			j[rows[0][i]] = cell
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func (j job) number(t *testing.T, column string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(j[column], 64)
	must(t, err)
	return number
}

func (j job) wait(t *testing.T) float64 {
	return j.number(t, "starting_time") - j.number(t, "submission_time")
}

// expectSameSchedule compares two replays of the same jobs.
func expectSameSchedule(t *testing.T, plain, disguised []job) {
	t.Helper()
	if len(plain) != len(disguised) {
		t.Fatalf("%d jobs became %d in disguise", len(plain), len(disguised))
	}
	for i := range plain {
		for _, column := range []string{"job_id", "starting_time", "finish_time", "allocated_resources"} {
			if value, has := plain[i][column]; !has || value != disguised[i][column] {
				t.Fatalf("%s differs in disguise:\n%v\n%v", column, plain[i], disguised[i])
			}
		}
	}
}
