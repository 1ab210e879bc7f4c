//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// python returns the command that runs Python with the package of the checkout.
func (b *bench) python(args ...string) []string {
	path := "PATH=" + b.folder + string(filepath.ListSeparator) + os.Getenv("PATH")
	return append([]string{"env", path, "PYTHONPATH=" + filepath.Join(b.checkout, "python"), "python3", "-B"}, args...)
}

// fromPython has the package time itself.
func fromPython(b *bench) error {
	u, err := b.measure(b.python(filepath.Join(b.checkout, "python", "bench.py"))...)
	fmt.Print(u.output)
	return err
}
