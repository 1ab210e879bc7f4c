package scenario_test

import (
	"maps"
	"testing"
)

func TestCalendarLoadFollowsTheJobsDates(t *testing.T) {
	const offPeak, peak, holiday = 100, 200, 400
	// Its time 0 is Saturday, 2 March 2024.
	swf := file("j.swf", "; UnixStartTime: 1709337600\n1 36000 0 100 1 -1 -1 1 -1 -1 1 1 1 1 1 1 -1 -1\n")
	for _, c := range []struct {
		submit string
		more   settings
		want   float64
	}{
		{"0", nil, offPeak},
		{"36000", nil, peak},
		{"2024-03-01 10:00", nil, peak},
		{"2024-03-02 10:00", nil, holiday},
		{"1709373600", nil, holiday},
		{"0", settings{"workload.file": swf}, holiday},
		{"2024-03-01 09:30", settings{"workload.time_zone": "Europe/Paris"}, offPeak},
		{"2024-03-01 10:00", settings{"simulator.start": 86400}, holiday},
		{"2024-03-02 10:00", settings{"calendar.start": 36000}, peak},
		{"2024-03-02 10:00", settings{"calendar.start": 604800}, offPeak},
	} {
		set := settings{
			"workload.file": file("j.csv", "submit,runtime\n"+c.submit+",100\n"),
			"platform.file": file("p.csv", "mips,peak_load,holiday_load\n1,0.5,0.75\n"),
		}
		maps.Copy(set, c.more)
		if got := run(t, set).Value("makespan"); got != c.want {
			t.Errorf("%+v: the job takes %v s", c, got)
		}
	}
}
