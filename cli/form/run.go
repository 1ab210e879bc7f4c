package form

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// attempt runs the entries, and notes in them what came of it. It tells of each stage.
func (s *Server) attempt(ctx context.Context, e *entries, tell func(stage string)) {
	before := *e
	a := attempt{id: rand.Text(), setup: s.setUp(&before), unused: problems{}}
	var values map[string]any
	if values, a.problems = a.setup.parse(); len(a.problems) == 0 {
		if err := a.run(ctx, values, tell); err != nil {
			a.problems[""] = err.Error()
		}
	}
	if ctx.Err() != nil {
		return // nobody is waiting for it
	}
	s.recent.keep(a)
	if e.tried = a.id; a.files != nil {
		e.shown = a.id
	}
}

// run gives the attempt its files, or else a problem. A field that other choices
// have left with no effect is set aside, with a note.
func (a *attempt) run(ctx context.Context, values map[string]any, tell func(stage string)) error {
	u := a.setup
	select {
	case u.running <- struct{}{}:
		defer func() { <-u.running }()
	default:
		return fmt.Errorf("%d runs are under way in other tabs. Cancel one or wait for it, then press Run", maxRunning)
	}
	for {
		file, err := u.write(values, a.unused)
		if err == nil {
			a.setupFiles, err = withArchive(file.files)
		}
		if err != nil {
			return err
		}
		var notices []string
		a.files, notices, err = u.simulate(ctx, file.files, tell)
		fault, isFault := errors.AsType[*param.InputError](err)
		if !isFault {
			a.sortNotices(notices)
			return err
		}
		name, message := u.blame(fault, file)
		cause, isUnused := strings.CutPrefix(message, sweep.NoEffect)
		if !isUnused || a.unused[name] != "" {
			a.problems[name] = message
			return nil
		}
		a.unused[name] = cause
	}
}

// sortNotices gives each notice to the field that it says had no effect, or else keeps it as it is.
func (a *attempt) sortNotices(notices []string) {
	inForm := strings.NewReplacer(resourcesName, a.setup.file.name)
	for _, notice := range notices {
		key, cause, isUnused := strings.Cut(notice, ": "+sweep.NoEffect)
		isOther := func(f field) bool { return f.Key != key || !a.setup.isSet(f) }
		// Where two schedulers were given the key, the notice does not say which is meant.
		given := slices.DeleteFunc(slices.Clone(a.setup.fields), isOther)
		if onSeed, isSeed := strings.CutPrefix(notice, "seed and replications have no effect: "); isSeed {
			a.unused[seedKey] = onSeed
		} else if isUnused && len(given) == 1 {
			a.unused[given[0].name()] = inFormTerms.Replace(cause)
		} else {
			a.notices = append(a.notices, inForm.Replace(a.setup.sentence(notice)))
		}
	}
}
