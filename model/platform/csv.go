package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// csvReader gathers a resources table.
type csvReader struct {
	*input.Table
	resources []model.Resource
	lines     []int
	parents   []string
	byName    map[string]int
}

func readCSV(s source) (*model.Platform, error) {
	text, err := input.Open(s.file)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	r := &csvReader{Table: input.NewTable(text, resourceSchema(s.mapping)), byName: map[string]int{}}
	r.resources = make([]model.Resource, 0, min(text.LikelyLines(), model.MaxResources))
	r.Require(mipsColumn)
	for r.Next() {
		r.readRow()
	}
	if !slices.ContainsFunc(r.resources, computes) {
		r.FailAt(0, "the file has no resource with cores")
	}
	p := &model.Platform{Resources: r.resources, Tree: slices.ContainsFunc(r.parents, func(name string) bool { return name != "" })}
	if p.Tree && r.Err() == nil {
		r.linkTree()
	}
	p.Notices = r.Notices()
	return p, text.Explain(r.Err())
}

func computes(r model.Resource) bool { return r.Cores > 0 }

func (r *csvReader) readRow() {
	if len(r.resources) == model.MaxResources {
		r.Fail("%v", errTooManyResources())
	}
	resource := newResource(len(r.resources))
	resource.Name = cmp.Or(r.Text(nameColumn), resource.Name)
	r.RefuseTotal(nameColumn)
	if first, repeated := r.byName[resource.Name]; repeated {
		r.Fail("the name %s is already used on line %d", input.Quote(resource.Name), r.lines[first])
	}
	if r.isRouter() {
		resource.Cores = 0
		r.remarkOnRouter()
	} else {
		r.readCores(&resource)
		r.readCalendar(&resource)
		resource.Policy, resource.Price = r.policy(), r.Amount(priceColumn)
		resource.Arch, resource.OS = r.Text(archColumn), r.Text(osColumn)
	}
	r.readLink(&resource)
	r.byName[resource.Name] = len(r.resources)
	r.resources, r.lines, r.parents = append(r.resources, resource), append(r.lines, r.Line()), append(r.parents, r.Text(parentColumn))
}

func (r *csvReader) isRouter() bool {
	switch input.Fold(r.Text(kindColumn)) {
	case "router":
		if r.Amount(coresColumn) > 0 && r.Amount(mipsColumn) > 0 {
			r.Fail("a router only forwards; leave its cores and mips empty")
		}
		return true
	case "", "resource", "compute":
	default:
		r.Refuse(kindColumn, "is neither resource nor router")
	}
	return false
}

// remarkOnRouter tells of the cells that only a resource with cores would use.
func (r *csvReader) remarkOnRouter() {
	for _, column := range []int{
		coresColumn, machineCoresColumn, machinesColumn, mipsColumn, policyColumn, priceColumn, archColumn, osColumn,
		timeZoneColumn, peakColumn, offPeakColumn, holidayColumn,
	} {
		if r.IsFilled(column) {
			r.Remark("a router's " + r.Written(column) + " is not used")
		}
	}
}

func (r *csvReader) readCores(resource *model.Resource) {
	machines := r.Count(machinesColumn, 1, model.MaxCores)
	resource.Cores = machines * r.Count(machineCoresColumn, 1, model.MaxCores/machines)
	if r.Given(coresColumn) {
		total := r.Count(coresColumn, 1, model.MaxCores)
		if total < resource.Cores || r.Given(machineCoresColumn) && r.Given(machinesColumn) && total != resource.Cores {
			r.Refuse(coresColumn, "does not fit the machines: it counts the cores of them all, and cores_per_machine those of one")
		}
		resource.Cores = total
		if machines > 1 && !r.Given(machineCoresColumn) {
			r.Remark(r.Written(coresColumn) + " is taken as the total, and not multiplied by " +
				r.Written(machinesColumn))
		} else if r.Given(machineCoresColumn) && !r.Given(machinesColumn) {
			r.Remark(r.Written(machineCoresColumn) + " is not used beside " + r.Written(coresColumn))
		}
	}
	resource.MIPS = r.Amount(mipsColumn)
	switch {
	case !r.Given(mipsColumn):
		r.Fail("mips is empty")
	case resource.MIPS == 0:
		r.Refuse(mipsColumn, "is not a speed: it must be above 0")
	case resource.MIPS < model.MinMIPS || resource.MIPS > model.MaxMIPS:
		r.Fail("mips: %v is not from %v to %v", resource.MIPS, model.MinMIPS, model.MaxMIPS)
	}
}

func (r *csvReader) policy() string {
	written := input.Fold(r.Text(policyColumn))
	switch written {
	case "", "space", "spaceshared":
		return model.FCFS
	case "timeshared":
		return model.TimeShared
	}
	for _, policy := range model.Policies() {
		if written == strings.ReplaceAll(policy, "-", "") {
			return policy
		}
	}
	r.Refuse(policyColumn, "is not one of "+strings.Join(model.Policies(), ", "))
	return ""
}

func (r *csvReader) readCalendar(resource *model.Resource) {
	resource.TimeZone = r.Number(timeZoneColumn)
	if resource.TimeZone < -12 || resource.TimeZone > 14 {
		r.Refuse(timeZoneColumn, "is not from -12 to 14 hours")
	}
	for i, load := range []*float64{&resource.PeakLoad, &resource.OffPeakLoad, &resource.HolidayLoad} {
		*load = r.Amount(peakColumn + i)
		if *load >= 1 {
			r.Refuse(peakColumn+i, "is not below 1: a load is a share of the speed, so 20% is 0.2")
		}
	}
}

func (r *csvReader) readLink(resource *model.Resource) {
	const bitsPerByte = 8
	if r.Given(bandwidthColumn) && r.Given(baudColumn) {
		r.Fail("the resource has both bandwidth and baud_rate; keep one")
	}
	resource.Bandwidth = max(r.rate(bandwidthColumn), r.rate(baudColumn)/bitsPerByte)
	resource.Latency, resource.Egress = r.Amount(latencyColumn), r.rate(egressColumn)
}

// rate returns a bandwidth, or 0 for an unlimited one.
func (r *csvReader) rate(column int) float64 {
	if !r.Given(column) || slices.Contains([]string{"inf", "unlimited"}, strings.ToLower(r.Text(column))) {
		return 0
	}
	rate := r.Number(column) // which may be huge, to stand for no limit
	if rate < model.MinBandwidth {
		r.Refuse(column, "would carry nothing; leave the cell empty for no limit")
	}
	return rate
}

func (r *csvReader) linkTree() {
	root := -1
	for node, name := range r.parents {
		parent, known := r.byName[name]
		switch own := r.resources[node].Name; {
		case known:
			r.resources[node].Parent = parent
		case name != "":
			r.FailAt(r.lines[node], "unknown parent %s of %s: no resource has that name", input.Quote(name), own)
		case root >= 0:
			r.FailAt(r.lines[node], "%s is a second root: only one resource may have no parent, and %s on line %d has none", own, r.resources[root].Name, r.lines[root])
		default:
			root = node
		}
	}
	if node, err := checkDepths(r.resources); err != nil {
		r.FailAt(r.lines[node], "%v", err)
	}
}
