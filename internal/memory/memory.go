// Package memory says how much memory the process can have.
package memory

import (
	"math"
	"os"
	"regexp"
	"strconv"
	"sync"
)

// Total returns the least of the machine's memory, its container's and the process's address space, in bytes.
// It knows them on Linux only, and is math.MaxInt64 elsewhere.
func Total() int64 { return total() }

var total = sync.OnceValue(func() int64 {
	least := int64(math.MaxInt64)
	for _, source := range []struct {
		path, pattern string
		unit          int64
	}{
		{"/proc/meminfo", `MemTotal:\s+(\d+)`, 1024},
		{"/proc/self/limits", `Max address space\s+(\d+)`, 1},
		{"/sys/fs/cgroup/memory.max", `^(\d+)`, 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", `^(\d+)`, 1},
	} {
		text, _ := os.ReadFile(source.path)
		if found := regexp.MustCompile(source.pattern).FindSubmatch(text); found != nil {
			size, _ := strconv.ParseInt(string(found[1]), 10, 64)
			least = min(least, size*source.unit)
		}
	}
	return least
})
