//go:build !linux

package pipe

import (
	"context"
	"io"
	"os"
)

// New is os.Pipe.
func New() (r, w *os.File, err error) { return os.Pipe() }

// Replies returns the pipe itself, whose reading ends when it is closed.
func Replies(_ context.Context, file *os.File) io.Reader { return file }
