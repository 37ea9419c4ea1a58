package kernel

import (
	"os"
	"strconv"
	"syscall"
)

// waitForParent returns once Jupyter has ended. On Windows, it passes a handle in place of its process id.
func waitForParent() {
	handle, _ := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if _, err := syscall.WaitForSingleObject(syscall.Handle(handle), syscall.INFINITE); err != nil {
		select {}
	}
}
