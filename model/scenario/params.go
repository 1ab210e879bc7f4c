package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/calendar"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
)

// LoneJobsKey is the parameter that makes a job sent alone a bundle of one, in the details per bundle.
const LoneJobsKey = "simulator.list_lone_jobs"

const (
	referenceKey     = "workload.reference_mips"
	startKey         = "simulator.start"
	estimateErrorKey = "information.estimate_error"
	networkKey       = "network.model"
	maxEventsKey     = "simulator.max_events"
	maxMemoryKey     = "simulator.max_memory"
	holidaysKey      = "calendar.holidays"
)

func seconds(key, help string) param.Param {
	const longest = 1e15 // 30 million years; sums of such times stay finite
	return param.Param{
		Key: key, Type: param.Float, Unit: param.Seconds, Default: 0.0,
		Min: param.Bound(0), Max: param.Bound(longest), Help: help,
	}
}

func hourOfDay(key string, usual float64, help string) param.Param {
	return param.Param{
		Key: key, Type: param.Float, Unit: "h", Default: usual,
		Min: param.Bound(0), Max: param.Bound(24), Help: help,
	}
}

func workloadParams() []param.Param {
	return []param.Param{{
		Key: referenceKey, Type: param.Float, Unit: "MIPS",
		Min: param.Bound(model.MinMIPS), Max: param.Bound(model.MaxMIPS),
		Help: "Speed at which run times and estimates in seconds hold, an ETC matrix's aside, " +
			"and at which a stretch gives a deadline. Without it, the first resource's.",
	}}
}

func platformParams() []param.Param {
	return []param.Param{seconds("platform.overhead", "Time that each dispatch adds to total_time. It delays nothing.")}
}

func simulatorParams() []param.Param {
	return []param.Param{
		{Key: networkKey, Type: param.String, Default: model.Fair,
			Choices: []string{model.Fair, model.Serial, model.Delay, model.NoNetwork},
			Help: "fair: latency, then max-min sharing of links. serial: one message at a time each way. " +
				"delay: latency plus size over bandwidth, without contention. none: transfers take no time."},
		{Key: "network.bandwidth", Type: param.Float, Unit: param.BytesPerSecond, Min: param.Bound(model.MinBandwidth),
			Help: "Bandwidth of the broker's own link, each way. Without it, unlimited."},
		seconds("network.latency", "Latency of the broker's own link."),
		seconds(startKey, "Added to every submit time."),
		{Key: maxEventsKey, Type: param.Int, Min: param.Bound(1), Max: param.Bound(1e15),
			Help: fmt.Sprintf("A run fails at this many events, plus %d for each job. Without it, %d.",
				engine.EventsPerJob, engine.DefaultMaxEvents)},
		{Key: maxMemoryKey, Type: param.Float, Unit: param.Bytes, Min: param.Bound(1e6), Max: param.Bound(1e15),
			Help: fmt.Sprintf("A run fails at once if it would need more memory than this. Without it, %s.",
				humanize.Bytes(defaultMaxMemory))},
		{Key: LoneJobsKey, Type: param.Bool,
			Help: "Whether the details per bundle also list each job that was sent alone, as job ID. " +
				"Without it, they do not."},
		seconds("calendar.start", "Time from Monday 00:00 UTC to time 0. With 0, jobs that have dates keep them."),
		hourOfDay("calendar.peak_from", 9, "Local hour at which a resource's peak load begins."),
		hourOfDay("calendar.peak_to", 17, "Local hour at which it ends."),
		{Key: holidaysKey, Type: param.String, Default: "saturday sunday",
			Help: "Days of the week on which a resource has its holiday load, or none."},
	}
}

func brokerParams() []param.Param {
	return []param.Param{
		seconds("launcher.detection", "Time that the launcher takes to notice a job lost in a silent failure."),
		{Key: "launcher.max_attempts", Type: param.Int, Default: int64(100), Min: param.Bound(1), Max: param.Bound(1e6),
			Help: "A job that is lost this many times fails."},
		seconds("information.refresh",
			"Interval, from the first submit, at which resources report whether they are up and how loaded. "+
				"0 keeps the reports current."),
		{Key: estimateErrorKey, Type: param.Float, Default: 0.0, Min: param.Bound(0), Max: param.Bound(100),
			Help: "Coefficient of variation of a log-normal factor, with mean 1, " +
				"on every run time that schedulers and policies expect."},
	}
}

// configure copies into a setup the parameters that the engine takes unchanged.
func configure(s *engine.Setup, v param.Values) (err error) {
	s.Overhead = v.Float("platform.overhead")
	s.MaxEvents = cmp.Or(v.Int(maxEventsKey), engine.DefaultMaxEvents)
	s.Network = model.Network{
		Model:     v.String(networkKey),
		Bandwidth: v.Float("network.bandwidth"),
		Latency:   v.Float("network.latency"),
	}
	s.Detection = v.Float("launcher.detection")
	s.MaxAttempts = v.Int("launcher.max_attempts")
	s.Refresh = v.Float("information.refresh")
	s.Calendar = calendar.Calendar{
		Start:    v.Float("calendar.start"),
		PeakFrom: v.Float("calendar.peak_from"),
		PeakTo:   v.Float("calendar.peak_to"),
	}
	s.Calendar.Holidays, err = parseDays(v.String(holidaysKey))
	return err
}

// parseDays reads names of days, whole or cut to three letters or more.
func parseDays(text string) (marked [7]bool, err error) {
	days := [...]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
	isSeparator := func(r rune) bool { return r == ' ' || r == ',' }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		day := slices.IndexFunc(days[:], func(name string) bool { return strings.HasPrefix(name, word) })
		if day >= 0 && len(word) >= 3 {
			marked[day] = true
		} else if word != "none" {
			return marked, param.ErrorIn(holidaysKey, "%q is not a day of the week", word)
		}
	}
	return marked, nil
}
