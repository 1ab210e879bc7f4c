package scenario

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// withAttributes adds the inputs' other attributes to the declared columns.
func withAttributes(declared []model.Column, w *model.Workload, p *model.Platform) []model.Column {
	columns := slices.Clip(declared)
	add := func(owner model.ColumnOwner, attributes model.Attributes) {
		for _, a := range attributes {
			if !slices.ContainsFunc(declared, func(c model.Column) bool { return c.Of == owner && c.Name == a.Name }) {
				columns = append(columns, a.Column(owner))
			}
		}
	}
	add(model.OfJobs, w.Attributes)
	add(model.OfResources, p.Attributes)
	return columns
}

// attributes lists those that the run's inputs have.
func (run *preparedRun) attributes() []model.Column {
	return withAttributes(nil, run.Truth, run.Platform)
}

// Attributes lists those that a run's inputs have.
func (l *Library) Attributes(v param.Values) ([]model.Column, error) {
	var run preparedRun
	if err := l.preview(&run, v); err != nil {
		return nil, unlessTooLarge(err)
	}
	return run.attributes(), nil
}

// AttributeValues returns the attributes of a run's jobs and resources.
func (l *Library) AttributeValues(v param.Values) (jobs, resources model.Attributes, err error) {
	var run preparedRun
	if err := l.preview(&run, v); err != nil {
		return nil, nil, err
	}
	return run.jobs.Attributes, run.Platform.Attributes, nil
}

// Attributes lists those of all the runs that were checked, in no order.
func (c *Checker) Attributes() []model.Column { return c.attributes }

func (c *Checker) noteAttributes(run *preparedRun) {
	for _, a := range run.attributes() {
		isSame := func(b model.Column) bool { return a.Of == b.Of && a.Name == b.Name && a.Type == b.Type }
		c.mu.Lock()
		if !slices.ContainsFunc(c.attributes, isSame) {
			c.attributes = append(c.attributes, a)
		}
		c.mu.Unlock()
	}
}

// columnNotices names the declared columns that a finished run read in vain, or did not use.
func (run *preparedRun) columnNotices(declared []model.Column, o Options) (notices []string) {
	for i, c := range declared {
		attributes, isRecorded := run.Truth.Attributes, o.Jobs || o.Defined.NeedsJobs()
		if c.Of == model.OfResources {
			attributes, isRecorded = run.Platform.Attributes, false
		}
		isGiven := slices.ContainsFunc(attributes, func(a *model.Attribute) bool { return a.Name == c.Name })
		switch isRead := run.ColumnsRead[i].Load(); {
		case isRead && !isGiven:
			notices = append(notices, fmt.Sprintf("the column %s was read, but the %s do not have it", c.Name, c.Of))
		case isGiven && !isRead && !isRecorded:
			notices = append(notices, fmt.Sprintf("no scheduler or policy read the %s' column %s", c.Of, c.Name))
		}
	}
	return notices
}
