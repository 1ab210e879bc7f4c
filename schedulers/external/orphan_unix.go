//go:build unix && !linux

package external

import "syscall"

// dieWithParent has no means here; a program still sees its input end.
func dieWithParent(*syscall.SysProcAttr) {}
