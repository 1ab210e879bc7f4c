package policy_test

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // thousands of small runs keep almost nothing, so the collector would hardly rest
	m.Run()
}
