package diff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
)

// The tables of a history folder.
const (
	NightsFile = "nights.parquet"
	MovesFile  = "moves.parquet"
)

// verdictMetric is the Metric of a Move of a published cell's or claim's verdict.
const verdictMetric = "verdict"

// mostFollowed bounds the combinations of parameters of a sweep in a history.
const mostFollowed = 100_000

// History is the log of a series of checks, oldest first.
type History struct {
	Nights []Night
	Moves  []Move
}

// Night is one check of one sweep. Time is in RFC 3339 form, in UTC. Sweep is ""
// for a check that ended without saying which sweeps it was for.
type Night struct {
	Time, Version, Sweep string
	// Moved counts the results that differ from the check before.
	Runs, Moved int
	// Passed says that the results agreed with the baseline.
	Passed bool
}

// Finished reports whether the check got as far as comparing.
func (n Night) Finished() bool { return n.Runs > 0 }

// Move says that one metric of a result, a mean over its replications, first
// appeared, changed or vanished. Checks that move nothing add no Move.
type Move struct {
	Time, Sweep, Result, Metric string
	// Old and New are "" where there was or is no value.
	Old, New string
}

// Checked is a sweep's results and how they compared.
type Checked struct {
	*Comparison
	Results *Set
}

// Attempt is one check's entry in the history in a folder. Each method returns
// the whole history.
type Attempt struct {
	Dir, Version string
	Started      time.Time
	// begun says that the history has a row that stands for the attempt.
	begun bool
}

func (a *Attempt) night(sweep string) Night {
	return Night{Time: a.Started.UTC().Format(time.RFC3339), Version: a.Version, Sweep: sweep}
}

// Begin records that a check has not finished, which stays true if it is killed.
// It returns nil, and writes nothing, if there is no history yet.
func (a *Attempt) Begin() (*History, error) {
	h, err := a.Stop(nil)
	a.begun = h != nil
	return h, err
}

// Stop is Begin for a check that will not finish. Its sweeps may be unknown.
func (a *Attempt) Stop(sweeps []string) (*History, error) {
	if exists, err := findHistory(a.Dir); !exists {
		return nil, err
	}
	if len(sweeps) == 0 {
		sweeps = []string{""}
	}
	return a.update(func(h *History) error {
		for _, sweep := range sweeps {
			h.Nights = append(h.Nights, a.night(sweep))
		}
		return nil
	})
}

// Finish records the check's results.
func (a *Attempt) Finish(checked []Checked) (*History, error) {
	if _, err := findHistory(a.Dir); err != nil {
		return nil, err
	}
	return a.update(func(h *History) error {
		for _, c := range checked {
			night := a.night(c.Name)
			night.Runs, night.Passed = c.Results.runs, c.Passed()
			if err := h.add(night, c.Results); err != nil {
				return err
			}
		}
		return nil
	})
}

// update lets add replace the row that Begin wrote.
func (a *Attempt) update(add func(*History) error) (*History, error) {
	if err := os.MkdirAll(a.Dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err := disk.Lock(filepath.Join(a.Dir, historyLock))
	if err != nil {
		return nil, err
	}
	defer unlock()
	h, err := readHistory(a.Dir)
	if err != nil {
		return nil, err
	}
	if at := slices.Index(h.Nights, a.night("")); a.begun && at >= 0 {
		h.Nights = slices.Delete(h.Nights, at, at+1)
	}
	if err := add(h); err != nil {
		return nil, err
	}
	if err := h.write(a.Dir); err != nil {
		return nil, err
	}
	a.begun = false
	return h, nil
}

const historyLock = ".lock"

// findHistory reports whether a folder has a history. It refuses one that has other files instead.
func findHistory(dir string) (exists bool, err error) {
	entries, err := os.ReadDir(dir)
	isOthers := func(e fs.DirEntry) bool { return e.Name() != MovesFile && !strings.HasPrefix(e.Name(), ".") }
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, param.ErrorAt(dir, 0, "cannot hold a history (%v); give --history a folder", errors.Unwrap(err))
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == NightsFile }):
		return true, nil
	case slices.ContainsFunc(entries, isOthers):
		return false, param.ErrorAt(dir, 0, "holds files that are not a history; give --history a folder of its own")
	}
	return false, nil
}

type followed struct{ result, metric string }

func (h *History) add(night Night, s *Set) error {
	last := map[followed]string{}
	var order []followed
	for _, m := range h.Moves {
		if key := (followed{m.Result, m.Metric}); m.Sweep == night.Sweep {
			last[key] = m.New
			order = append(order, key)
		}
	}
	moved := map[string]bool{}
	note := func(key followed, value string) {
		if last[key] != value {
			h.Moves = append(h.Moves, Move{night.Time, night.Sweep, key.result, key.metric, last[key], value})
			moved[key.result] = true
		}
		delete(last, key)
	}
	points := s.points()
	if len(points) > mostFollowed {
		const cause = "%s has %d combinations of parameters, and a history's limit is %d"
		return param.ErrorAt("--history", 0, cause, night.Sweep, len(points), mostFollowed)
	}
	s.follow(points, note)
	for _, key := range order {
		note(key, "") // those that are left have vanished
	}
	if len(order) > 0 {
		night.Moved = len(moved)
	}
	h.Nights = append(h.Nights, night)
	return nil
}

// follow gives the value of every result.
func (s *Set) follow(points []point, note func(key followed, value string)) {
	axes := slices.DeleteFunc(sharedAxes(s, s), func(name string) bool { return name == replicationColumn })
	label := s.labeller(axes)
	for _, p := range points {
		result := label(p.from)
		for _, c := range s.columns {
			if c.role == metric {
				note(followed{result, c.name}, formatNumber(c.mean(p)))
			}
		}
	}
	seen := map[string]bool{}
	for _, c := range s.verdicts {
		name := verdictName(c)
		for seen[name] { // two items may share a title
			name += "'"
		}
		seen[name] = true
		note(followed{name, verdictMetric}, string(c.Verdict))
	}
}
