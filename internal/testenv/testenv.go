// Package testenv finds what tests need outside their own package.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns a path below the root of the repository.
func Path(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elements...)...)
}

// Data returns the folder of real data: SILICUS_DATA, or else shared/data beside the repository.
// If it is absent, package dataset downloads what a test asks for.
func Data() string {
	if dir := os.Getenv("SILICUS_DATA"); dir != "" {
		return dir
	}
	return Path("..", "shared", "data")
}

// Tool returns the path of a program that test.sh installs.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing ends a test that lacks something: it fails in CI, and is skipped elsewhere.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing; ./test.sh installs it", what)
	}
	t.Skipf("%s is missing; ./test.sh installs it", what)
}
