package page

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

func TestLaTeXFollowsThePapersLayout(t *testing.T) {
	got := string(tableLaTeX(layOut(paperTable(), "paper", maxRows), Item{Title: "Paper"}))
	const want = `\toprule
 &  & \multicolumn{2}{c}{With grouping} & \multicolumn{1}{c}{Without} \\
\cmidrule(lr){3-4}
\cmidrule(lr){5-5}
Granularity & Jobs & Groups & Time (s) & Time (s) \\
\midrule
5 & 100 & 4 & \textbf{54.25} & $-$3.50\textsuperscript{$\bigtriangleup$} {\scriptsize {[}$-$4.00, $-$3.00{]}} \\
 & 200 & 9\textsuperscript{$\neq$a} {\scriptsize (8)} & failed\textsuperscript{b} & n/a \\
\addlinespace
10 & 200 & 2\textsuperscript{a} & 7.00\textsuperscript{\dag{}} &  \\
\bottomrule
`
	if !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

// compile sets some items' tables in a document, and returns pdfLaTeX's last messages and the text of the PDF.
func compile(t *testing.T, preamble string, items []Item) (log, printed string) {
	t.Helper()
	pdflatex, pdftotext := testenv.Tool(t, "pdflatex"), testenv.Tool(t, "pdftotext")
	folder := t.TempDir()
	if _, err := Write(folder, &Page{Items: items}); err != nil {
		t.Fatal(err)
	}
	tables, _ := filepath.Glob(filepath.Join(folder, Downloads, "*.tex"))
	document := preamble + `\begin{document}\listoftables`
	for _, table := range tables {
		document += `\input{` + Downloads + "/" + filepath.Base(table) + `}\clearpage`
	}
	if err := os.WriteFile(filepath.Join(folder, "main.tex"), []byte(document+`\end{document}`), 0o666); err != nil {
		t.Fatal(err)
	}
	run := func(arguments ...string) string {
		command := exec.CommandContext(t.Context(), arguments[0], arguments[1:]...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output[max(0, len(output)-1500):])
		}
		return string(output)
	}
	// The second pass reads the captions back, and the first need make no PDF.
	for _, mode := range []string{"-draftmode", "-output-format=pdf"} {
		log = run(pdflatex, mode, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex")
	}
	return log, run(pdftotext, "main.pdf", "-")
}

func TestLaTeXCompilesWithAnyText(t *testing.T) {
	letters := &Table{RowAxes: []string{"Letters"}}
	for first := rune(0); first < 0x2800; first += 32 {
		var row []rune
		for r := first; r < first+32; r++ {
			row = append(row, r)
		}
		letters.Rows = append(letters.Rows, Row{Labels: []string{string(row)}})
	}
	p := gallery(awkward)
	p.Items = p.Items[:3+len(awkward)]
	p.Items = append(p.Items, Item{Title: "Letters", Table: letters}, Item{Title: "Empty", Table: &Table{}})
	_, printed := compile(t, `\documentclass{article}\usepackage{booktabs,longtable}`, p.Items)
	for _, want := range []string{"</script>", "50% & $x", `\input{x}`, "[U+8ABF]", "54.25"} {
		if !strings.Contains(printed, want) {
			t.Errorf("the PDF lacks %q", want)
		}
	}
}

// wideTable has a different number in each cell, and labels on some axes.
func wideTable(axes, rows, columns int) *Table {
	table := &Table{RowAxes: numbered("Granularity %d (s)", axes)}
	for c := range columns {
		labels := []string{fmt.Sprint("Heterogeneous scenario ", c/3), "Mean bounded slowdown"}
		table.Columns = append(table.Columns, Column{Labels: labels})
	}
	for r := range rows {
		row := Row{Labels: numbered(fmt.Sprint("group ", r/25, " of axis %d"), axes)}
		row.Labels[axes-1] = fmt.Sprint("push-pull with shares ", r)
		for c := range columns {
			value := fmt.Sprintf("%d.%02d", 1000+r, c)
			row.Cells = append(row.Cells, Cell{Text: value, Low: "-999.99", High: "9999.99", Best: r == c, Tone: Good})
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func TestLaTeXFitsThePage(t *testing.T) {
	wordy := &Table{RowAxes: []string{"Run"}, Columns: []Column{{Labels: []string{"Cause"}, Words: true}}}
	wordy.Rows = []Row{{[]string{strings.Repeat("a/long/path", 12)}, []Cell{{Text: strings.Repeat("Why not? ", 40)}}}}
	short := []Item{
		{Title: "Wide", Table: wideTable(1, 3, 9)}, {Title: "Wordy", Table: wordy},
		{Title: "Labels", Table: wideTable(5, 4, 4)}, {Title: "Many floats", Table: wideTable(1, 40, 60)},
		{Title: "Tall", Table: wideTable(1, 40, 1), Notes: []string{strings.Repeat("A note. ", 99)}},
	}
	all := append([]Item{{Title: "Long", Table: wideTable(2, 45, 8)}}, short...)
	for preamble, items := range map[string][]Item{
		`\documentclass{article}\usepackage{booktabs,longtable}`:           all,
		`\documentclass[12pt]{article}\usepackage{booktabs,longtable}`:     all,
		`\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}`: short,
	} {
		log, printed := compile(t, preamble, items)
		if faults := regexp.MustCompile(`Overfull.*|Float too large.*`).FindAllString(log, -1); faults != nil {
			t.Errorf("%s: %q", preamble, faults)
		}
		for _, item := range items {
			for _, row := range item.Table.Rows {
				for _, cell := range row.Cells {
					if want := strings.Fields(cell.Text)[0]; !strings.Contains(printed, want) {
						t.Fatalf("%s: %s lacks %s", preamble, item.Title, want)
					}
				}
			}
		}
		if extra := fmt.Sprintf("Table %d:", len(items)+1); strings.Contains(printed, extra) {
			t.Errorf("%s: the parts of a table have numbers of their own", preamble)
		}
	}
}

func TestCaptionsAreNotNumberedTwice(t *testing.T) {
	for title, want := range map[string]string{
		"Table 3: a: b": "a: b", "Table 3": "Table 3", "Table 3:": "Table 3:", "Table of 3: a": "Table of 3: a",
	} {
		if got := unnumbered(title); got != want {
			t.Errorf("%q gives %q, want %q", title, got, want)
		}
	}
}
