package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/words"
)

func heading(topic string) string {
	if topic == topicSweeps {
		return "Built-in sweeps"
	}
	return words.Capitalised(topic)
}

// Text lays the manual out for a terminal of some width.
func (m Manual) Text(width int) string {
	const helpColumn = 32
	var text strings.Builder
	for i, s := range m {
		if i == 0 || m[i-1].topic != s.topic {
			fmt.Fprintf(&text, "\n%s\n", strings.ToUpper(heading(s.topic)))
		}
		text.WriteString("\n" + hang(s.title, s.intro, helpColumn, width))
		for _, e := range s.entries {
			if e.values != "" {
				e.help += " [" + e.values + "]"
			}
			text.WriteString(hang("  "+e.name, e.help, helpColumn, width))
		}
	}
	return strings.TrimPrefix(text.String(), "\n")
}

// hang writes a label, and beside it prose that is wrapped between two columns.
func hang(label, prose string, left, right int) string {
	var lines []string
	line := label
	for i, word := range strings.Fields(prose) {
		if i == 0 && len(line) >= left-1 || i > 0 && len(line)+1+len(word) > right {
			lines = append(lines, line)
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", left-1, line, word)
	}
	return strings.Join(append(lines, line), "\n") + "\n"
}

// Markdown returns the manual as the page docs/reference.md.
func (m Manual) Markdown() string {
	var page strings.Builder
	page.WriteString("# Reference\n\n" +
		"Every built-in sweep, scheduler, parameter and metric. " +
		"`gridsweep list --markdown` writes this page from their\n" +
		"declarations. [Sweep files](sweeps.md) says how to set parameters, " +
		"and [Results](results.md) where metrics go.\n")
	for i, s := range m {
		if i == 0 || m[i-1].topic != s.topic {
			fmt.Fprintf(&page, "\n## %s\n", heading(s.topic))
		}
		fmt.Fprintf(&page, "\n### %s\n", s.title)
		if s.intro != "" {
			fmt.Fprintf(&page, "\n%s\n", escape(s.intro))
		}
		writeTable(&page, s.entries)
	}
	return page.String()
}

func writeTable(page *strings.Builder, entries []entry) {
	hasValues := slices.ContainsFunc(entries, func(e entry) bool { return e.values != "" })
	row := func(name, values, help string) {
		if hasValues {
			name += " | " + values
		}
		fmt.Fprintf(page, "| %s | %s |\n", name, help)
	}
	for i, e := range entries {
		if i == 0 {
			page.WriteString("\n")
			row("Name", "Values", "Meaning")
			row("---", "---", "---")
		}
		row("`"+e.name+"`", escape(e.values), escape(e.help))
	}
}

func escape(text string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "\n", " ").Replace(text)
}
