package cli_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/schedulers"
)

func TestAnInterruptedCommandSaysSoAndWritesNoTable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	out := t.TempDir()
	var stderr strings.Builder
	status := cli.Run(ctx, []string{"papers", "rules", "--out", out}, io.Discard, &stderr, schedulers.All()...)
	_, err := os.Stat(filepath.Join(out, "rules", "runs.parquet"))
	if status != 130 || err == nil || !strings.HasPrefix(stderr.String(), "Interrupted") {
		t.Errorf("exit status %d, table: %v, message: %s", status, err, &stderr)
	}
}
