// Command lowering times programs in plain yaegi and as lowered cells, and prints a Markdown table.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/traefik/yaegi/interp"

	"github.com/silicus-lab/silicus/kernel/engine"
)

const repeats = 5

func main() {
	fmt.Print("| Program | Kind | Plain yaegi, ms | Lowered, ms | Lowered / plain |\n| --- | --- | ---: | ---: | ---: |\n")
	for _, p := range programs {
		if len(os.Args) > 1 && !strings.Contains(p.name, os.Args[1]) {
			continue
		}
		var plainTimes, loweredTimes []float64
		for range repeats {
			want, plainTime := measure(p, plain)
			got, loweredTime := measure(p, lowered)
			if got != want {
				log.Fatalf("%s: the cell gives %v, and plain yaegi %v", p.name, got, want)
			}
			plainTimes, loweredTimes = append(plainTimes, plainTime), append(loweredTimes, loweredTime)
		}
		a, b := slices.Min(plainTimes), slices.Min(loweredTimes)
		fmt.Printf("| %s | %s | %.0f | %.0f | %.2f |\n", p.name, p.kind, a, b, b/a)
	}
}

// measure includes the time to start the interpreter and to compile.
func measure(p program, run func(program) (any, error)) (result any, milliseconds float64) {
	runtime.GC()
	start := time.Now()
	result, err := run(p)
	if err != nil {
		log.Fatalf("%s: %v", p.name, err)
	}
	return result, time.Since(start).Seconds() * 1000
}

func plain(p program) (any, error) {
	yaegi := interp.New(interp.Options{})
	if err := yaegi.Use(interp.Exports{
		"math/math":       {"Sqrt": reflect.ValueOf(math.Sqrt)},
		"strings/strings": {"Count": reflect.ValueOf(strings.Count)},
	}); err != nil {
		return nil, err
	}
	if _, err := yaegi.Eval(`import ("math"; "strings")` + p.declarations + "\nfunc run() int {" + p.statements + "\nreturn result }"); err != nil {
		return nil, err
	}
	result, err := yaegi.Eval("run()")
	if err != nil {
		return nil, err
	}
	return result.Interface(), nil
}

func lowered(p program) (any, error) {
	result, err := engine.New(engine.Options{}).Run(context.Background(), p.name, p.declarations+"\n"+p.statements+"\nresult")
	if err != nil {
		return nil, err
	}
	return result.Values[0], nil
}
