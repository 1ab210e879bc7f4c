package execute

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/runner/results"
)

// OpenProgram opens the running program's executable.
func OpenProgram() (*os.File, error) {
	if file, err := os.Open("/proc/self/exe"); err == nil {
		return file, nil // the running one, even if it has since been rebuilt
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// ThisBuild identifies the running program.
func ThisBuild(version string) (results.Build, error) {
	build := results.Build{Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	program, err := OpenProgram()
	if err == nil {
		defer program.Close()
		build.ID, err = buildID(program)
	}
	if err != nil {
		return build, fmt.Errorf("identify this program, so as to reuse only its own results: %w", err)
	}
	return build, nil
}

// buildID hashes the ID that the Go linker puts near the start of an
// executable, or else the whole of it.
func buildID(executable io.Reader) (string, error) {
	const (
		headSize = 32 << 10
		idSize   = 4*20 + 3 // four hashes, the last of them of the contents
	)
	head, err := io.ReadAll(io.LimitReader(executable, headSize))
	if err != nil {
		return "", err
	}
	for _, marker := range []string{"\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""} { // ELF; Mach-O and PE
		_, id, _ := bytes.Cut(head, []byte(marker))
		if len(id) >= idSize && bytes.Count(id[:idSize], []byte("/")) == 3 {
			return fmt.Sprintf("%016x", xxh3.Hash(id[:idSize])), nil
		}
	}
	sum := xxh3.New()
	_, err = io.Copy(sum, io.MultiReader(bytes.NewReader(head), executable))
	return fmt.Sprintf("%016x", sum.Sum64()), err
}
