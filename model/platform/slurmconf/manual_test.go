package slurmconf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
)

func TestManualNamesEveryColumnAndHonouredSetting(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "nodes.md"))
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Concat(globalTable().honoured, nodeTable().honoured, partitionTable().honoured,
		associationTable().honoured, qosTable().honoured)
	for _, c := range nodeColumns() {
		names = append(names, c.Name)
	}
	for _, name := range names {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/nodes.md lacks %s", name)
		}
	}
}
