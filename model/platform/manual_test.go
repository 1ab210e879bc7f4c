package platform

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestManualListsEveryColumnAsDeclared(t *testing.T) {
	manual, err := os.ReadFile("../../docs/inputs.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range resourceColumns(nil) {
		aliases := strings.ReplaceAll("`"+strings.Join(c.Aliases, "`, `")+"`", "``", "")
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", c.Name, c.Help, c.Unit, aliases)
		row = strings.Join(strings.Fields(row), " ")
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/inputs.md lacks the row %s", row)
		}
	}
}
