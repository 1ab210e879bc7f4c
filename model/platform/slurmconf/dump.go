package slurmconf

import (
	"regexp"
	"strings"

	"github.com/gridsweep/gridsweep/internal/input"
)

// This file reads the two forms of output that are no tables.

var (
	dumpStart = regexp.MustCompile(`(?m)^Cluster - `)
	dumpLine  = regexp.MustCompile(`^(Cluster|Parent|Account|User|QOS) - (.*)$`)
	// dumpField ends at a colon, unless that is in quotes or within a duration or a type of GPU.
	dumpField = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|gres/\w+:|:\d|[^:])+`)
)

// readDump reads what sacctmgr dump writes: lines such as Account - 'physics':Fairshare=3.
func readDump(text *input.Text, rows *Rows) (bool, error) {
	if !dumpStart.Match(text.Head) {
		return false, nil
	}
	rows.has["ParentName"], rows.has["Fairshare"] = true, true
	lines, cluster, parent := input.NewLines(text), "", rootAccount
	for lines.Next() {
		line, at := strings.TrimSpace(string(lines.Content())), place{file: text.Path, line: lines.Line()}
		if line == "" || line[0] == '#' {
			continue
		}
		match := dumpLine.FindStringSubmatch(line)
		if match == nil || dumpField.FindString(match[2]) == "" {
			return true, at.errorf("expected Cluster, Parent, Account or User and a name, found %s", input.Quote(line))
		}
		fields := dumpField.FindAllString(match[2], maxLineEntries)
		name, r := strings.Trim(fields[0], `'"`), record{{place: at}}
		add := func(name, value string) { r = append(r, entry{name: name, value: value, place: at}) }
		for _, field := range fields[1:] {
			name, value, _ := strings.Cut(field, "=")
			add(name, strings.Trim(value, `'"`))
		}
		switch match[1] {
		case "Cluster":
			cluster, parent = name, rootAccount
			add("Account", rootAccount)
		case "Account":
			add("Account", name)
			add("ParentName", parent)
		case "User":
			add("Account", parent)
			add("User", name)
		case "Parent":
			parent = name
			continue
		default:
			rows.notices = input.Notice(text.Name, "its QOS lines are not used; see platform.qos")
			continue
		}
		add("Cluster", cluster)
		rows.add(r, lines)
	}
	return true, lines.Err()
}

var shownStart = regexp.MustCompile(`^\s*(ReservationName=|No reservations in the system)`)

// readShown reads what scontrol show reservation prints.
func readShown(text *input.Text, rows *Rows) (bool, error) {
	if !shownStart.Match(text.Head) {
		return false, nil
	}
	columns := map[string]string{
		"ReservationName": "Name", "StartTime": "TimeStart", "EndTime": "TimeEnd", "Nodes": "NodeName",
		"Flags": "Flags", "TRES": "TRES",
	}
	lines := input.NewLines(text)
	for lines.Next() {
		at := place{file: text.Path, line: lines.Line()}
		for word := range strings.FieldsSeq(string(lines.Content())) {
			name, value, _ := strings.Cut(word, "=")
			if name == "ReservationName" {
				rows.add(record{{place: at}}, lines)
			}
			if last := len(rows.records) - 1; columns[name] != "" && last >= 0 && value != "(null)" {
				rows.records[last] = append(rows.records[last], entry{name: columns[name], value: value, place: at})
			}
		}
	}
	return true, lines.Err()
}
