package workload

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// remarks is a set of what the reader assumed of a job on nodes, or did to it.
type remarks uint32

const (
	assumedNodes remarks = 1 << iota
	assumedAnyNodes
	assumedEvenShares
	assumedExclusive
	assumedCores
	assumedGPUs
	assumedMemory
	noMemory
	assumedLimit
	unreadFeatures
	unmodelledOption
	wasRunning
	wasPreempted
	wasInstant
	lostNode
	wasRequeued
	hasParts

	wasInterrupted = wasPreempted | lostNode
)

// remarkTexts are in the order of the bits. The terminal names only those that have a subject.
var remarkTexts = [...]struct{ reason, subject string }{
	{"assumed to ask for as many nodes as it got", "the number of nodes"},
	{"no number of nodes, so any will do", "the number of nodes"},
	{"assumed to share its cores evenly among its nodes", "the cores on each node"},
	{"assumed exclusive, since it got more cores than it asked for", "whole nodes"},
	{"assumed to ask for the cores that it got, which were more", "the cores"},
	{"assumed to need an equal share of its GPUs on each node that it got", "the GPUs on each node"},
	{"assumed to ask for the memory that it got", "the memory"},
	{"no memory, so the partition's default is assumed", "the memory"},
	{"no Timelimit column, so assumed to request its run time, in whole minutes", "the requested time"},
	{"constraints that cannot be read, so any node will do", "the constraints"},
	{"an option that is not modelled, such as --nodelist, --licenses or --nice", "no effect of some option"},
	{"still running, so assumed to run to its limit, if it has one", "the run time"},
	{"cancelled by preemption, so assumed to need as long as like jobs that ran longer", "the run time"},
	{"ran for less than a second, replayed as one", ""},
	{"lost a node, replayed for as long as it ran", ""},
	{"requeued, replayed as its last run", ""},
	{"heterogeneous, replayed as one job", ""},
}

// noteRemarks counts the remarks on the jobs that are kept.
func (r *sacctReader) noteRemarks(jobs []int32) {
	var counts [len(remarkTexts)]int
	for _, job := range jobs {
		for set := r.nodes.rows[job].remarks; set != 0; set &= set - 1 {
			counts[bits.TrailingZeros32(uint32(set))]++
		}
	}
	var assumed []string
	subjectJobs := 0
	for i, text := range remarkTexts {
		r.log.note(text.reason, counts[i])
		if subjectJobs += counts[i]; i+1 < len(counts) && remarkTexts[i+1].subject == text.subject {
			continue
		}
		if subjectJobs > 0 && text.subject != "" {
			assumed = append(assumed, fmt.Sprintf("%s for %s", text.subject, english.Plural(subjectJobs, "job", "")))
		}
		subjectJobs = 0
	}
	if assumed != nil {
		r.Remark("the reader had to assume " + strings.Join(assumed, ", "))
	}
}
