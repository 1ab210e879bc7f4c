package sweep

import (
	"errors"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// Whether a run takes a parameter follows from its scheduler and kinds, and is
// settled for a whole shape. Whether the parameter then has an effect may depend
// on any other value, or on a file, and so is asked of each point.

// NoEffect begins the cause of the error about a parameter that no run uses.
const NoEffect = "it has no effect on any run here: "

// use is what the points of a sweep have shown of a binding whose key may have no effect.
type use struct {
	// by lists the studies in which it has one.
	by []*plan
	// unused is the first point's reason, and harmless holds if every point's is.
	unused   *param.Unused
	harmless bool
}

// findTested lists a shape's bindings whose keys may have no effect.
func (s *Sweep) findTested(sh *shape) {
	for _, b := range sh.winners {
		if b == nil || sh.slots[b.key.index] == nil {
			continue
		}
		if !b.key.testKnown {
			b.key.useTest, b.key.testKnown = s.library.UseTest(b.key.Key), true
		}
		if b.key.useTest != nil {
			sh.tested = append(sh.tested, b)
		}
	}
}

// noteUse asks about each of the point's bindings that its study has not yet used.
func (w *walker) noteUse() {
	for _, b := range w.run.shape.tested {
		if slices.Contains(b.use.by, w.plan) {
			continue
		}
		switch unused := b.key.useTest(w.run.Values); {
		case unused == nil:
			b.use.by = append(b.use.by, w.plan)
		case b.use.unused == nil:
			b.use.unused, b.use.harmless = unused, unused.Harmless
		default:
			b.use.harmless = b.use.harmless && unused.Harmless
		}
	}
}

// dropUnused makes null the point's varied parameters that have no effect. It
// reports whether the point is then the first of those that are alike.
func (w *walker) dropUnused() (first bool) {
	sh := w.run.shape
	w.unused = w.unused[:0]
	for _, b := range sh.tested {
		if b.axis == nil {
			continue
		}
		if unused := b.key.useTest(w.run.Values); unused != nil && !unused.KeepsValue {
			w.unused = append(w.unused, b)
		}
	}
	if len(w.unused) == 0 {
		return true
	}
	for _, b := range w.unused {
		w.run.Values.Slots[w.slotOf[b.key.index]] = nil
	}
	isUsed := func(b *binding) bool { return !slices.Contains(w.unused, b) }
	return !slices.ContainsFunc(sh.picks, func(p pick) bool {
		return w.rows[p.axis] > 0 && !w.plan.axes[p.axis].shaping && !slices.ContainsFunc(p.columns, isUsed)
	})
}

// isUnusedBy reports whether a binding has no effect on any run of a study, and so is null in all.
func (b *binding) isUnusedBy(p *plan) bool {
	return b.use.unused != nil && !b.use.unused.KeepsValue && !slices.Contains(b.use.by, p)
}

// checkUsed refuses a parameter that has no effect on any run. It only tells of one
// that is set, if that is harmless or another study has a use for the key.
func (l *loader) checkUsed(s *Sweep, d *document) error {
	var all []*binding
	for _, block := range append(d.blocks(), &l.overrides) {
		all = append(all, block.bindings()...)
	}
	for _, b := range all {
		saysNothing := len(b.values) == 1 && b.key.Default != nil && equal(b.values[0], b.key.Default)
		if b.use.unused == nil || len(b.use.by) > 0 || saysNothing {
			continue
		}
		used := slices.DeleteFunc(slices.Clone(all), func(other *binding) bool { return other.key != b.key || len(other.use.by) == 0 })
		if slices.ContainsFunc(used, func(other *binding) bool { return other.Place() == b.Place() }) {
			continue // a YAML anchor shares it with runs that use it
		}
		cause := NoEffect + b.use.unused.Cause
		if tolerated := len(b.values) == 1 && (b.use.harmless || len(used) > 0); !tolerated && !l.mayBeLeftBehind(b) {
			return b.Errorf("%s", cause)
		}
		if notice := b.key.Key + ": " + cause; !slices.Contains(s.Notices, notice) {
			s.Notices = append(s.Notices, notice)
		}
	}
	return nil
}

// noticeUnusedReplications tells of a seed or replications that no run draws on.
func (s *Sweep) noticeUnusedReplications() {
	if s.Seed == 1 && !slices.ContainsFunc(s.Studies, func(study Study) bool { return study.Replications > 1 }) {
		return
	}
	for run := range s.Points() {
		if run.Draws {
			return
		}
	}
	s.Notices = append(s.Notices, "seed and replications have no effect: no run draws a random number")
}

// mayBeLeftBehind reports whether --set, or an includer, may have taken away what a binding was for.
func (l *loader) mayBeLeftBehind(b *binding) bool {
	if l.overridden {
		return !slices.Contains(l.overrides.bindings(), b)
	}
	return b.Value.File != l.root.path
}

// LocateCause gives an InputError the file and line where the first of these keys
// is varied, or else set. Other errors are returned as they are.
func (s *Sweep) LocateCause(err error, keys ...string) error {
	fault, ok := errors.AsType[*param.InputError](err)
	if !ok {
		return err
	}
	var cause *binding
	s.anyShape(func(sh *shape) bool {
		for _, key := range keys {
			if k := s.keys.find(key); k != nil && sh.winners[k.index] != nil && (cause == nil || sh.varies(k) && cause.axis == nil) {
				cause = sh.winners[k.index]
			}
		}
		return false
	})
	return s.locateAt(cause, *fault)
}
