//go:build !amd64 && !arm64

// This file lets the kernels be declared without bodies where nothing calls them.
