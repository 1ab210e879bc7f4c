package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// Consumption is what a resource drew over some time.
type Consumption struct {
	KWh, KgOfCarbon float64
}

// powerMeter is the listener that adds up each resource's power over time, on a platform that has
// watts. A core is busy while any attempt holds it, whoever sent that and however it ends.
type powerMeter struct {
	engine    *Engine
	resources []meteredResource
	// counted says, by attempt, that its cores are in their resource's demand.
	counted []bool
	// These follow the present and the last finish. Each stays in one row of the table for many events.
	present, lastFinish carbonCursor
}

type meteredResource struct {
	// watts is what it draws while it is up, and demand the cores that its running attempts hold.
	watts  float64
	demand int
	// nodes is nil if it counts as one pool. nodeChanges are those still to come, in order of time.
	nodes       []meteredNode
	nodeChanges []nodeChange
	// nodeOutages adds up the nodes' outages.
	nodeOutages int

	// total is up to the moment since. inMakespan is the part of it that lies before the last finish.
	total, inMakespan integrals
	since             moment
}

type meteredNode struct{ demand, outages int32 }

// nodeChange begins an outage of some nodes, or with the sign -1 ends it.
type nodeChange struct {
	time  float64
	nodes []int32
	sign  int32
}

// moment is a time, with the integral of the carbon intensity from the first submit until then.
type moment struct{ time, carbon float64 }

// integrals are those over time of the watts, and of the watts times the carbon intensity.
type integrals struct{ joules, carbon float64 }

func (i integrals) plus(watts float64, from, to moment) integrals {
	return integrals{
		i.joules + float64(watts*(to.time-from.time)),
		i.carbon + float64(watts*(to.carbon-from.carbon)),
	}
}

func (m *powerMeter) reset(e *Engine) {
	all, first := e.setup.Platform.Resources, e.result.FirstSubmit
	cursor := carbonCursor{table: e.setup.Carbon, origin: first}
	*m = powerMeter{e, buffer.Zeroed(m.resources, len(all)), m.counted[:0], cursor, cursor}
	for r := range all {
		s := &m.resources[r]
		s.watts, s.since = all[r].IdleWatts, moment{time: first}
		if all[r].Nodes != nil && !e.resources[r].sharing.ImitatesGridSim() { // those place no job on a node
			s.nodes = make([]meteredNode, len(all[r].Nodes.Nodes))
			s.nodeChanges = nodeChangesOf(&all[r], e.jobs)
		}
	}
}

// nodeChangesOf lists when nodes are down. Only the policy slurm follows a site's outages.
func nodeChangesOf(r *model.Resource, jobs *model.Workload) (changes []nodeChange) {
	if r.Policy != model.Slurm || r.Slurm == nil {
		return nil
	}
	zero := jobs.SiteTimeAtZero()
	for _, o := range r.Slurm.Outages {
		if o.Down {
			changes = append(changes, nodeChange{o.Start - zero, o.Nodes, 1}, nodeChange{o.End - zero, o.Nodes, -1})
		}
	}
	slices.SortStableFunc(changes, func(a, b nodeChange) int { return cmp.Compare(a.time, b.time) })
	return changes
}

func (m *powerMeter) listen(kind model.Transition, id attempt.ID) {
	isCounted, sign := buffer.Entry(&m.counted, int(id)), int32(1)
	if kind != model.OnStart {
		if !*isCounted {
			return
		}
		sign = -1
	}
	*isCounted = sign > 0
	e := m.engine
	a := e.attempt(id)
	s, r := &m.resources[a.Resource], &e.setup.Platform.Resources[a.Resource]
	m.advance(int(a.Resource), e.now)
	s.demand += int(sign * a.Demand.Cores)
	if s.nodes == nil {
		s.watts = linearWatts(r.IdleWatts, r.BusyWatts, s.demand, r.Cores)
		return
	}
	for _, share := range e.common.Placement(id) {
		s.changeNode(r.Nodes, share.Node, meteredNode{demand: sign * share.Cores})
	}
	if s.demand == 0 && s.nodeOutages == 0 {
		s.watts = r.IdleWatts // leaves no rounding behind
	}
}

func linearWatts(idle, busy float64, demand, cores int) float64 {
	if demand >= cores {
		return busy
	}
	return idle + (busy-idle)*float64(demand)/float64(cores)
}

func (s *meteredResource) changeNode(machine *nodes.Machine, node int32, by meteredNode) {
	n, own := &s.nodes[node], &machine.Nodes[node]
	before := n.watts(own)
	n.demand += by.demand
	n.outages += by.outages
	s.nodeOutages += int(by.outages)
	s.watts = max(s.watts+(n.watts(own)-before), 0)
}

func (n *meteredNode) watts(own *nodes.Node) float64 {
	if n.outages > 0 {
		return 0
	}
	return linearWatts(own.IdleWatts, own.BusyWatts, int(n.demand), int(own.Cores))
}

// advance adds what a resource has drawn until a time. It must come before each change of its power.
func (m *powerMeter) advance(r int, to float64) {
	s := &m.resources[r]
	for ; len(s.nodeChanges) > 0 && s.nodeChanges[0].time <= to; s.nodeChanges = s.nodeChanges[1:] {
		change := &s.nodeChanges[0]
		m.addSteadyDraw(r, change.time)
		for _, node := range change.nodes {
			s.changeNode(m.engine.setup.Platform.Resources[r].Nodes, node, meteredNode{outages: change.sign})
		}
	}
	m.addSteadyDraw(r, to)
}

func (m *powerMeter) addSteadyDraw(r int, to float64) {
	s := &m.resources[r]
	if to <= s.since.time {
		return
	}
	watts := s.watts
	if !m.engine.resources[r].up {
		watts = 0
	}
	// Attempts that give no result may run on after what turns out to be the last finish.
	if last := m.engine.result.LastFinish; s.since.time <= last && last <= to {
		s.inMakespan = s.total.plus(watts, s.since, m.lastFinish.at(last))
	}
	now := m.present.at(to)
	s.total = s.total.plus(watts, s.since, now)
	s.since = now
}

// close gives each resource's totals its Consumption.
func (m *powerMeter) close() {
	const gramsPerKg = 1000
	result := &m.engine.result
	for r := range m.resources {
		m.advance(r, result.LastFinish)
		s := &m.resources[r]
		if s.since.time == result.LastFinish {
			s.inMakespan = s.total
		}
		result.Resources[r].Consumption = Consumption{
			KWh:        s.inMakespan.joules / model.JoulesPerKWh,
			KgOfCarbon: s.inMakespan.carbon / (model.JoulesPerKWh * gramsPerKg),
		}
	}
}

// carbonCursor integrates a table from an origin, and searches it only when the time leaves a row.
type carbonCursor struct {
	table  model.Carbon
	origin float64
	// value holds from the moment start until the time end.
	start      moment
	value, end float64
}

func (c *carbonCursor) at(time float64) moment {
	if c.table.Len() > 0 && (time >= c.end || time < c.start.time) {
		c.seek(time)
	}
	return moment{time, c.start.carbon + float64(c.value*(time-c.start.time))}
}

func (c *carbonCursor) seek(time float64) {
	row := c.table.RowAt(time)
	from, value := c.table.Row(row)
	if row == 0 || from < c.origin {
		from = c.origin
	}
	c.start, c.value, c.end = moment{from, c.table.Integral(c.origin, from)}, value, math.Inf(1)
	if row+1 < c.table.Len() {
		c.end, _ = c.table.Row(row + 1)
	}
}
