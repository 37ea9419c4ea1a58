//go:build !windows

package kernel

import (
	"os"
	"time"
)

// waitForParent returns once the process has been handed to another parent.
func waitForParent() {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(time.Second)
	}
}
