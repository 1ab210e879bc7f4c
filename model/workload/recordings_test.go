package workload_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// held is what Slurm's controller says that a job had of one node.
type held struct{ cores, megabytes int64 }

func readRows(t *testing.T, path string) (rows [][]string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "|"))
	}
	return rows
}

// readAllocations returns each job's nodes, by its JobIDRaw.
func readAllocations(t *testing.T, folder string) map[string][]held {
	byJob := map[string][]held{}
	for _, row := range readRows(t, filepath.Join(folder, "allocations.txt"))[1:] {
		hosts, noHosts := slurmtext.Hosts(row[1], 100)
		cores, noCores := slurmtext.Hosts("["+row[2]+"]", 100)
		megabytes, noMemory := strconv.ParseInt(row[3], 10, 64)
		if noHosts != nil || noCores != nil || noMemory != nil {
			t.Fatalf("%s: %v", folder, row)
		}
		byJob[row[0]] = append(byJob[row[0]], slices.Repeat([]held{{int64(len(cores)), megabytes}}, len(hosts))...)
	}
	return byJob
}

// allows reports whether a request could have been given these nodes. Unless it isExact, a job may have
// divided its cores and memory in another way.
func allows(r *nodes.Request, allocation []held, isExact, showsMemory bool) bool {
	var cores, memory, asked int64
	for _, h := range allocation {
		wanted := r.Memory + r.MemoryPerCore*h.cores
		cores, memory, asked = cores+h.cores, memory+h.megabytes*mebibyte, asked+wanted
		isEven := r.Nodes == 0 || r.Uneven || r.Exclusive || h.cores == int64(r.Cores/r.Nodes)
		hasMemory := r.Memory == nodes.AllMemory || wanted == h.megabytes*mebibyte
		if isExact && (!isEven || !hasMemory || h.cores%int64(max(r.CoresPerTask, 1)) != 0) {
			return false
		}
	}
	isSameMemory := r.Memory == nodes.AllMemory || asked <= memory && (!showsMemory || memory-asked < cores*mebibyte)
	hasWholeNodes := cores == 16*int64(len(allocation))
	return (r.Nodes == 0 || int(r.Nodes) == len(allocation)) && isSameMemory &&
		(r.Exclusive && hasWholeNodes || !r.Exclusive && cores == int64(r.Cores))
}

// without returns a log that lacks some columns, and all from Constraints on if it lacks SubmitLine.
func without(rows [][]string, columns ...string) (log string) {
	end := len(rows[0])
	for _, name := range []string{"SubmitLine", "Constraints"} {
		if i := slices.Index(rows[0], name); i >= 0 {
			end = i
		}
	}
	for _, row := range rows {
		var kept []string
		for i, cell := range row {
			if i >= end && columns == nil || i < end && !slices.Contains(columns, rows[0][i]) {
				kept = append(kept, cell)
			}
		}
		log += strings.Join(kept, "|") + "\n"
	}
	return log
}

func TestRequestsAgreeWithTheRecordedAllocations(t *testing.T) {
	found, _ := filepath.Glob("../slurm/testdata/recordings/*/allocations.txt")
	checked := 0
	for _, path := range found {
		folder := filepath.Dir(path)
		rows, allocations := readRows(t, filepath.Join(folder, "sacct.txt")), readAllocations(t, folder)
		rawIDs := map[string]string{}
		for _, row := range rows {
			rawIDs[row[0]] = row[max(slices.Index(rows[0], "JobIDRaw"), 0)]
		}
		for _, cut := range [][]string{
			nil, {"SubmitLine"}, {"ReqTRES", "ReqCPUS", "ReqMem"}, {"ReqTRES", "AllocTRES", "NNodes", "ReqCPUS"},
		} {
			w := saved("sacct.txt", without(rows, cut...)).onNodes().jobs(t)
			checkSound(t, w)
			for job, r := range requests(w) {
				for part, number := &r, 0; part != nil; part, number = part.With, number+1 {
					id := w.ID(job)
					if r.With != nil {
						id += "+" + strconv.Itoa(number)
					}
					allocation, isKnown := allocations[rawIDs[id]]
					if !isKnown {
						continue
					}
					// ReqMem alone hides --mem=0, and memory that grew with the nodes.
					showsMemory := !slices.Contains(cut, "AllocTRES")
					if checked++; !allows(part, allocation, cut == nil, showsMemory) {
						t.Errorf("%s without %v: job %s asks for %+v and got %v", folder, cut, id, *part, allocation)
					}
				}
			}
		}
	}
	same(t, "most jobs of ten recordings or more", checked > 4*10*110, true)
}
