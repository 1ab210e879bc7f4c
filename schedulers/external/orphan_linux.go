package external

import "syscall"

// dieWithParent ends a busy program even if gridsweep is killed.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
