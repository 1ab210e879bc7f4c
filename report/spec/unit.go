package spec

import (
	"github.com/gridsweep/gridsweep/model/param"
)

// TimeUnit is a unit in which an item shows times. The zero value is seconds.
type TimeUnit string

const (
	seconds TimeUnit = param.Seconds
	// Minutes is one that UnitFor never picks.
	Minutes TimeUnit = "min"
	hours   TimeUnit = "h"
	days    TimeUnit = "days"
)

// Seconds returns the unit's length.
func (u TimeUnit) Seconds() float64 {
	switch u {
	case Minutes:
		return 60
	case hours:
		return 3600
	case days:
		return 86400
	}
	return 1
}

// storedUnit returns the unit that all of an item's figures are stored in, or "" if they share none.
func (it Item) storedUnit(catalog *param.Catalog) string {
	it.fillDefaults()
	unit := ""
	for i, metric := range it.declarations(catalog) {
		if i > 0 && metric.Unit != unit {
			return ""
		}
		unit = metric.Unit
	}
	if !it.showsAny(Value, Difference) {
		return ""
	}
	return unit
}

// UnitFor returns the unit in which times up to so many seconds are easy to read.
func UnitFor(longest float64) TimeUnit {
	switch {
	case longest > 14*days.Seconds():
		return days
	case longest > 3*hours.Seconds():
		return hours
	}
	return seconds
}
