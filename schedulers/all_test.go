package schedulers_test

import (
	"testing"

	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/schedulers"
)

func TestEverySchedulerConforms(t *testing.T) {
	for _, s := range schedulers.All() {
		if s.Program == nil {
			t.Run(s.Name, func(t *testing.T) { conformance.Test(t, s, nil) })
		}
	}
}
