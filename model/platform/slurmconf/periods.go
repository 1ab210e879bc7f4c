package slurmconf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
)

// period is a reservation, if it has a name, or else an outage.
type period struct {
	name       string
	start, end float64
	nodes      []string
	down       bool
}

// ReadReservations reads what sacctmgr or scontrol shows of them.
func ReadReservations(file *param.File) (*Rows, error) {
	return format{
		command: "sacctmgr -P show reservations", required: 4, other: readShown,
		columns: []string{
			"Name", "TimeStart Start StartTime", "TimeEnd End EndTime", "NodeName Nodes NodeList",
			"Flags", "TRES", "Cluster",
		},
		ignored: "ID Assocs UnusedWall Comment",
	}.read(file)
}

// ReadEvents reads what sacctmgr shows of them.
func ReadEvents(file *param.File) (*Rows, error) {
	return format{
		command: "sacctmgr -P show events", required: 4,
		columns: []string{"NodeName Node Nodes", "TimeStart Start", "TimeEnd End", "State", "Cluster"},
		ignored: "Reason User Event EventRaw Duration StateRaw TRES ClusterNodes",
	}.read(file)
}

func isOpenEnd(text string) bool { return text == "" || isAmong(text, "Unknown None UNLIMITED") }

func looksLikeMoment(cell []byte) bool { return isOpenEnd(string(cell)) || cell[0]-'0' < 10 }

// moment reads a date, or seconds on the jobs' own clock.
func (b *builder) moment(e entry) (float64, error) {
	if seconds, ok := slurmtext.TimeIn(e.value, b.Zone); ok {
		b.UsesDates = true
		return float64(seconds), nil
	}
	if seconds, err := factor(e.value); err == nil {
		b.UsesSeconds = true
		return seconds, nil
	}
	return 0, e.refuse("is not a time such as 2024-03-01T08:00:00")
}

// readPeriod leaves out the nodes that the platform never had, and adds them to unknown.
func (b *builder) readPeriod(r record, unknown map[string]bool) (p period, err error) {
	start, end := r.find("TimeStart"), r.find("TimeEnd")
	if start.value == "" {
		return p, r[0].errorf("TimeStart is empty")
	}
	if p.start, err = b.moment(start); err != nil {
		return p, err
	}
	if p.end = math.Inf(1); !isOpenEnd(end.value) {
		if p.end, err = b.moment(end); err != nil {
			return p, err
		}
	}
	const repeatedHour = 3600 // as the clocks go back, a later time may read as earlier
	if p.end < p.start-repeatedHour || p.end < p.start && !b.UsesDates {
		return p, end.refuse("is before TimeStart")
	}
	p.nodes, err = hosts(r.find("NodeName"), nodes.MaxNodes)
	if isAmong(r.find("NodeName").value, everyOne) || slices.Contains(commaList(r.find("Flags").value), "ALL_NODES") {
		p.nodes = b.nodeNames()
	}
	err = cmp.Or(err, b.countMentions(len(p.nodes), r[0].place))
	p.nodes = slices.DeleteFunc(p.nodes, func(name string) bool {
		if b.byName[name] == nil && len(unknown) < nodes.MaxNodes {
			unknown[name] = true
		}
		return b.byName[name] == nil
	})
	return p, err
}

func (b *builder) remarkOnUnknownNodes(rows *Rows, unknown map[string]bool) {
	if len(unknown) > 0 {
		names := slices.SortedFunc(maps.Keys(unknown), slurmtext.CompareHosts)
		b.remark(rows.name, input.NotUsed("unknown node", names))
	}
}

func (b *builder) readReservations() error {
	records, err := b.rowsOf(b.Reservations)
	unknown, list := map[string]bool{}, b.listing.counting("reservation", 1)
	for _, r := range records {
		p, err := b.readPeriod(r, unknown)
		if err != nil {
			return err
		}
		if p.name = r.find("Name").value; p.name == "" {
			return r[0].errorf("Name is empty")
		}
		b.periods = append(b.periods, p)
		list(row{Setting: model.Setting{Name: "Reservations", Honoured: true}})
		for _, flag := range commaList(r.find("Flags").value) {
			if !isAmong(flag, "MAINT SPEC_NODES ALL_NODES PART_NODES OVERLAP STATIC NO_HOLD_JOBS_AFTER_END") {
				list(unfollowed(flag, "it holds its nodes once, for the jobs that name it"))
			}
		}
		if b.holdsPartOfNodes(p, r.find("TRES").value) {
			list(unfollowed("CoreCnt", "a reservation of some cores takes their whole nodes"))
		}
	}
	b.remarkOnUnknownNodes(b.Reservations, unknown)
	return err
}

func (b *builder) holdsPartOfNodes(p period, tres string) bool {
	var held site.TRES
	_ = setTRES(&held, tres, limitAmount) // it only decides a note
	cores := 0.0
	for _, name := range p.nodes {
		node, _ := b.nodes[b.byName[name][0]].hardware.node(false) // makeCluster reports a fault
		cores += float64(node.Cores)
	}
	return held.Cores > 0 && held.Cores < cores && b.additions == nil && b.Scale == 1
}

// outageIn reads a state such as DOWN*, IDLE+DRAIN or DRAIN~.
func outageIn(state string) (isOutage, isDown bool) {
	isSeparator := func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') }
	for word := range strings.FieldsFuncSeq(strings.ToUpper(state), isSeparator) {
		isDown = isDown || word == "DOWN"
		isOutage = isOutage || isAmong(word, "DOWN DRAIN DRAINED DRAINING DRNG FAIL FAILG FAILING MAINT FUTURE FUTR "+
			"INVAL INVALID_REG BOOT REBOOT REBOOT_ISSUED")
	}
	return isOutage, isDown
}

func (b *builder) readEvents() error {
	records, err := b.rowsOf(b.Events)
	unknown, otherStates := map[string]bool{}, map[string]bool{}
	outages, endless := 0, 0
	for _, r := range records {
		state := r.find("State").value
		isOutage, isDown := outageIn(state)
		// A row without a node is of the cluster, and each node is briefly UNK as the controller starts.
		if r.find("NodeName").value == "" || strings.HasPrefix(state, "UNK") && !isOutage {
			continue
		} else if !isOutage {
			otherStates[state] = true
			continue
		}
		p, err := b.readPeriod(r, unknown)
		if err != nil {
			return err
		}
		p.down = isDown
		b.periods = append(b.periods, p)
		if outages++; math.IsInf(p.end, 0) {
			endless++
		}
	}
	if b.Events == nil {
		return nil
	}
	listed := model.Setting{Name: "Node outages", Value: strconv.Itoa(outages), Honoured: true}
	if endless > 0 {
		listed.Note = english.Plural(endless, "has no end, so it lasts", "have no end, so they last") + " for good"
	}
	b.listing.add(row{Setting: listed})
	b.remark(b.Events.name, input.NotUsed("state", slices.Sorted(maps.Keys(otherStates))))
	b.remarkOnUnknownNodes(b.Events, unknown)
	return err
}

// addPeriods gives a cluster the reservations and outages of its nodes, in order of start.
func (b *builder) addPeriods(c *Cluster) {
	if b.periods == nil {
		return
	}
	byName := make(map[string]int32, len(c.Machine.Nodes))
	for i := range c.Machine.Nodes {
		byName[c.Machine.Nodes[i].Name] = int32(i)
	}
	slices.SortStableFunc(b.periods, func(x, y period) int { return cmp.Compare(x.start, y.start) })
	for _, p := range b.periods {
		var held []int32
		for _, name := range p.nodes {
			if node, isHere := byName[name]; isHere {
				held = append(held, node)
			}
		}
		slices.Sort(held)
		switch held = slices.Compact(held); {
		case held == nil || p.end <= p.start:
		case p.name != "":
			reservation := site.Reservation{Name: p.name, Start: p.start, End: p.end, Nodes: held}
			c.Site.Reservations = append(c.Site.Reservations, reservation)
		default:
			c.Site.Outages = append(c.Site.Outages, site.Outage{Start: p.start, End: p.end, Nodes: held, Down: p.down})
		}
	}
}
