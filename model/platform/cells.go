package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// This file has the readFunc of each of the resourceColumns.

func amount(field *float64) readFunc {
	return func(r *csvReader, column int) { *field = r.Amount(column) }
}

func text(field *string) readFunc {
	return func(r *csvReader, column int) { *field = r.Text(column) }
}

func rate(field *float64) readFunc {
	return func(r *csvReader, column int) { *field = r.rate(column) }
}

func load(field *float64) readFunc {
	return func(r *csvReader, column int) {
		*field = r.Amount(column)
		if *field >= 1 {
			r.Refuse(column, "is not below 1: a load is a share of the speed, so 20% is 0.2")
		}
	}
}

// attribute starts a user's column at the first row, if the file has it.
func attribute(c model.Column) readFunc {
	var reader columnar.Reader
	return func(r *csvReader, column int) {
		if !r.Has(column) {
			return
		}
		row := len(r.p.Resources)
		if row == 0 {
			source := columnar.Source{Table: r.Table, Column: column, Capacity: cap(r.p.Resources)}
			reader = source.Attribute(c, &r.p.Attributes)
		}
		reader.Row(row)
	}
}

func readName(r *csvReader, column int) {
	name := cmp.Or(r.Text(column), r.resource.Name)
	r.RefuseTotal(column)
	if first, repeated := r.byName[name]; repeated {
		r.Fail("the name %s is already used on line %d", input.Quote(name), r.lines[first])
	}
	r.byName[name] = len(r.p.Resources)
	r.resource.Name = name
}

func readParent(r *csvReader, column int) { r.parents = append(r.parents, r.Text(column)) }

func readKind(r *csvReader, column int) {
	switch input.Fold(r.Text(column)) {
	case "", "resource", "compute":
	case "router":
		if r.Amount(r.Named("cores")) > 0 && r.Amount(r.Named("mips")) > 0 {
			r.Fail("a router only forwards; leave its cores and mips empty")
		}
		r.resource.Cores = 0
	default:
		r.Refuse(column, "is neither resource nor router")
	}
}

// readCores also reads machines and cores_per_machine, which must agree with it.
func readCores(r *csvReader, column int) {
	machinesColumn := r.Named("machines")
	eachColumn := r.Named("cores_per_machine")
	machines := r.Count(machinesColumn, 1, model.MaxCores)
	product := machines * r.Count(eachColumn, 1, model.MaxCores/machines)
	if r.Given(column) || r.Given(eachColumn) {
		r.coresLines[len(r.coresLines)-1] = int32(r.Line())
	}
	if !r.Given(column) {
		r.resource.Cores = product
		return
	}
	total := r.Count(column, 1, model.MaxCores)
	hasMachines := r.Given(machinesColumn)
	hasEach := r.Given(eachColumn)
	switch {
	case total < product, hasMachines && hasEach && total != product:
		r.Refuse(column,
			"does not fit the machines: it counts the cores of them all, and cores_per_machine those of one")
	case machines > 1 && !hasEach:
		r.Remark(r.Written(column) + " is taken as the total, and not multiplied by " + r.Written(machinesColumn))
	case hasEach && !hasMachines:
		r.Remark(r.Written(eachColumn) + " is not used beside " + r.Written(column))
	}
	r.resource.Cores = total
}

func readSpeed(r *csvReader, column int) {
	mips := r.Amount(column)
	switch {
	case !r.Given(column):
		r.Fail("mips is empty")
	case mips == 0:
		r.Refuse(column, "is not a speed: it must be above 0")
	case mips < model.MinMIPS || mips > model.MaxMIPS:
		r.Fail("mips: %v is not from %v to %v", mips, model.MinMIPS, model.MaxMIPS)
	}
	r.resource.MIPS = mips
}

// policySpellings are what a file may write besides the policies' own names.
var policySpellings = map[string]string{
	"": model.FCFS, "space": model.FCFS, "spaceshared": model.FCFS, "timeshared": model.TimeShared,
}

func readPolicy(r *csvReader, column int) {
	written := input.Fold(r.Text(column))
	isWritten := func(policy string) bool { return input.Fold(policy) == written }
	if policy, ok := policySpellings[written]; ok {
		r.resource.Policy = policy
	} else if i := slices.IndexFunc(r.policies, isWritten); i >= 0 {
		r.resource.Policy = r.policies[i]
	} else {
		r.Refuse(column, "is not one of "+strings.Join(r.policies, ", "))
	}
}

func readTimeZone(r *csvReader, column int) {
	hours := r.Number(column)
	if hours < -12 || hours > 14 {
		r.Refuse(column, "is not from -12 to 14 hours")
	}
	r.resource.TimeZone = hours
}

func readBaudRate(r *csvReader, column int) {
	const bitsPerByte = 8
	if !r.Given(column) {
		return
	}
	if r.Given(r.Named("bandwidth")) {
		r.Fail("the resource has both bandwidth and baud_rate; keep one")
	}
	r.resource.Bandwidth = r.rate(column) / bitsPerByte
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
