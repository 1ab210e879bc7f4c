package platform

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
	for _, c := range resourceColumns(new(model.Resource), nil) {
		aliases := strings.ReplaceAll("`"+strings.Join(c.Aliases, "`, `")+"`", "``", "")
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", c.Name, c.Help, c.Unit, aliases)
		row = strings.Join(strings.Fields(row), " ")
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/inputs.md lacks the row %s", row)
		}
	}
}
