package calendar

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func TestAnOfficeWeek(t *testing.T) {
	c := Calendar{PeakFrom: 9, PeakTo: 17, Holidays: [7]bool{5: true, 6: true}}
	w := NewWeek(&c, &model.Resource{PeakLoad: 0.5, HolidayLoad: 0.75})
	for name, c := range map[string]struct{ got, want float64 }{
		"Monday":               {w.Usable(0, day), (16 + 8*0.5) * hour},
		"the weekend":          {w.Usable(5*day, week), 48 * 0.25 * hour},
		"two hours from 08:00": {w.After(8*hour, 2*hour), 11 * hour},
		"the mean share":       {w.MeanShare(), (5*20 + 12) / 168.0},
		"endless work":         {w.After(0, math.Inf(1)), math.Inf(1)},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestWithoutLoadAllTimeIsUsable(t *testing.T) {
	w := NewWeek(&Calendar{PeakFrom: 9, PeakTo: 17}, &model.Resource{TimeZone: 3})
	if w != nil || w.Usable(2, 7) != 5 || w.After(2, 5) != 7 || w.MeanShare() != 1 {
		t.Errorf("the week is %+v", w)
	}
}

// step is the unit of every time in the random test, so that the load is constant within one.
const step = hour / 4

// loadAt reads the load at a time straight from the calendar.
func loadAt(c *Calendar, r *model.Resource, time int) float64 {
	local := time + int(c.Start) + int(r.TimeZone*hour) + week
	hourOfDay := float64(local%day) / hour
	isPeak := c.PeakFrom <= hourOfDay && hourOfDay < c.PeakTo
	if c.PeakFrom > c.PeakTo {
		isPeak = c.PeakFrom <= hourOfDay || hourOfDay < c.PeakTo
	}
	switch {
	case c.Holidays[local/day%7]:
		return r.HolidayLoad
	case isPeak:
		return r.PeakLoad
	}
	return r.OffPeakLoad
}

func TestUsableAndAfterAgreeWithSteppingThroughTheWeeks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	load := func() float64 { return 0.95 * random.Float64() }
	for range 200 {
		c := Calendar{
			Start:    float64(random.IntN(2*week/step) * step),
			PeakFrom: float64(random.IntN(49)) / 2,
			PeakTo:   float64(random.IntN(49)) / 2,
		}
		for weekday := range c.Holidays {
			c.Holidays[weekday] = random.IntN(4) == 0
		}
		r := model.Resource{
			TimeZone: float64(random.IntN(49)-24) / 2, PeakLoad: load(), OffPeakLoad: load(), HolidayLoad: load(),
		}
		w := NewWeek(&c, &r)
		from := random.IntN(week/step) * step
		usable := 0.0
		for to := from + step; to < from+2*week; to += step {
			usable += float64(step * (1 - loadAt(&c, &r, to-step)))
			if got := w.Usable(float64(from), float64(to)); !(math.Abs(got-usable) < 1e-5) {
				t.Fatalf("%+v, %+v: Usable(%d, %d) is %v, want %v", c, r, from, to, got, usable)
			}
			if got := w.After(float64(from), usable); !(math.Abs(got-float64(to)) < 1e-4) {
				t.Fatalf("%+v, %+v: After(%d, %v) is %v, want %d", c, r, from, usable, got, to)
			}
		}
	}
}
