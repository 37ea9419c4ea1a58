package boundary

import (
	"context"
	"flag"
	"reflect"
	"sync"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/silicus-lab/silicus/kernel/engine/machine"
)

func exit(status int) { panic(&machine.Panic{Kind: machine.Exit, Value: status}) }

// addProcess replaces what would end the process.
func (b *Boundary) addProcess(table map[string]any) {
	table["os.Exit"] = exit
	table["runtime.Breakpoint"] = func() { machine.Abort("runtime.Breakpoint was reached") }
	table["flag.Parse"] = func() { _ = flag.CommandLine.Parse(nil) } // the kernel's arguments are not the cell's
	table["flag.NewFlagSet"] = func(name string, handling flag.ErrorHandling) *flag.FlagSet {
		if handling == flag.ExitOnError {
			handling = flag.PanicOnError
		}
		return flag.NewFlagSet(name, handling)
	}
}

// allocates gives the bytes that a function asks for at once. Go ends the process if that fails.
var allocates = map[string]func(a []reflect.Value) float64{
	"strings.Repeat":                       repeated,
	"bytes.Repeat":                         repeated,
	"strings.Builder.Grow":                 product(1, 1),
	"bytes.Buffer.Grow":                    product(1, 1),
	"math/rand.Perm":                       product(8, 0),
	"math/rand.Rand.Perm":                  product(8, 1),
	"math/rand/v2.Perm":                    product(8, 0),
	"math/rand/v2.Rand.Perm":               product(8, 1),
	"gonum.org/v1/gonum/mat.NewVecDense":   product(8, 0),
	"gonum.org/v1/gonum/mat.NewDiagDense":  product(8, 0),
	"gonum.org/v1/gonum/mat.NewDense":      product(8, 0, 1),
	"gonum.org/v1/gonum/mat.NewSymDense":   product(8, 0, 0),
	"gonum.org/v1/gonum/mat.NewTriDense":   product(8, 0, 0),
	"gonum.org/v1/gonum/mat.Dense.Mul":     outer,
	"gonum.org/v1/gonum/mat.Dense.ReuseAs": product(8, 1, 2),
}

func repeated(a []reflect.Value) float64 { return float64(a[0].Len()) * float64(a[1].Int()) }

func outer(a []reflect.Value) float64 {
	rows, _ := a[1].Interface().(mat.Matrix).Dims()
	_, columns := a[2].Interface().(mat.Matrix).Dims()
	return 8 * float64(rows) * float64(columns)
}

// product multiplies a size by some of the arguments.
func product(size float64, factors ...int) func([]reflect.Value) float64 {
	return func(a []reflect.Value) float64 {
		total := size
		for _, i := range factors {
			total *= float64(a[i].Int())
		}
		return total
	}
}

// addConcurrency replaces what starts goroutines, sleeps, or ends the process when it is misused.
func (b *Boundary) addConcurrency(table map[string]any) {
	m := b.machine
	table["time.Sleep"] = m.Sleep
	table["time.AfterFunc"] = func(d time.Duration, f func()) *time.Timer {
		m.Share()
		return time.AfterFunc(d, func() { m.Go(f) })
	}
	table["context.AfterFunc"] = func(ctx context.Context, f func()) func() bool {
		m.Share()
		return context.AfterFunc(ctx, func() { m.Go(f) })
	}
	table["sync.WaitGroup.Go"] = func(group *sync.WaitGroup, f func()) {
		group.Add(1)
		m.Go(func() { m.Protect(func(frame *machine.Frame) { frame.Defer(group.Done, false); f() }) })
	}
	table["sync.Mutex.Unlock"] = func(mutex *sync.Mutex) {
		checkLocked(mutex)
		mutex.Unlock()
	}
	table["sync.RWMutex.Unlock"] = func(mutex *sync.RWMutex) {
		if mutex.TryRLock() {
			mutex.RUnlock()
			machine.Abort("sync: Unlock of unlocked RWMutex")
		}
		mutex.Unlock()
	}
	table["sync.RWMutex.RUnlock"] = func(mutex *sync.RWMutex) {
		checkLocked(mutex)
		mutex.RUnlock()
	}
	table["sync.Cond.Wait"] = func(cond *sync.Cond) {
		if mutex, ok := cond.L.(tryLocker); ok {
			checkLocked(mutex)
		}
		cond.Wait()
	}
}

type tryLocker interface {
	TryLock() bool
	Unlock()
}

func checkLocked(mutex tryLocker) {
	if mutex.TryLock() {
		mutex.Unlock()
		machine.Abort("sync: unlock of unlocked mutex")
	}
}
