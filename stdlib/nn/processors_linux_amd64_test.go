package nn

import (
	"os"
	"os/exec"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
)

func runWith(t *testing.T, variable, program string, args ...string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), variable)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestWithoutAVX2(t *testing.T) {
	runWith(t, "GODEBUG=cpu.avx2=off", os.Args[0], "-test.run", "AgainstPyTorch|NoChanceDepends")
}

func TestNEONUnderEmulation(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles for arm64")
	}
	t.Setenv("CGO_ENABLED", "0")
	const tests = "Assembly|Activations|NaN|AgainstPyTorch|NoChanceDepends|FiniteDifferences|Example"
	runWith(t, "GOARCH=arm64", "go", "test", "-vet=off", "-exec", testenv.Tool(t, "qemu-aarch64"), "-run", tests, ".", "./vec")
}
