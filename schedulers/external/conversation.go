package external

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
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
	usage                   paramUsage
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
		c.next.Outlook = outlookFor(g, events)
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
	if err := c.usage.check(c.params); err != nil {
		return c.process.fail(err)
	}
	return c.process.endRun()
}

// Notices are no errors, since a program may need a parameter in only some runs.
func (c *conversation) Notices() (texts []string) {
	for _, name := range c.usage.Unread {
		texts = append(texts, paramsPrefix+name+" had no effect: the program never read it")
	}
	return texts
}

func (c *conversation) start(g *model.Grid) error {
	if c.wanted != nil {
		return nil
	}
	run, reused := describeRun(g, c.params), c.process.idle
	hello, err := c.greet(run)
	if err != nil && reused && c.ctx.Err() == nil {
		// What the program did after its last run is not this one's fault, and
		// which run comes next depends on the number of workers.
		hello, err = c.greet(run)
	}
	if err != nil {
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
	c.wantsOutlook = hello.Outlook
	if hello.Wants != nil {
		maps.DeleteFunc(c.wanted, func(kind model.EventKind, _ string) bool { return wants&kind == 0 })
	}
	return nil
}

// greet starts a run, and first the program if that is not running.
func (c *conversation) greet(run *startMessage) (hello startReply, err error) {
	if err := c.process.beginRun(c.ctx); err != nil {
		return hello, err
	}
	c.process.allowTime()
	defer c.process.watchdog.Stop()
	if err = c.process.exchange(run, &hello); err == nil && hello.Protocol != protocolVersion {
		err = c.process.fail(fmt.Errorf(`the program must answer "start" with {"protocol": %d}`, protocolVersion))
	}
	return hello, err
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

// takeTurn sends what has happened, then carries out decisions and answers
// questions until the program has no more.
func (c *conversation) takeTurn(g *model.Grid, messageType string) error {
	c.next.Type, c.next.Time = messageType, g.Now()
	for r := 0; c.upChanged && r < g.Resources(); r++ {
		c.next.Up = append(c.next.Up, g.Up(r))
	}
	var r reply
	c.process.allowTime()
	defer c.process.watchdog.Stop()
	err := c.process.exchange(&c.next, &r)
	c.next = eventsMessage{Jobs: c.next.Jobs[:0], Events: c.next.Events[:0]}
	c.upChanged = false
	for err == nil {
		if err := r.carryOut(g); err != nil {
			return c.process.fail(err)
		}
		if r.Unread != nil || r.Absent != nil {
			if messageType != "end" {
				return c.process.fail(errors.New(`"unread" and "absent" belong in the reply to "end"`))
			}
			c.usage = r.paramUsage
		}
		if r.Ask == nil {
			return nil
		}
		if len(r.Decisions) > 0 {
			c.process.allowTime()
		}
		value, unanswerable := r.Ask.answer(g)
		if unanswerable != nil {
			return c.process.fail(unanswerable)
		}
		r = reply{}
		err = c.process.exchange(answerMessage{Type: "answer", Value: value}, &r)
	}
	return err
}

func describeRun(g *model.Grid, p param.Values) *startMessage {
	m := &startMessage{
		Type: "start", Protocol: protocolVersion, Params: maps.Collect(p.Under(paramsPrefix)),
		JobCount: g.Jobs(), Features: []string{}, Overhead: g.Overhead(), Network: networkInfo(g.Network()),
	}
	if mayDraw(p) {
		m.Seed = new(g.Stream("external").Int(1 << 53)) // exact in any language's numbers
	}
	for feature, name := range featureNames() {
		if g.Has(feature) {
			m.Features = append(m.Features, name)
		}
	}
	slices.Sort(m.Features)
	for number := range g.Resources() {
		r := g.Resource(number)
		m.Resources = append(m.Resources, resourceInfo{
			Name: r.Name, Cores: r.Cores, MIPS: r.MIPS, Policy: r.Policy, Price: r.Price, Arch: r.Arch, OS: r.OS,
			Parent: r.Parent, Bandwidth: r.Bandwidth, Latency: r.Latency, Egress: r.Egress, Up: g.Up(number),
			Forwards: g.Forwards(number), Nodes: describeNodes(g, number),
		})
	}
	return m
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
