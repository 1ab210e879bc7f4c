package workload

import (
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
)

func TestManualListsEveryColumnAsDeclared(t *testing.T) {
	for _, c := range jobColumns(new(model.Workload), nil, true) {
		testenv.ExpectColumnInManual(t, c.Name, c.Help, c.Unit, c.Aliases)
	}
}
