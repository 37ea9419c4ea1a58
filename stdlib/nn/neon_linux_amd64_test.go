package nn

import (
	"os"
	"os/exec"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
)

// The name of this file keeps the test to Linux on amd64.
func TestNEONUnderEmulation(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles for arm64")
	}
	const tests = "Assembly|Activations|NaN|AgainstPyTorch|FiniteDifferences|Example"
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-exec", testenv.Tool(t, "qemu-aarch64"), "-run", tests, ".", "./vec")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
