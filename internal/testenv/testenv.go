// Package testenv finds what tests need from outside the project, and skips
// them, saying so, when it is missing.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// requireTools names the variable with which CI turns a missing tool into a failure.
const requireTools = "GRIDSWEEP_REQUIRE_TOOLS"

var startFolder, _ = os.Getwd() // before any test changes it

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startFolder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", startFolder)
	return ""
}

// Shared returns the path of a file in ../shared, which holds other people's data.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("../shared/%s is not present", name)
	}
	return path
}

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name)
	}
	return path
}

// Python returns the path of a python3 that can import the modules.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	path := Tool(t, "python3")
	list := strings.Join(modules, ", ")
	if list != "" && exec.CommandContext(t.Context(), path, "-c", "import "+list).Run() != nil {
		missing(t, "python3 with "+list)
	}
	return path
}

// NodeModule returns the path of a file that "npm ci" installs.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "node_modules", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		missing(t, "node_modules/"+name)
	}
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv(requireTools) != "" {
		t.Fatalf("%s is not installed, and %s is set", what, requireTools)
	}
	t.Skipf("%s is not installed", what)
}
