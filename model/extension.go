package model

// Extension is something that a program adds to gridsweep: a SchedulerType, a
// PolicyType or a Column.
type Extension interface{ isExtension() }

func (SchedulerType) isExtension() {}
func (PolicyType) isExtension()    {}
func (Column) isExtension()        {}
