package external

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// conversation is one run's exchange with a program.
type conversation struct {
	ctx     context.Context
	process *process
	params  param.Values

	// wanted names the kinds of event to pass on. It is nil until the run has started.
	wanted                  map[model.EventKind]string
	next                    eventsMessage
	upChanged, wantsOutlook bool
	// wantsAll says that the program has listed no kinds.
	wantsAll bool
	usage    paramUsage

	forecaster forecaster
}

func (c *conversation) Decide(g *model.Grid, events []model.Event) error {
	if err := c.start(g); err != nil {
		return err
	}
	for _, e := range events {
		c.add(g, e)
	}
	if len(c.next.Events) == 0 {
		return nil
	}
	if c.wantsOutlook {
		c.next.Outlook = c.forecaster.outlookFor(g, events)
	}
	return c.takeTurn(g, "events")
}

func (c *conversation) Finish(g *model.Grid) error {
	if err := c.start(g); err != nil {
		return err
	}
	if err := c.takeTurn(g, "end"); err != nil {
		return err
	}
	return c.end()
}

func (c *conversation) start(g *model.Grid) error {
	if c.wanted != nil {
		return nil
	}
	var hello startReply
	if err := c.greet(c.describeRun(g), &hello, &hello.Protocol); err != nil {
		return err
	}
	cannot, unknownFeature := named(featureNames(), hello.Cannot)
	wants, unknownKind := named(eventNames(), hello.Wants)
	if err := errors.Join(unknownFeature, unknownKind); err != nil {
		return c.process.fail(err)
	}
	if g.Has(cannot) {
		if err := c.process.endRun(); err != nil {
			return err
		}
		return &model.NotApplicableError{Subject: "the program", Features: g.Features() & cannot}
	}
	c.wanted = eventNames()
	c.next.Events = []eventInfo{}
	c.wantsOutlook, c.forecaster.isPacked = hello.Outlook, hello.Packed
	if c.wantsAll = hello.Wants == nil; c.wantsAll {
		wants = model.UsualEvents &^ model.CopyEnded // a program that makes no copies may not know that kind
	}
	maps.DeleteFunc(c.wanted, func(kind model.EventKind, _ string) bool { return wants&kind == 0 })
	return nil
}

// named returns the set of flags with these names.
func named[Flag ~uint32](all map[Flag]string, names []string) (set Flag, err error) {
	known := slices.Sorted(maps.Values(all))
	for _, name := range names {
		if !slices.Contains(known, name) {
			return 0, fmt.Errorf("the program named %q, which is not one of %v", name, known)
		}
	}
	for flag, name := range all {
		if slices.Contains(names, name) {
			set |= flag
		}
	}
	return set, nil
}

func (c *conversation) add(g *model.Grid, e model.Event) {
	switch e.Kind {
	case model.Submitted:
		c.next.Jobs = append(c.next.Jobs, describeJob(g, e.Job))
		c.next.Requests = appendRequest(c.next.Requests, g, e.Job)
		if values := attributesOf(g.Columns(), model.OfJobs, e.Job, g.Number, g.Text); values != nil {
			c.next.Attributes = append(c.next.Attributes, values)
		}
	case model.Up, model.Down:
		c.upChanged = true
	}
	if kind := c.wanted[e.Kind]; kind != "" {
		info := eventInfo{Kind: kind, Job: present(e.Job), Resource: present(e.Resource)}
		if e.Kind == model.Done {
			info.State = g.State(e.Job).String()
		}
		c.next.Events = append(c.next.Events, info)
	}
}

// takeTurn sends what has happened, and acts on the replies.
func (c *conversation) takeTurn(g *model.Grid, messageType string) error {
	c.next.Type, c.next.Time = messageType, g.Now()
	for r := 0; c.upChanged && r < g.Resources(); r++ {
		c.next.Up = append(c.next.Up, g.Up(r))
	}
	message := c.next
	c.next = eventsMessage{Jobs: c.next.Jobs[:0], Events: c.next.Events[:0]}
	c.upChanged = false
	return converse(c, &message, messageType == "end", role[decision, question]{
		carryOut: func(d *decision) error { return c.carryOut(g, d) },
		answer:   func(q *question) (any, error) { return q.answer(g) },
	})
}

func (c *conversation) describeRun(g *model.Grid) *startMessage {
	m := &startMessage{
		greeting: c.greeting("scheduler", g.Carbon(), func() *random.Stream { return g.Stream("external") }),
		JobCount: g.Jobs(), Features: []string{}, Overhead: g.Overhead(), Network: networkInfo(g.Network()),
	}
	for feature, name := range featureNames() {
		if g.Has(feature) {
			m.Features = append(m.Features, name)
		}
	}
	slices.Sort(m.Features)
	for number := range g.Resources() {
		attributes := attributesOf(g.Columns(), model.OfResources, number, g.ResourceNumber, g.ResourceText)
		info := describeResource(g.Resource(number), attributes)
		if info.Up, info.Forwards = g.Up(number), g.Forwards(number); info.Forwards {
			info.Nodes = nil
		}
		m.Resources = append(m.Resources, info)
	}
	return m
}

func describeResource(r *model.Resource, attributes map[string]any) resourceInfo {
	if attributes == nil {
		attributes = map[string]any{}
	}
	return resourceInfo{
		Name: r.Name, Cores: r.Cores, MIPS: r.MIPS, Policy: r.Policy, Price: r.Price, Arch: r.Arch, OS: r.OS,
		Parent: r.Parent, Bandwidth: r.Bandwidth, Latency: r.Latency, Egress: r.Egress, Up: true,
		IdleWatts: r.IdleWatts, BusyWatts: r.BusyWatts, Nodes: describeNodes(r.Nodes), Attributes: attributes,
	}
}

func describeJob(g *model.Grid, job int) jobInfo {
	info := jobInfo{
		Job: job, ID: g.ID(job), Submit: g.SubmitTime(job), MI: g.MI(job), Cores: g.Cores(job),
		InBytes: g.InBytes(job), OutBytes: g.OutBytes(job), User: g.User(job), Budget: g.Budget(job),
		Deadline: g.Deadline(job), Target: present(g.Target(job)),
	}
	for _, e := range g.Parents(job) {
		info.Parents = append(info.Parents, edgeInfo{Job: e.Parent, Data: e.Data})
	}
	return info
}
