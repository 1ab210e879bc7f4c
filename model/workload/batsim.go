package workload

import (
	"cmp"
	"fmt"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
)

const maxProfileDepth = 100

type batsimJob struct {
	ID       input.ID     `json:"id"`
	Submit   *float64     `json:"subtime"`
	Cores    *float64     `json:"res"`
	Profile  input.ID     `json:"profile"`
	Walltime float64      `json:"walltime"`
	User     input.ID     `json:"user"`
	Others   input.Others `json:",embed"`
}

func (j batsimJob) Check() error {
	return cmp.Or(j.Others.RefuseNear("walltime"), checkID("id", j.ID), checkAmount("subtime", j.Submit), checkAmount("res", j.Cores), checkID("profile", j.Profile))
}

type batsimProfile struct {
	Type     string     `json:"type"`
	Delay    *float64   `json:"delay"`
	Sequence []input.ID `json:"seq"`
	Repeat   *float64   `json:"repeat"`
}

func readBatsim(text *input.Text, d *document) (*model.Workload, error) {
	log, times := newLogBuilder(len(d.Jobs)), profileTimes{d.Profiles, map[input.ID]float64{}}
	for i, j := range d.Jobs {
		run, err := times.of(j.Profile, 0)
		if err != nil {
			return nil, text.ErrorAt(item("/jobs", i), "%v", err)
		}
		rec := record{submit: *j.Submit, wait: unknown, run: run, requested: j.Walltime, width: *j.Cores}
		if reason := rec.unusable(); reason != "" {
			log.drop(reason, 1)
			continue
		}
		job, err := log.add(&rec)
		if err != nil {
			return nil, text.ErrorAt(item("/jobs", i), "%v", err)
		}
		log.ids.addName(job, string(j.ID))
		log.users.add(job, []byte(j.User), 0)
	}
	if !isInteger(d.Cores) || d.Cores < 0 || d.Cores > model.MaxCores {
		return nil, text.ErrorAt("/nb_res", "%v is not a whole number up to %d", d.Cores, model.MaxCores)
	}
	w := log.finish()
	w.Trace.Cores = int(d.Cores)
	return w, nil
}

// profileTimes works out each profile's run time once.
type profileTimes struct {
	profiles map[string]batsimProfile
	known    map[input.ID]float64
}

func (t profileTimes) of(name input.ID, depth int) (seconds float64, err error) {
	if seconds, ok := t.known[name]; ok {
		return seconds, nil
	}
	p, ok := t.profiles[string(name)]
	switch kind := input.Fold(p.Type); {
	case !ok:
		return 0, fmt.Errorf("no profile is named %s", input.Quote(string(name)))
	case depth == maxProfileDepth:
		return 0, fmt.Errorf("profile %s holds itself, or is nested deeper than the limit of %d", name, maxProfileDepth)
	case kind == "delay" || kind == "delayprofile":
		if err := checkAmount("delay", p.Delay); err != nil {
			return 0, fmt.Errorf("profile %s: %w", name, err)
		}
		seconds = *p.Delay
	case kind == "composed" || kind == "sequentialcompositionprofile":
		seconds, err = t.ofSequence(p, depth)
	default:
		return 0, fmt.Errorf("profile %s is of type %s, whose run time needs Batsim's platform; only delays and sequences of them are read", name, input.Quote(p.Type))
	}
	t.known[name] = seconds
	return seconds, err
}

func (t profileTimes) ofSequence(p batsimProfile, depth int) (seconds float64, err error) {
	for _, name := range p.Sequence {
		part, err := t.of(name, depth+1)
		if err != nil {
			return 0, err
		}
		seconds += part
	}
	if p.Repeat != nil {
		seconds *= *p.Repeat
	}
	return seconds, checkAmount("the run time of a sequence", &seconds)
}
