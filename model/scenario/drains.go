package scenario

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// withWholeDrains returns a site whose drains begin when they stopped new jobs. Slurm's events
// list one only from when the node had emptied. If the log has the node busy until then, the
// drain is taken to begin just after the last start there.
func withWholeDrains(s *site.Site, m *nodes.Machine, w *model.Workload) *site.Site {
	if s == nil || len(s.Outages) == 0 || w.RecordedNodes.Index == nil || w.RecordedWait == nil {
		return s
	}
	type drain struct {
		site.Outage
		lastStart float64
		wasBusy   bool
	}
	var drains []*drain
	byNode, whole := map[string][]*drain{}, *s
	whole.Outages = slices.DeleteFunc(slices.Clone(s.Outages), func(o site.Outage) bool { return !o.Down })
	for _, o := range s.Outages {
		for i, node := range o.Nodes {
			if !o.Down {
				ofOne := site.Outage{Start: o.Start, End: o.End, Nodes: o.Nodes[i : i+1]}
				drains = append(drains, &drain{Outage: ofOne})
				byNode[m.Nodes[node].Name] = append(byNode[m.Nodes[node].Name], drains[len(drains)-1])
			}
		}
	}
	byList := make([][]*drain, len(w.RecordedNodes.Names))
	for i, list := range w.RecordedNodes.Names {
		names, _ := slurmtext.Hosts(list, nodes.MaxNodes) // one that cannot be read names no drained node
		for _, name := range names {
			byList[i] = append(byList[i], byNode[name]...)
		}
	}
	for job, list := range w.RecordedNodes.Index {
		if list < 0 || w.RecordedWait[job] < 0 {
			continue
		}
		// The margin is for an epilog, and for the jitter of a replication.
		const margin, share = 5, 1.02
		start := w.UnixTime + model.Optional(w.Submit, job) + w.RecordedWait[job]
		for _, d := range byList[list] {
			if start < d.Start {
				d.lastStart = max(d.lastStart, start)
				d.wasBusy = d.wasBusy || start+float64(w.Length[job]*share)+margin >= d.Start
			}
		}
	}
	for _, d := range drains {
		if d.wasBusy {
			d.Start = min(d.Start, d.lastStart+1)
		}
		whole.Outages = append(whole.Outages, d.Outage)
	}
	return &whole
}
