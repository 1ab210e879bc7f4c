package page

import (
	"fmt"
	"strings"
	"unicode"
)

// The macro for letters that pdfLaTeX lacks shows their code points there, and
// the letters themselves under XeLaTeX and LuaLaTeX.
const letterMacro = `\providecommand{\gridsweepchar}[2]{\ifdefined\Umathcode#2\else[U+#1]\fi}` + "\n"

// tex makes text safe for LaTeX with no packages. A row may start with it, so
// [ and * are in braces.
func tex(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range withMinus(text) {
		switch command := texCommand(r); {
		case command != "":
			out.WriteString(command)
		case unicode.IsControl(r) || unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == previous && (r == '-' || r == ',' || r == '\''): // these would form ligatures
			out.WriteString("{}" + string(r))
		case isPlainInTeX(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\gridsweepchar{%04X}{%c}`, r, r)
		}
		previous = r
	}
	return out.String()
}

// withMinus gives a negative number its proper sign.
func withMinus(text string) string {
	if strings.HasPrefix(text, "-") && isNumber(text) {
		return "−" + text[1:]
	}
	return text
}

func isPlainInTeX(r rune) bool {
	isLatin := r >= 'À' && r <= 'ž' && !strings.ContainsRune("ÐðÞþĄąĘęĮįŲųĐđŊŋĦħĸĿŀŉŦŧ", r)
	return r < unicode.MaxASCII || isLatin || strings.ContainsRune("–—‘’“”…§°±·µ", r)
}

func texCommand(r rune) string {
	switch r {
	case '&', '%', '$', '#', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*':
		return "{" + string(r) + "}"
	}
	return texCommands[r]
}

var texCommands = map[rune]string{
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '`': `\textasciigrave{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '"': `\texttt{\char34}`,
	'−': `$-$`, '×': `$\times$`, '≠': `$\neq$`, '≤': `$\leq$`, '≥': `$\geq$`, '≈': `$\approx$`,
	'→': `$\to$`, '∞': `$\infty$`, '†': `\dag{}`, '‡': `\ddag{}`, '¶': `\P{}`,
	'▲': `$\bigtriangleup$`, '▼': `$\bigtriangledown$`, '✓': `$\surd$`, '✗': `$\times$`,
	'α': `$\alpha$`, 'β': `$\beta$`, 'γ': `$\gamma$`, 'δ': `$\delta$`, 'Δ': `$\Delta$`, 'ε': `$\varepsilon$`,
	'λ': `$\lambda$`, 'μ': `$\mu$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`, 'τ': `$\tau$`,
}

// ems is a little more than the width of a text in Computer Modern.
func ems(text string) (width float64) {
	for _, r := range withMinus(text) {
		switch {
		case r >= '0' && r <= '9':
			width += .5
		case strings.ContainsRune("ijl.,:;'![]", r):
			width += .31
		case strings.ContainsRune(" frstI()-", r):
			width += .4
		case strings.ContainsRune("aceogz", r):
			width += .5
		case r >= 'a' && r <= 'z' && r != 'm' && r != 'w':
			width += .56
		case !isPlainInTeX(r) && texCommand(r) == "":
			width += 5 // its code point
		case r < unicode.MaxASCII && r != 'M' && r != 'W':
			width += .84
		default:
			width += 1.05
		}
	}
	return width
}

func widestWord(text string) (width float64) {
	for word := range strings.FieldsSeq(text) {
		width = max(width, ems(word))
	}
	return width
}

// wrap breaks a text into lines of at most some ems, within a word only if that is too long for any.
func wrap(text string, width float64) []string {
	if ems(text) <= width {
		return []string{text}
	}
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && ems(line+" "+word) > width {
			lines, line = append(lines, line), ""
		} else if line != "" {
			line += " "
		}
		for _, r := range word {
			if line != "" && ems(line+string(r)) > width {
				lines, line = append(lines, line), ""
			}
			line += string(r)
		}
	}
	return append(lines, line)
}
