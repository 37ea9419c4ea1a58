//go:build amd64 || arm64

package vec

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// simd says whether the assembly can run. Every arm64 processor has NEON.
var simd = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA
