package policy

import "slices"

// shortGaps remembers, by width, how far a plan has only short gaps. Few waiting attempts ever jump
// into a gap, so when all are moved up, most need then look only just before their own starts.
// Unlike lowerBounds, it outlasts the room that each move gives back.
type shortGaps []gapBound

// gapBound says that no stretch with these cores free, and longer than longest, starts before until.
type gapBound struct {
	cores          int32
	longest, until float64
}

// earliest is profile.earliest for an attempt that holds a reservation.
func (g *shortGaps) earliest(free profile, r *reservation) float64 {
	at := 0
	for at < len(*g) && (*g)[at].cores < r.cores { // each gain scans them anyway
		at++
	}
	if at == len(*g) || (*g)[at].cores != r.cores {
		*g = slices.Insert(*g, at, gapBound{cores: r.cores})
	}
	b := &(*g)[at]
	if r.seconds <= b.longest {
		b.longest, b.until = 0, 0
	}
	start, longest := free.search(r.cores, r.seconds, min(b.until, b.clearOf(r.start)), r.start)
	if start > b.until {
		b.longest, b.until = max(b.longest, longest), start
	}
	return start
}

// clearOf returns a time before which a stretch that is just too long starts, if it ends before this one.
func (b *gapBound) clearOf(time float64) float64 {
	const margin = 1e-9 // far above model.Rounding
	return float64(time*(1-margin)) - float64(b.longest*(1+margin))
}

// gain takes note that the plan has more room from a time on, up to this many cores.
func (g shortGaps) gain(from float64, cores int32) {
	for i := 0; i < len(g) && g[i].cores <= cores; i++ {
		g[i].until = min(g[i].until, g[i].clearOf(from))
	}
}
