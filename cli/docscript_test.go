package cli_test

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// example matches a fenced block, or a table under a comment that names its report.
var example = regexp.MustCompile(
	"(?m)^```(\\w+) ?(\\S*)\n((?s:.*?))^```|^<!-- from (\\S+) -->\n.*\n.*\n((?:\\|.*\n)+)")

// scriptOf turns a page of the manual into a test script:
//
//   - A fenced block with a name after its language is a file. A sweep file that no command runs is run at the end.
//   - An sh block is commands. A shell block is not run, as it needs a cluster or the reader's own data.
//   - A console block is commands after "$ ", each with all of its output. A line "..." stands for any lines.
//   - The rows of a table under <!-- from PATH --> must be in that report. A cell "..." stands for any cells.
func scriptOf(page string) (commands, files string) {
	var sweeps []string
	for _, block := range example.FindAllStringSubmatch(page, -1) {
		language, name, body := block[1], block[2], block[3]
		if name != "" {
			files += fmt.Sprintf("-- %s --\n%s", name, body)
		}
		switch {
		case language == "yaml" && name != "":
			sweeps = append(sweeps, name)
		case language == "sh":
			commands += body
		case language == "console":
			commands += scriptOfSession(body)
		}
		report, rows := block[4], block[5]
		for row := range strings.Lines(rows) {
			commands += "hasrow " + report + " " + scriptWord(strings.TrimSpace(row)) + "\n"
		}
	}
	for _, name := range sweeps {
		if !strings.Contains(commands, "gridsweep run "+name) {
			commands += "gridsweep run --no-report " + name + "\n"
		}
	}
	return commands, files
}

// scriptOfSession checks each command's output. Its exit status must be 0, or what "echo $?" then shows.
func scriptOfSession(session string) (script string) {
	steps := strings.Split("\n"+strings.TrimSuffix(session, "\n"), "\n$ ")[1:]
	for len(steps) > 0 {
		command, output, _ := strings.Cut(steps[0], "\n")
		steps = steps[1:]
		status := "0"
		if len(steps) > 0 && strings.HasPrefix(steps[0], "echo $?\n") {
			status = strings.TrimPrefix(steps[0], "echo $?\n")
			steps = steps[1:]
		}
		pattern := strings.NewReplacer(`\.\.\.`+"\n", `(.*\n)*`, "\n", `\n`, "/", `[/\\]`).
			Replace(regexp.QuoteMeta(output + "\n"))
		script += fmt.Sprintf("status %s %s\nstdout %s\n", status, command, scriptWord(`\A`+pattern+`\z`))
	}
	return script
}

func scriptWord(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

var (
	cellEnd   = regexp.MustCompile(`</t[dh]>`)
	markup    = regexp.MustCompile(`<[^>]*>|\s`)
	emptyCell = regexp.MustCompile(`\|+`)
)

// expectRow is the command "hasrow REPORT ROW": the report has a row with the cells of a Markdown row.
func expectRow(ts *testscript.TestScript, _ bool, args []string) {
	cells := strings.NewReplacer(" ", "", "**", "", "`", "").Replace(args[1])
	cells = emptyCell.ReplaceAllString(cells, "|")
	wanted := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(cells), `\.\.\.`, ".*") + "$")
	for row := range strings.SplitSeq(ts.ReadFile(args[0]), "</tr>") {
		_, row, _ = strings.Cut(row, "<tr")
		row = markup.ReplaceAllString("<tr"+cellEnd.ReplaceAllString(row, "|"), "")
		if wanted.MatchString(emptyCell.ReplaceAllString("|"+html.UnescapeString(row), "|")) {
			return
		}
	}
	ts.Fatalf("%s has no such row", args[0])
}

// runScript runs a script outside the checkout, with some more files and environment variables.
func runScript(t *testing.T, script string, files map[string][]byte, variables []string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.txtar"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	params := scriptParams(dir)
	params.Cmds["hasrow"] = expectRow
	params.Cmds["go"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec("go", args...)) }
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Vars = append(env.Vars, variables...)
		for name, contents := range files {
			if err := os.WriteFile(filepath.Join(env.WorkDir, name), contents, 0o666); err != nil {
				return err
			}
		}
		return nil
	}
	testscript.Run(t, params)
}
