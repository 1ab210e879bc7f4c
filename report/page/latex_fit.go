package page

import (
	"math"
	"slices"
)

// A style is one way to set a table in LaTeX. Its lengths are in ems, and suit the article class at 10 to 12 pt.
type style struct {
	commands  string
	isCompact bool
	// room is the width of the text, and gap that between columns.
	room, gap float64
	// Texts wrap at widestCell. All the labels of a row take at most widestLabels.
	widestCell, widestLabels float64
}

var (
	plainStyle   = style{room: 32.5, gap: 1.2, widestCell: math.Inf(1), widestLabels: math.Inf(1)}
	compactStyle = style{
		commands: `\footnotesize\setlength\tabcolsep{3pt}`, isCompact: true,
		room: 38.5, gap: .72, widestCell: 15, widestLabels: 19,
	}
)

// A block is the lines of one cell, in LaTeX.
type block struct {
	lines []string
	width float64
}

func newBlock(text string, widest float64) (b block) {
	for _, line := range wrap(text, widest) {
		b.lines, b.width = append(b.lines, tex(line)), max(b.width, ems(line))
	}
	return b
}

// A part is some neighbouring columns of a table, with all of its rows and their labels.
type part struct {
	style style
	rows  []rowView
	// axes heads the labels, which are by row.
	axes       []block
	labels     [][]block
	labelWidth float64
	columns    []partColumn
	levels     [][]heading
}

type partColumn struct {
	Column
	cells []block
	width float64
}

// fit sets a table as it is if there is room. Otherwise it takes small type and wraps
// the texts, and the columns that are still left over go to further parts.
func fit(v *tableView) (parts []*part) {
	if whole := newPart(v, plainStyle); whole.width() <= plainStyle.room {
		return []*part{whole}
	}
	whole := newPart(v, compactStyle)
	for from, to := 0, 0; to < len(whole.columns) || parts == nil; from = to {
		to = min(from+1, len(whole.columns))
		for to < len(whole.columns) && whole.slice(from, to+1).width() <= compactStyle.room {
			to++
		}
		for start := to; start > from && to < len(whole.columns); start-- {
			if v.Head[len(v.Head)-1][start].Starts { // a group stays together if it can
				to = start
				break
			}
		}
		parts = append(parts, whole.slice(from, to))
	}
	return parts
}

func newPart(v *tableView, s style) *part {
	p := &part{style: s, rows: v.Rows, levels: v.Head, labels: make([][]block, len(v.Rows))}
	for depth, widest := range labelWidths(v, s) {
		p.axes = append(p.axes, newBlock(v.RowAxes[depth], widest))
		for r, row := range v.Rows {
			p.labels[r] = append(p.labels[r], newBlock(row.Names[depth], widest))
		}
		p.labelWidth += widest + s.gap
	}
	for i, column := range v.Columns {
		c := partColumn{Column: column, width: s.headingWidth(v.Head[len(v.Head)-1][i].Text)}
		for _, row := range v.Rows {
			b := row.Cells[i].block(s)
			c.cells, c.width = append(c.cells, b), max(c.width, b.width)
		}
		p.columns = append(p.columns, c)
	}
	return p
}

// headingWidth is the least that a heading needs. A compact one takes up to three lines, or so.
func (s style) headingWidth(text string) float64 {
	if !s.isCompact {
		return ems(text)
	}
	return min(s.widestCell, max(widestWord(text), ems(text)/3))
}

// labelWidths narrows the widest columns of labels until they leave room for values.
func labelWidths(v *tableView, s style) []float64 {
	widths := make([]float64, len(v.RowAxes))
	total := 0.0
	for depth, axis := range v.RowAxes {
		widths[depth] = s.headingWidth(axis)
		for _, row := range v.Rows {
			widths[depth] = max(widths[depth], min(s.widestCell, ems(row.Names[depth])))
		}
		total += widths[depth] + s.gap
	}
	const step = .5
	for ; total > s.widestLabels; total -= step {
		widths[slices.Index(widths, slices.Max(widths))] -= step
	}
	return widths
}

func (p part) slice(from, to int) *part {
	p.columns = p.columns[from:to]
	v := new(tableView)
	for _, c := range p.columns {
		v.Columns = append(v.Columns, c.Column)
	}
	v.layOutHead()
	p.levels = v.Head
	return &p
}

// within halves a part by its rows until each piece has at most so many lines.
func (p *part) within(lines float64) []*part {
	half := len(p.rows) / 2
	if half == 0 || p.lines() <= lines {
		return []*part{p}
	}
	return append(p.someRows(0, half).within(lines), p.someRows(half, len(p.rows)).within(lines)...)
}

func (p part) someRows(from, to int) *part {
	p.rows, p.labels, p.columns = p.rows[from:to], p.labels[from:to], slices.Clone(p.columns)
	for i := range p.columns {
		p.columns[i].cells = p.columns[i].cells[from:to]
	}
	return &p
}

// under returns the width of the columns under a heading.
func (p *part) under(depth, column int) float64 {
	span := p.columns[column : column+p.levels[depth][column].Span]
	width := float64(len(span)-1) * p.style.gap
	for _, c := range span {
		width += c.width
	}
	return width
}

func (p *part) heading(depth, column int) block {
	text := p.levels[depth][column].Text
	return newBlock(text, max(p.under(depth, column), p.style.headingWidth(text)))
}

// width allows for headings that are wider than their columns.
func (p *part) width() float64 {
	width := p.labelWidth
	for i, c := range p.columns {
		width += c.width + p.style.gap
		for depth, level := range p.levels {
			if level[i].Span > 0 {
				width += max(0, p.style.headingWidth(level[i].Text)-p.under(depth, i))
			}
		}
	}
	return width
}

// lines is the part's height, in lines of ordinary text.
func (p *part) lines() float64 {
	const rules, space, compactLine = 1.5, .5, .84
	tallest := func(blocks []block) (lines int) {
		for _, b := range blocks {
			lines = max(lines, len(b.lines))
		}
		return max(1, lines)
	}
	lines, spaces := 0, rules
	for depth, level := range p.levels {
		blocks := slices.Clone(p.axes)
		for i := range level {
			blocks = append(blocks, p.heading(depth, i))
		}
		lines, spaces = lines+tallest(blocks), spaces+space
	}
	for r, row := range p.rows {
		blocks := slices.Clone(p.labels[r])
		for _, c := range p.columns {
			blocks = append(blocks, c.cells[r])
		}
		lines += tallest(blocks)
		if row.Starts {
			spaces += space
		}
	}
	if p.style.isCompact {
		return compactLine*float64(lines) + spaces
	}
	return float64(lines) + spaces
}
