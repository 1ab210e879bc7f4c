//go:build unix

package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// usage is what a whole process took, with its children.
type usage struct {
	cpu, wall float64 // seconds
	peak      float64 // MB
	output    string
}

func (b *bench) measure(command ...string) (usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = b.folder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s%s", strings.Join(command, " "), err, &stdout, &stderr)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak *= 1024
	}
	cpu := state.UserTime() + state.SystemTime()
	return usage{cpu.Seconds(), time.Since(start).Seconds(), peak, stdout.String()}, nil
}

func (b *bench) gridsweep(args ...string) (usage, error) {
	return b.median(append([]string{b.program}, args...))
}

// median runs a command with an empty output folder. A short one is run up
// to five times, and the median by CPU time is kept.
func (b *bench) median(command []string) (usage, error) {
	const enough = 2 // CPU seconds
	var runs []usage
	for spent := 0.0; len(runs) < 5 && (spent < enough || len(runs)%2 == 0); {
		if err := os.RemoveAll(filepath.Join(b.folder, "out")); err != nil {
			return usage{}, err
		}
		u, err := b.measure(command...)
		if err != nil {
			return u, err
		}
		runs = append(runs, u)
		spent += u.cpu
	}
	slices.SortFunc(runs, func(a, b usage) int { return int(1e9 * (a.cpu - b.cpu)) })
	return runs[len(runs)/2], nil
}

// sweep runs the text of a sweep file, whose results go to out/sweep.
func (b *bench) sweep(text string, flags ...string) (usage, error) {
	if err := os.WriteFile(filepath.Join(b.folder, "sweep.yaml"), []byte(text), 0o666); err != nil {
		return usage{}, err
	}
	if b.throughPython {
		const script = `import gridsweep; gridsweep.run("sweep.yaml", out="out", allow_exec=True).runs`
		return b.median(b.python("-c", script))
	}
	return b.gridsweep(append([]string{"run", "sweep.yaml"}, flags...)...)
}

// simulate runs one set of parameters without a report.
func (b *bench) simulate(set string) (usage, error) {
	return b.sweep("set: {"+set+"}", "--no-report", "--allow-exec")
}

// metric reads a number from the first run of the last sweep.
func (b *bench) metric(name string) (float64, error) {
	exported, err := b.measure(b.program, "export", "out/sweep")
	if err != nil {
		return 0, err
	}
	rows, err := csv.NewReader(strings.NewReader(exported.output)).ReadAll()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(rows[1][slices.Index(rows[0], name)], 64)
}

func header(columns ...string) {
	fmt.Println("| " + strings.Join(columns, " | ") + " |")
	fmt.Println("| --- |" + strings.Repeat(" ---: |", len(columns)-1))
}

// row prints a table's row, with numbers to three figures or as whole ones.
func row(cells ...any) {
	for _, cell := range cells {
		if number, ok := cell.(float64); ok && number >= 100 {
			cell = strconv.FormatFloat(number, 'f', 0, 64)
		} else if ok {
			cell = strconv.FormatFloat(number, 'g', 3, 64)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}
