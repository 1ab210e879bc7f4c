package frame

import (
	"cmp"
	"slices"
)

// Key names an axis to group or sort by.
type Key struct {
	Axis string
	// Spread repeats a row that has no value under each value held by the rows
	// that agree with it on Within, which names earlier keys.
	Spread bool
	Within []string
	// Order lists values to put first. Then come numbers, rising, or else the
	// values in order of appearance.
	Order []string
}

// Level is one key of a grouping.
type Level struct {
	// Key has Spread only if some row lacked a value.
	Key
	// Values are in the order to show them in, and Codes index them entry by entry.
	Values []string
	Codes  []int32
}

// Groups holds rows sorted into cells. An entry is one appearance of a row.
type Groups struct {
	Frame *Frame
	// The cells differ on Levels, and the entries of a cell are sorted by Inner.
	Levels, Inner []*Level
	// Rows gives each entry's row.
	Rows []int32

	starts []int32
}

// Group sorts rows into one cell for each combination of the outer keys.
func (f *Frame) Group(rows []int32, outer, inner []Key) *Groups {
	g := &Groups{Frame: f, Rows: slices.Clone(rows)}
	for _, key := range slices.Concat(outer, inner) {
		g.Levels = append(g.Levels, newLevel(f.Axis(key.Axis), g.Rows, key))
		g.spreadLast()
	}
	g.sort()
	g.Levels, g.Inner = g.Levels[:len(outer):len(outer)], g.Levels[len(outer):]
	for entry := range g.Rows {
		if entry == 0 || Compare(g.Levels, entry-1, entry) != 0 {
			g.starts = append(g.starts, int32(entry))
		}
	}
	g.starts = append(g.starts, int32(len(g.Rows)))
	return g
}

func newLevel(axis *Axis, rows []int32, key Key) *Level {
	var present []int32
	local := slices.Repeat([]int32{None}, len(axis.Values))
	for _, row := range rows {
		if code := axis.Code(row); code != None && local[code] == None {
			local[code] = 0
			present = append(present, code)
		}
	}
	present = inOrder(axis, present, key.Order)
	for place, code := range present {
		local[code] = int32(place)
	}
	level := &Level{Key: key, Values: Gather(axis.Values, present), Codes: make([]int32, len(rows))}
	for entry, row := range rows {
		level.Codes[entry] = axis.Code(row)
		if level.Codes[entry] != None {
			level.Codes[entry] = local[level.Codes[entry]]
		}
	}
	return level
}

func inOrder(axis *Axis, codes []int32, first []string) []int32 {
	var positions []float64
	if axis.Positions != nil {
		positions = Gather(axis.Positions, codes)
	} else {
		positions = Numbers(Gather(axis.Values, codes))
	}
	if !slices.IsSorted(positions) {
		places := sequence(len(codes))
		slices.SortStableFunc(places, func(a, b int32) int { return cmp.Compare(positions[a], positions[b]) })
		codes = Gather(codes, places)
	}
	if len(first) > 1 {
		place := func(code int32) uint { return uint(slices.Index(first, axis.Values[code])) } // unlisted wraps to last
		slices.SortStableFunc(codes, func(a, b int32) int { return cmp.Compare(place(a), place(b)) })
	}
	return codes
}

func (g *Groups) spreadLast() {
	last := g.Levels[len(g.Levels)-1]
	last.Spread = last.Spread && len(last.Values) > 0 && slices.Contains(last.Codes, None)
	if !last.Spread {
		return
	}
	p := partition{class: make([]int32, len(g.Rows)), classes: 1}
	for _, name := range last.Within {
		if level := g.Level(name); level != nil {
			p.split(len(level.Values), level.code)
		}
	}
	held := make([][]int32, p.classes)
	for _, entry := range sortBy(sequence(len(g.Rows)), len(last.Values), last.code) {
		codes, code := &held[p.class[entry]], last.Codes[entry]
		if code != None && (len(*codes) == 0 || (*codes)[len(*codes)-1] != code) {
			*codes = append(*codes, code)
		}
	}
	var sources, codes []int32
	for entry, code := range last.Codes {
		under := last.Codes[entry : entry+1]
		if code == None && held[p.class[entry]] != nil {
			under = held[p.class[entry]]
		}
		for _, code := range under {
			sources = append(sources, int32(entry))
			codes = append(codes, code)
		}
	}
	g.rearrange(sources)
	last.Codes = codes
}

func (g *Groups) sort() {
	order := sequence(len(g.Rows))
	for _, level := range slices.Backward(g.Levels) {
		if len(level.Values) > 0 {
			order = sortBy(order, len(level.Values), level.code)
		}
	}
	if !slices.IsSorted(order) {
		g.rearrange(order)
	}
}

func (g *Groups) rearrange(entries []int32) {
	g.Rows = Gather(g.Rows, entries)
	for _, level := range g.Levels {
		level.Codes = Gather(level.Codes, entries)
	}
}

func (l *Level) code(entry int) int32 { return l.Codes[entry] }

// Value returns an entry's value, or "".
func (l *Level) Value(entry int) string {
	if l.Codes[entry] == None {
		return ""
	}
	return l.Values[l.Codes[entry]]
}

// Compare orders two entries by some levels.
func Compare(levels []*Level, a, b int) int {
	for _, level := range levels {
		if d := level.Codes[a] - level.Codes[b]; d != 0 {
			return int(d)
		}
	}
	return 0
}

// Len returns the number of cells.
func (g *Groups) Len() int { return len(g.starts) - 1 }

// Entries returns the range of a cell's entries.
func (g *Groups) Entries(cell int32) (from, to int) {
	return int(g.starts[cell]), int(g.starts[cell+1])
}

// Code returns a cell's code on one of the Levels.
func (g *Groups) Code(level *Level, cell int32) int32 { return level.Codes[g.starts[cell]] }

// Value returns a cell's value on an axis, or "". On an axis that the cells are
// not grouped by, a cell's first row stands for it.
func (g *Groups) Value(axis string, cell int32) string {
	if level := g.Level(axis); level != nil {
		return level.Value(int(g.starts[cell]))
	}
	return g.Frame.Axis(axis).Value(g.Row(cell))
}

// Row returns a cell's first row.
func (g *Groups) Row(cell int32) int32 { return g.Rows[g.starts[cell]] }

// Level returns the level of an axis that the cells are grouped by, or nil.
func (g *Groups) Level(name string) *Level {
	for _, level := range g.Levels {
		if level.Axis == name {
			return level
		}
	}
	return nil
}

// Test returns the test of whether a cell meets the filter, by its Value.
func (g *Groups) Test(filter Filter, absent Absent) func(cell int32) bool {
	return test(filter, absent, func(name string) ([]string, func(int32) int32) {
		if level := g.Level(name); level != nil {
			return level.Values, func(cell int32) int32 { return g.Code(level, cell) }
		}
		axis := g.Frame.Axis(name)
		return axis.Values, func(cell int32) int32 { return axis.Code(g.Row(cell)) }
	})
}

// Cells returns every cell.
func (g *Groups) Cells() []int32 { return sequence(g.Len()) }

// Split sorts cells into the sets that agree on the axes, in order. Axes that
// the cells are not grouped by are passed over. The sets are the caller's own.
func (g *Groups) Split(cells []int32, axes []string) [][]int32 {
	var levels []*Level
	cells = slices.Clone(cells)
	for _, name := range slices.Backward(axes) {
		if level := g.Level(name); level != nil {
			levels = append(levels, level)
			cells = sortBy(cells, len(level.Values), func(cell int) int32 { return g.Code(level, int32(cell)) })
		}
	}
	var sets [][]int32
	if len(levels) == 1 {
		sets = make([][]int32, 0, min(len(cells), len(levels[0].Values)+1))
	}
	from := 0
	for to := 1; to <= len(cells); to++ {
		if to == len(cells) || Compare(levels, int(g.starts[cells[from]]), int(g.starts[cells[to]])) != 0 {
			sets = append(sets, cells[from:to:to])
			from = to
		}
	}
	return sets
}
