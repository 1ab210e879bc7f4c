package slurmtext_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/internal/testenv"
)

func TestHosts(t *testing.T) {
	for list, want := range map[string]string{
		"":                     "",
		"a,,b c":               "a b c",
		"n[08-10,3],m1":        "n08 n09 n10 n3 m1",
		"n[9-011]":             "n9 n10 n11",
		"r[1-2]n[01-02]":       "r1n01 r1n02 r2n01 r2n02",
		"n[1-2]-ib":            "n1-ib n2-ib",
		"n[3-1]":               `"n[3-1]" has "3-1" where a number or a rising range belongs`,
		"n[]":                  `"n[]" has "" where a number or a rising range belongs`,
		"n[1-2":                `"n[1-2" has brackets that do not match`,
		"n1]":                  `"n1]" has brackets that do not match`,
		"a,n[1-100]":           `"n[1-100]" makes more names than the limit of 100`,
		"[1-99][1-2000000000]": `"[1-99][1-2000000000]" makes more names than the limit of 100`,
	} {
		names, err := slurmtext.Hosts(list, 100)
		got := strings.Join(names, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}

func TestHostsAreThoseOfScontrol(t *testing.T) {
	scontrol, conf := testenv.Tool(t, "scontrol"), filepath.Join(t.TempDir(), "slurm.conf")
	if err := os.WriteFile(conf, []byte("ClusterName=test\nSlurmctldHost=localhost\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for range 200 {
		pattern := ""
		for range 1 + random.IntN(3) {
			var ranges []string
			for range 1 + random.IntN(2) {
				first, width := random.IntN(110), random.IntN(5)
				ranges = append(ranges, fmt.Sprintf("%0*d-%0*d", width, first, width, first+random.IntN(3)))
			}
			pattern += []string{"n", "gpu-", "r0"}[random.IntN(3)] + "[" + strings.Join(ranges, ",") + "]"
		}
		patterns = append(patterns, pattern)
	}
	list := strings.Join(patterns, ",")
	command := exec.CommandContext(t.Context(), scontrol, "show", "hostnames", list) // which asks no controller
	command.Env = append(os.Environ(), "SLURM_CONF="+conf)
	printed, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	got, err := slurmtext.Hosts(list, 1e6)
	want := strings.Fields(string(printed))
	slices.Sort(got) // with three brackets, the order depends on Slurm's version
	slices.Sort(want)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d names and %v, but scontrol gives %d, or others", len(got), err, len(want))
	}
}

func TestCompareHosts(t *testing.T) {
	ordered := strings.Fields("a c009 c010 c02 c1 c1-new2 c1-new10 c2 c9 c10 c10a g1 r1n2 r1n10 r2n1")
	for i, a := range ordered {
		for j, b := range ordered {
			if got := slurmtext.CompareHosts(a, b); got < 0 != (i < j) || got == 0 != (i == j) {
				t.Errorf("%s against %s gives %d", a, b, got)
			}
		}
	}
}

func TestDuration(t *testing.T) {
	const refused = -1
	for text, want := range map[string]float64{
		"90": 5400, "1:30": 90, "1:30:05": 5405, "72:00:00": 259200, "2-0": 172800, "0-4": 14400, "1-2:03": 93780,
		"1-02:03:04": 93784, "infinite": math.Inf(1), "-1": math.Inf(1),
		"": refused, "1-": refused, "1:2:3:4": refused, "-5": refused, "1.5": refused, "1h": refused, "1-2-3": refused,
	} {
		if got, ok := slurmtext.Duration(text); ok != (want != refused) || ok && got != want {
			t.Errorf("%q gives %v and %v, want %v", text, got, ok, want)
		}
	}
	if got, _ := slurmtext.Limit("1:01"); got != 120 {
		t.Errorf("a limit of 61 s is %v", got)
	}
}

func TestMemory(t *testing.T) {
	const refused = -1
	for text, want := range map[string]int64{
		"100": 100 << 20, "64G": 64 << 30, "1.50T": 3 << 39, "2 GiB": 2 << 30, "8k": 8192, "0": 0,
		"": refused, "G": refused, "-1": refused, "4X": refused, "4Gx": refused, "99999P": refused,
	} {
		if got, ok := slurmtext.Memory(text); ok != (want != refused) || ok && got != want {
			t.Errorf("%q gives %v and %v, want %v", text, got, ok, want)
		}
	}
}

func TestTimeIn(t *testing.T) {
	paris, _ := time.LoadLocation("Europe/Paris")
	const noonUTC = 1719835200 // of 1 July 2024
	for _, text := range []string{"2024-07-01T14:00:00", "2024-07-01 14:00:00", "2024-07-01T12:00:00Z", "1719835200"} {
		if got, ok := slurmtext.TimeIn(text, paris); !ok || got != noonUTC {
			t.Errorf("%s gives %d", text, got)
		}
	}
	for _, text := range []string{"", "Unknown", "12", "01/07/2024 14:00:00"} {
		if _, ok := slurmtext.TimeIn(text, paris); ok {
			t.Errorf("%q is taken for a time", text)
		}
	}
}

func FuzzHosts(f *testing.F) {
	f.Add("r[1-2]n[01-04,9],x y")
	f.Fuzz(func(t *testing.T, list string) {
		const most = 1000
		names, err := slurmtext.Hosts(list, most)
		again, _ := slurmtext.Hosts(strings.Join(names, ","), most)
		if err == nil && (len(names) > most || !slices.Equal(names, again)) {
			t.Errorf("%q gives %q, and those give %q", list, names, again)
		}
	})
}

func TestHostListExpandsToTheSameNames(t *testing.T) {
	for names, want := range map[string]string{
		"n8 n9 n10 n12":             "n[8-10,12]",
		"n08 n09 n10 n011 n2":       "n[08-10,011,2]",
		"a b1 b2 b r1n1 r2n1":       "a,b[1-2],b,r1n1,r2n1",
		"x12345678901 x12345678902": "x12[345678901-345678902]",
	} {
		list := slurmtext.HostList(strings.Fields(names))
		if back, err := slurmtext.Hosts(list, 100); list != want || !slices.Equal(back, strings.Fields(names)) {
			t.Errorf("%s became %s, and then %v (%v)", names, list, back, err)
		}
	}
}
