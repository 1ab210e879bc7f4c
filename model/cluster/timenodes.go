package cluster

import (
	"encoding/binary"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// timeOnNodes shares each node's cores among the attempts on it, but not its memory
// or GPUs. Attempts wait for those in order of arrival. One goes to the least loaded
// nodes that have cores of its own for it, or else to the least loaded that will do.
type timeOnNodes struct {
	Config
	queue attempt.List
	all   nodes.Set
	// alone counts the cores of every attempt, even below 0. shared counts only those of exclusive ones.
	alone, shared *nodes.State
	// gangs is by the list of their nodes, gangsOn by node, and gangOf by running attempt.
	gangs   map[string]*gang
	gangsOn [][]*gang
	gangOf  map[attempt.ID]*gang
	wakeUps minheap.Removable[*gang]
	// changed has the nodes on which an attempt has started or stopped since the last pass.
	changed []int32
	// timings counts the times that a gang's wake-up was set.
	timings uint32

	// These are memory.
	usable, without nodes.Set
	loads           []float64
}

// gang is the attempts that are on the same nodes. They all go at the rate of the
// slowest, so they share a clock like that of a pool with that node's cores and demand.
type gang struct {
	clock    timeShared
	key      string
	nodes    []int32
	attempts int
	// wakeUp has a Tie of 0 unless it is in wakeUps.
	wakeUp minheap.Item[*gang]
}

func (c *timeOnNodes) Reset(config *Config) {
	m := config.Resource.Nodes
	*c = timeOnNodes{
		Config: *config, alone: m.NewState(), shared: m.NewState(), usable: m.NewSet(), without: m.NewSet(),
		gangs: map[string]*gang{}, gangsOn: make([][]*gang, len(m.Nodes)), gangOf: map[attempt.ID]*gang{},
	}
	c.all = m.AllNodes()
}

func (c *timeOnNodes) Add(_ float64, id attempt.ID) {
	c.findShape(id)
	c.Attempts.At(id).Phase = attempt.Queued
	c.queue.Push(&c.Attempts, id)
}

func (c *timeOnNodes) Pass(now float64) float64 {
	for c.queue.Len() > 0 && c.place(&c.onNodes[c.queue.First()]) {
		c.start(now, c.queue.First())
	}
	slices.Sort(c.changed)
	timed := c.timings
	for _, node := range slices.Compact(c.changed) {
		c.gangsOn[node] = slices.DeleteFunc(c.gangsOn[node], func(g *gang) bool { return g.attempts == 0 })
		for _, g := range c.gangsOn[node] {
			if g.wakeUp.Tie <= timed {
				c.retime(now, g)
			}
		}
	}
	c.changed = c.changed[:0]
	return c.wakeUps.Least()
}

// demand returns the cores that a node's attempts would use if they could, and those that it has.
func (c *timeOnNodes) demand(node int32) (demand, cores int) {
	cores = int(c.Resource.Nodes.Nodes[node].Cores)
	return cores - int(c.alone.Free(node).Cores), cores
}

func (c *timeOnNodes) load(node int32) float64 {
	demand, cores := c.demand(node)
	return float64(demand) / float64(cores)
}

// place finds an attempt's placement, if it has room.
func (c *timeOnNodes) place(own *onNodes) bool {
	for _, state := range []*nodes.State{c.alone, c.shared} {
		for shape := own.shape; shape != nil; shape = shape.Or {
			if (state == c.alone || !isExclusive(shape)) && state.Fits(shape, nil) {
				own.placement, _ = state.Place(shape, c.mostLoaded(state, shape), own.placement[:0])
				own.isExclusive = isExclusive(shape)
				return true
			}
		}
	}
	return false
}

func isExclusive(shape *nodes.Shape) bool {
	return shape != nil && (shape.Request.Exclusive || isExclusive(shape.With))
}

// mostLoaded returns the nodes above the least load at which a shape that fits still does.
func (c *timeOnNodes) mostLoaded(state *nodes.State, shape *nodes.Shape) nodes.Set {
	clear(c.usable)
	state.AddUsable(c.usable, shape)
	c.loads = c.loads[:0]
	for node := range c.usable.All {
		c.loads = append(c.loads, c.load(node))
	}
	slices.Sort(c.loads)
	loads := slices.Compact(c.loads)
	above := func(level int) nodes.Set {
		clear(c.without)
		for node := range c.usable.All {
			if c.load(node) > loads[level] {
				c.without.Add(node)
			}
		}
		return c.without
	}
	return above(sort.Search(len(loads)-1, func(level int) bool { return state.Fits(shape, above(level)) }))
}

func (c *timeOnNodes) start(now float64, id attempt.ID) {
	c.queue.Remove(&c.Attempts, id)
	own := &c.onNodes[id]
	c.Attempts.At(id).Demand.Cores = own.placement.Cores()
	c.count(own, (*nodes.State).Take)
	g := c.gangFor(now, own.placement)
	g.attempts++
	c.gangOf[id] = g
	c.act(g, func() { g.clock.Add(now, id) })
	if !c.RecordsCores {
		return
	}
	allocation, m := c.newAllocation(id), c.Resource.Nodes
	for _, node := range g.nodes {
		*allocation = append(*allocation, model.CoreRange{First: m.FirstCore(node), End: m.FirstCore(node + 1)})
	}
	*allocation = sortedAndJoined(*allocation)
}

// count takes or releases an attempt's placement.
func (c *timeOnNodes) count(own *onNodes, change func(*nodes.State, nodes.Placement)) {
	change(c.alone, own.placement)
	for _, share := range own.placement {
		if !own.isExclusive {
			share.Cores = 0
		}
		change(c.shared, nodes.Placement{share})
		c.changed = append(c.changed, share.Node)
	}
}

func (c *timeOnNodes) gangFor(now float64, placement nodes.Placement) *gang {
	var list []int32
	for _, share := range placement {
		list = append(list, share.Node)
	}
	slices.Sort(list)
	list = slices.Compact(list)
	var key []byte
	for _, node := range list {
		key = binary.AppendUvarint(key, uint64(node))
	}
	g := c.gangs[string(key)]
	if g == nil {
		g = &gang{key: string(key), nodes: list}
		g.clock.Reset(&c.Config)
		g.clock.updated, g.clock.demand = now, 1 // with no demand it would take itself for empty
		c.gangs[g.key] = g
		for _, node := range list {
			c.gangsOn[node] = append(c.gangsOn[node], g)
		}
	}
	return g
}

// act lets a gang's clock start or stop attempts, and frees the nodes of those that stop.
// The gang keeps its rate, and has no wake-up, until the next pass.
func (c *timeOnNodes) act(g *gang, change func()) {
	demand, stopped := g.clock.demand, len(c.Attempts.Stopped)
	change()
	g.clock.demand = demand
	c.dropWakeUp(g)
	c.changed = append(c.changed, g.nodes[0])
	for _, id := range c.Attempts.Stopped[stopped:] {
		c.count(&c.onNodes[id], (*nodes.State).Release)
		delete(c.gangOf, id)
		g.attempts--
	}
	if g.attempts == 0 {
		delete(c.gangs, g.key)
	}
}

func (c *timeOnNodes) dropWakeUp(g *gang) {
	if g.wakeUp.Tie != 0 {
		c.wakeUps.Remove(g.wakeUp)
		g.wakeUp.Tie = 0
	}
}

// retime gives a gang the rate of its slowest node.
func (c *timeOnNodes) retime(now float64, g *gang) {
	demand, cores := 1, 1
	for _, node := range g.nodes {
		if d, n := c.demand(node); int64(d)*int64(cores) > int64(demand)*int64(n) {
			demand, cores = d, n
		}
	}
	if g.wakeUp.Tie != 0 && demand == g.clock.demand && cores == g.clock.cores {
		return
	}
	g.clock.advance(now)
	g.clock.demand, g.clock.cores = demand, cores
	c.dropWakeUp(g)
	c.timings++
	g.wakeUp = minheap.Item[*gang]{Key: g.clock.Pass(now), Tie: c.timings, Value: g}
	c.wakeUps.Push(g.wakeUp)
}

func (c *timeOnNodes) Wake(now float64) {
	for c.wakeUps.Least() <= now {
		g := c.wakeUps.First().Value
		c.act(g, func() { g.clock.Wake(now) })
	}
}

func (c *timeOnNodes) Cancel(now float64, id attempt.ID) {
	if g := c.gangOf[id]; g != nil {
		c.act(g, func() { g.clock.Cancel(now, id) })
	} else {
		c.stopQueued(now, id, model.Cancelled)
	}
}

func (c *timeOnNodes) stopQueued(now float64, id attempt.ID, reason model.Reason) {
	c.queue.Remove(&c.Attempts, id)
	c.markStopped(now, id, c.Attempts.At(id), reason)
}

func (c *timeOnNodes) Evict(now float64) {
	for _, gangs := range c.gangsOn {
		for _, g := range gangs {
			g.clock.Evict(now)
		}
	}
	for c.queue.Len() > 0 {
		c.stopQueued(now, c.queue.First(), model.ResourceDown)
	}
	c.Reset(&c.Config)
}

func (c *timeOnNodes) Load() (busyCores, queued int) {
	return c.Resource.Cores - int(c.alone.FreeCores(c.all)), c.queue.Len()
}

func (c *timeOnNodes) timeOfProgress(a *attempt.Attempt, _ float64) float64 { return a.End }
