package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// floatLines is the most lines that fit a float, with its caption and notes.
const floatLines = 35

// On a page that is narrower than the article class's, a float shrinks if the document has loaded graphicx.
const (
	floatFrame = `\begin{table}[tbp]
\centering
%s\smallskip
\ifdefined\gridsweepbox\else\newsavebox\gridsweepbox\fi
%s\end{table}
`
	// This takes a style, column layout, head and body.
	floatPart = `\sbox\gridsweepbox{%s\begin{tabular}{%s}
%s%s\end{tabular}}
\ifdefined\resizebox\ifdim\wd\gridsweepbox>\linewidth
\sbox\gridsweepbox{\resizebox{\linewidth}{!}{\usebox\gridsweepbox}}\fi\fi
\usebox\gridsweepbox
`
	// This takes a caption too.
	longPart = `{%[1]s\begin{longtable}{%[2]s}
%[5]s\\
%[3]s\endfirsthead
%[3]s\endhead
%[4]s\end{longtable}}
`
)

// sameNumber gives a continuation the number of the table before it.
const sameNumber = "\\addtocounter{table}{-1}\n"

// tableLaTeX returns a booktabs table to \input, which fits the width of the text.
func tableLaTeX(v *tableView, item Item) []byte {
	title := tex(unnumbered(item.Title))
	frame := latexFrame{
		caption: fmt.Sprintf(`\caption{%s}\label{tab:%s}`, title, v.ID),
		again:   `\caption[]{` + title + ` (continued)}`, notes: v.latexNotes(item),
	}
	packages, set := "booktabs", frame.floats
	if v.Long {
		packages, set = "booktabs,longtable", frame.longTables
	}
	table := set(fit(v))
	if strings.Contains(table, `\gridsweepchar{`) {
		table = letterMacro + table
	}
	return []byte("% Needs \\usepackage{" + packages + "}\n" + table)
}

// A latexFrame is what stands around a table's parts. All but the first have the caption again.
type latexFrame struct{ caption, again, notes string }

func (f latexFrame) longTables(parts []*part) string {
	var written []string
	caption := f.caption
	for _, p := range parts {
		written = append(written, fmt.Sprintf(longPart, p.style.commands, p.layout(), p.head(), p.body(true), caption))
		caption = f.again
	}
	return strings.Join(written, sameNumber) + f.notes
}

// floats fills as many as it takes. Unlike a longtable, they suit a document of two columns.
func (f latexFrame) floats(parts []*part) (latex string) {
	const emsInLine, mostWaiting = 32, 16
	room := floatLines - math.Ceil(ems(f.again)/emsInLine)
	var contents []string
	used := 0.0
	for _, whole := range parts {
		for _, p := range whole.within(room) {
			if used += p.lines(); contents == nil || used > room {
				contents, used = append(contents, ""), p.lines()
			} else {
				contents[len(contents)-1] += "\\par\\medskip\n"
			}
			contents[len(contents)-1] += fmt.Sprintf(floatPart, p.style.commands, p.layout(), p.head(), p.body(false))
		}
	}
	if used+ems(f.notes)/emsInLine > room {
		contents = append(contents, "")
	}
	contents[len(contents)-1] += f.notes
	caption := f.caption
	for i, content := range contents {
		latex += fmt.Sprintf(floatFrame, caption, content)
		caption = sameNumber + f.again
		if i%mostWaiting == mostWaiting-1 { // LaTeX holds only so many floats
			latex += "\\clearpage\n"
		}
	}
	return latex
}

// unnumbered drops the "Table 3:" of a title, since LaTeX numbers a caption itself.
func unnumbered(title string) string {
	var number int
	if _, err := fmt.Sscanf(title, "Table %d:", &number); err == nil {
		_, rest, _ := strings.Cut(title, ":")
		return cmp.Or(strings.TrimSpace(rest), title)
	}
	return title
}

func alignment(words bool) string {
	if words {
		return "l"
	}
	return "r"
}

func (p *part) layout() string {
	layout := strings.Repeat("l", len(p.axes))
	for _, c := range p.columns {
		layout += alignment(c.Words)
	}
	return cmp.Or(layout, "l")
}

// latex sets a block's lines in one cell, aligned with its neighbours at the top (t) or bottom (b).
func (b block) latex(edge, alignment string) string {
	if len(b.lines) < 2 {
		return strings.Join(b.lines, "")
	}
	return `\begin{tabular}[` + edge + `]{@{}` + alignment + `@{}}` + strings.Join(b.lines, `\\`) + `\end{tabular}`
}

func (p *part) head() string {
	head := "\\toprule\n"
	for depth, level := range p.levels {
		cells, rules := make([]string, len(p.axes)), ""
		innermost := depth == len(p.levels)-1
		for i, axis := range p.axes {
			if innermost {
				cells[i] = axis.latex("b", "l")
			}
		}
		for i, h := range level {
			switch first, text := len(p.axes)+i+1, p.heading(depth, i); {
			case innermost:
				cells = append(cells, text.latex("b", alignment(h.Words)))
			case h.Span > 0:
				cells = append(cells, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, h.Span, text.latex("b", "c")))
				if h.Text != "" {
					rules += fmt.Sprintf("\\cmidrule(lr){%d-%d}\n", first, first+h.Span-1)
				}
			}
		}
		head += latexRow(cells) + rules
	}
	return head + "\\midrule\n"
}

func latexRow(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }

// body gives every row all its labels if it may be the first on a page.
func (p *part) body(breaks bool) string {
	var body strings.Builder
	for r, row := range p.rows {
		if row.Starts {
			body.WriteString("\\addlinespace\n")
		}
		cells := make([]string, len(p.axes))
		for i, h := range row.Labels {
			if breaks || r == 0 || h.Span > 0 {
				cells[i] = p.labels[r][i].latex("t", "l")
			}
		}
		for _, c := range p.columns {
			cells = append(cells, c.cells[r].latex("t", alignment(c.Words)))
		}
		body.WriteString(latexRow(cells))
	}
	return body.String() + "\\bottomrule\n"
}

// block sets a cell's small print beside its value, or in a compact style under it.
func (c cellView) block(s style) block {
	const bold, small = 1.17, .95
	b := newBlock(c.Shown, s.widestCell)
	last := len(b.lines) - 1
	if c.Best {
		b.lines[last], b.width = `\textbf{`+b.lines[last]+`}`, bold*b.width
	}
	// A paper's table has no use for a tick on every cell.
	if signs := strings.ReplaceAll(c.Signs, "✓", "") + c.Mark; signs != "" {
		b.lines[last] += `\textsuperscript{` + tex(signs) + `}`
		b.width += small * ems(signs)
	}
	add := func(applies bool, text string) {
		if !applies {
			return
		}
		more := newBlock(text, s.widestCell)
		for _, line := range more.lines {
			if line = `{\scriptsize ` + line + "}"; s.isCompact {
				b.lines, b.width = append(b.lines, line), max(b.width, small*more.width)
			} else {
				b.lines[last], b.width = b.lines[last]+" "+line, b.width+small*more.width
			}
		}
	}
	add(c.Low != "", "["+withMinus(c.Low)+", "+withMinus(c.High)+"]")
	add(c.Brief != "", c.Brief)
	add(c.Beside != "", "("+c.Beside+")")
	return b
}

func (v *tableView) latexNotes(item Item) string {
	var notes []string
	for _, k := range v.Key {
		if k.Mark != "✓" || v.Signs {
			notes = append(notes, tex(k.Mark+" "+k.Text+"."))
		}
	}
	for _, f := range v.Footnotes {
		notes = append(notes, `\textsuperscript{`+f.Mark+`}`+tex(strings.TrimSuffix(f.Text, ".")+"."))
	}
	for _, note := range append(slices.Clone(item.Notes), v.Cut) {
		if note != "" {
			notes = append(notes, tex(note))
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "\\par\\smallskip{\\footnotesize\\raggedright\n" + strings.Join(notes, "\n") + "\\par}\n"
}
