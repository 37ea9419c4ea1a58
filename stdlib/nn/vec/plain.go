//go:build !amd64 && !arm64

package vec

const simd = false
