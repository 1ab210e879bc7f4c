package workload

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func TestManualListsEveryColumnAsDeclared(t *testing.T) {
	manual, err := os.ReadFile("../../docs/inputs.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range jobColumns(new(model.Workload), nil) {
		aliases := strings.ReplaceAll("`"+strings.Join(c.Aliases, "`, `")+"`", "``", "")
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", c.Name, c.Help, c.Unit, aliases)
		if row = strings.Join(strings.Fields(row), " "); !strings.Contains(string(manual), row) {
			t.Errorf("docs/inputs.md lacks the row %s", row)
		}
	}
}
