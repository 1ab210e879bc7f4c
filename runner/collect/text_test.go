package collect

import (
	"strings"
	"testing"
	"time"
)

func TestSubmitLineKeepsOnlyTheShape(t *testing.T) {
	c := &collector{
		nodes:      []record{{"gres": "gpu:a100:4"}},
		partitions: []record{{"partitionname": "main"}, {"partitionname": "gpu"}}, names: newNames(false, nil, table{}),
	}
	filter := c.newShapeFilter(table{[]string{"Name"}, [][]string{{"course"}}})
	for line, want := range map[string]string{
		"sbatch job.sh -n 4 --password=x":             "sbatch",
		"/opt/bin/sbatch -N2 -n 8 -J x --mem 4G a.sh": "sbatch --nodes=2 --ntasks=8 --mem=4G",
		"sbatch -c 2 --wrap head -n 5 /x":             "sbatch --cpus-per-task=2 --wrap=...",
		"sbatch -Hp main,gpu --exclu --exclusive a":   "sbatch --hold --partition=main,gpu --exclusive",
		"srun --pty mysql -p main -n 1234":            "srun",
		"sbatch --comment=try -p hunter2 -n x9 a.sh":  "sbatch",
		"sbatch --gres=gpu:a100:2 --gpus=secret:1 a":  "sbatch --gres=gpu:a100:2",
		"sbatch -a 1-8%2 -d afterok:3:4 a.sh":         "sbatch --array=1-8%2",
		"srun -n1 a -n 7 : -n2 b":                     "srun --ntasks=1 : --ntasks=2",
		"sbatch -n1 a.sh : -n2":                       "sbatch --ntasks=1",
		"salloc --reservation=course -n1 : -G 2 -n":   "salloc --reservation=course --ntasks=1 : --gpus=2",
		"sbatch -w c1 --nice -L key@host:2 a.sh":      "sbatch --nodelist=... --nice=... --licenses=...",
		"/home/me/my-portal -n 4":                     "",
		"":                                            "",
	} {
		if got := filter.apply(line); got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}

func TestACommonWordIsDisguisedIfItIsAlsoAnAccount(t *testing.T) {
	n := newNames(true, nil, table{[]string{"Account", "User"}, [][]string{{"general", "short"}}})
	if got := n.in("Partition", "gpu,general,short"); got != "gpu,partition1,partition2" {
		t.Error(got)
	}
	if got := n.in("Constraints", "[lab*2&v100]|LAB"); got != "[feature1*2&v100]|feature1" {
		t.Error(got)
	}
}

func TestPeriodIsInLocalTimeAndEndsByNow(t *testing.T) {
	now := time.Date(2026, 3, 20, 12, 0, 0, 0, time.FixedZone("", 3600))
	for flags, want := range map[[3]string]string{
		{"", "", ""}:                           "2026-03-06T11:00:01 2026-03-20T11:00:01",
		{"", "2026-03-15", ""}:                 "2026-02-28T23:00:00 2026-03-14T23:00:00",
		{"2026-03-01T08:00", "2030-01-01", ""}: "2026-03-01T07:00:00 2026-03-20T11:00:01",
		{"2026-03-21", "", ""}:                 "--since: 2026-03-21 is not before the period's end",
		{"3/4", "", ""}:                        `--since: "3/4" is not a date`,
		{"", "0026-03-01", ""}:                 `--until: "0026-03-01" is not a date`,
		{"", "", "-1d"}:                        `--lead-in: "-1d" is not a time`,
	} {
		p, err := ParsePeriod(flags[0], flags[1], flags[2], now)
		got := stamp(p.Since) + " " + stamp(p.Until)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", flags, got, want)
		}
	}
}
