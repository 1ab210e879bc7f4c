//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/internal/disk"
)

func madeUpSites() []madeUpSite {
	return []madeUpSite{
		{name: "whole-tenth", jobs: 60_000, nodes: 586},
		{name: "shared-tenth", jobs: 60_000, nodes: 586, sharesNodes: true},
		{name: "whole", jobs: 600_000, nodes: 5860},
		{name: "shared", jobs: 600_000, nodes: 5860, sharesNodes: true},
	}
}

func twin(b *bench) error {
	header("Replay", "CPU s", "Peak MB", "Utilisation", "Mean wait, h")
	const buffalo = "The Buffalo week"
	clusters := filepath.Join(b.checkout, "..", "shared", "data", "clusters")
	switch {
	case !b.only.MatchString(buffalo):
	case !disk.Exists(clusters):
		row(buffalo+": skipped, since ../shared is missing", "", "", "", "")
	default:
		set := fmt.Sprintf("platform.slurm_conf: %q, workload.file: %q",
			filepath.Join(clusters, "ubhpc.slurm.conf"), filepath.Join(clusters, "ubhpc-week.csv.gz"))
		if err := b.replay(buffalo, set); err != nil {
			return err
		}
	}
	for _, s := range madeUpSites() {
		if !b.only.MatchString(s.title()) {
			continue
		}
		if err := s.save(b.folder); err != nil {
			return err
		}
		if err := b.replay(s.title(), s.parameters()); err != nil {
			return err
		}
	}
	return nil
}

// replay also shows the load and the waits, since the length of the queue decides the time.
func (b *bench) replay(name, set string) error {
	u, err := b.simulate(set)
	if err != nil {
		return err
	}
	utilisation, noUtilisation := b.metric("utilisation")
	wait, noWait := b.metric("mean_wait")
	row(name, u.cpu, u.peak, utilisation, wait/hour)
	return errors.Join(noUtilisation, noWait)
}

// saveSites writes the made-up sites, each with a sweep file, for profiling.
func saveSites(folder string) error {
	err := os.MkdirAll(folder, 0o777)
	for _, s := range madeUpSites() {
		sweep := []byte("set: {" + s.parameters() + "}\n")
		err = errors.Join(err, s.save(folder), os.WriteFile(filepath.Join(folder, s.name+".yaml"), sweep, 0o666))
	}
	return err
}
