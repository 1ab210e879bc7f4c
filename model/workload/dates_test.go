package workload_test

import (
	"strings"
	"testing"
)

// noon is that of 1 July 2024, in UTC.
const noon = 1719835200.0

func submittedAt(times ...string) settings {
	return saved("j.csv", "submit;runtime\n"+strings.Join(times, ";1\n")+";1\n")
}

func TestSubmitTimesAsDates(t *testing.T) {
	const day = 86400
	paris := settings{"time_zone": "Europe/Paris"}
	for name, file := range map[string]settings{
		"pandas":        submittedAt("2024-07-01 12:00:00", "2024-07-13 12:01:00"),
		"offsets":       submittedAt("2024-07-01T14:00:00+02:00", "2024-07-13T12:01:00Z"),
		"zone":          submittedAt("01.07.2024 14:00", "13.07.2024 14:01").with(paris),
		"American":      submittedAt("7/1/24 12:00 PM", "7/13/24 12:01 PM"),
		"British":       submittedAt("01/07/2024 12:00", "13/07/2024 12:01"),
		"offset & zone": submittedAt("2024-07-01 12:00 UTC", "2024-07-13 14:01").with(paris),
	} {
		w := file.jobs(t)
		same(t, name, append(w.Submit, w.UnixTime), []float64{0, 12*day + 60, noon})
	}
	w := submittedAt("2024-07-01 12:00:01.1", "2024-07-01 12:00:00.3").jobs(t)
	same(t, "fractions", append(w.Submit, w.UnixTime), []float64{1.1, 0.3, noon})
	repeated := submittedAt("2024-10-27 02:30", "2024-10-27 02:30", "2024-10-27 02:10", "2024-10-27 02:40")
	same(t, "clocks go back", repeated.with(paris).jobs(t).Submit, []float64{0, 0, 2400, 4200})
	same(t, "zone used", []bool{submittedAt("5").with(paris).jobs(t).UsesZone, w.UsesZone}, []bool{false, true})
	days := submittedAt("45352,375", "45353")
	days.refused(t, "saved as days; set workload.map: {submit: (submit - 25569) * 86400}")
	same(t, "seconds after all", days.with(settings{"map.submit": "submit * 1"}).jobs(t).Submit[1], 45353.0)

	submittedAt("01/02/2024", "02/02/2024").refused(t, `j.csv:2: submit: "01/02/2024" is ambiguous`)
	submittedAt("13/02/2024", "02/14/2024").refused(t, `j.csv:3: submit: "02/14/2024" has its day and month in another`)
	submittedAt("2024-02-30").refused(t, "is not a number of seconds, or a date")
	submittedAt("2024-07-01", "5").refused(t, `j.csv:3: submit: "5" is a number, but line 2 has a date`)
	submittedAt("5", "6", "2024-07-01").refused(t, "j.csv:4: submit: \"2024-07-01\" is a date, but line 2")
	submittedAt("", "2024-07-01").refused(t, "j.csv:2: submit is empty")
	submittedAt("2024-03-31 02:30").with(paris).refused(t, "was skipped by the clocks in Europe/Paris")
	submittedAt("5").with(settings{"time_zone": "Paris"}).refused(t, "is not a time zone")
}

func TestDeadlinesThatLookLikeUnixTimesAreRefused(t *testing.T) {
	file := saved("j.csv", "submit,runtime,deadline\n1700000000,5,1700000060\n")
	file.refused(t, "set workload.map: {deadline: deadline - submit}")
	for formula, want := range map[string]float64{"deadline - submit": 60, "deadline * 1": 1700000060} {
		same(t, formula, file.with(settings{"map.deadline": formula}).jobs(t).Deadline, []float64{want})
	}
}

func TestDeadlinesAsDatesAndTimesAsDurations(t *testing.T) {
	w := saved("j.csv", "deadline,submit,runtime,limit\n2024-07-02,2024-07-01 12:00,90min,2-00:00:00\n").jobs(t)
	same(t, "times", [][]float64{w.Deadline, w.Length, w.Limit}, [][]float64{{43200}, {5400}, {172800}})
	saved("j.csv", "runtime\n1:30\n").refused(t, "is ambiguous: write 1:30:00 for hours and minutes")
	saved("j.csv", "runtime,deadline\n1,2024-07-02\n").refused(t, "the job's submit time is none")
	saved("j.csv", "submit,runtime,deadline\n2024-07-03,1,2024-07-02\n").refused(t, "is not after")
}
