package scenario

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// columnNotices names the program's own columns that a finished run read in vain, or did not use.
func (run *preparedRun) columnNotices(o Options) (notices []string) {
	for i, c := range run.Columns {
		owner, attributes, isRecorded := "jobs", run.Truth.Attributes, o.Jobs
		if c.Of == model.OfResources {
			owner, attributes, isRecorded = "resources", run.Platform.Attributes, false
		}
		isGiven := slices.ContainsFunc(attributes, func(a *model.Attribute) bool { return a.Name == c.Name })
		switch isRead := run.ColumnsRead[i].Load(); {
		case isRead && !isGiven:
			notices = append(notices, fmt.Sprintf("the column %s was read, but the %s do not have it", c.Name, owner))
		case isGiven && !isRead && !isRecorded:
			notices = append(notices, fmt.Sprintf("no scheduler or policy read the %s' column %s", owner, c.Name))
		}
	}
	return notices
}
