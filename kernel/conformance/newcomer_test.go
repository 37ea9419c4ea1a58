package conformance_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"text/template"
	"time"
)

type pence int

func (p pence) String() string { return strconv.Itoa(int(p)) + "p" }

type strategy int

const (
	cooperate strategy = iota
	defect
)

func (s strategy) String() string { return [...]string{"C", "D"}[s] }

func Example_enumerations() {
	payoff := map[[2]strategy][2]int{{cooperate, cooperate}: {3, 3}, {defect, cooperate}: {5, 0}}
	history := []strategy{cooperate, defect}
	fmt.Println(payoff, history, &history, any(history[1]), payoff[[2]strategy{defect, defect}])
	fmt.Printf("%d %s %q %v %#v %T %5v|%-5v|%03d\n", history, history, history, [1]strategy{1}, history, payoff, defect, defect, defect)
	fmt.Println(strategy(7))
	// Output:
	// map[[C C]:[3 3] [D C]:[5 0]] [C D] &[C D] D [0 0]
	// [0 1] [C D] ["C" "D"] [D] []conformance_test.strategy{0, 1} map[[2]conformance_test.strategy][2]int     D|D    |001
	// %!v(PANIC=String method: runtime error: index out of range [7] with length 2)
}

func Example_arithmetic() {
	zero, big, small := 0.0, math.MaxInt64, int8(100)
	nan := zero / zero
	fmt.Println(1/zero, -zero, 1/-zero, nan == nan, max(nan, 1), min(-zero, zero), big+1, small*2, -7/2, -7%3, 7>>1) //nolint:gocritic,staticcheck // NaN differs from itself
	const third = 1.0 / 3
	var single float32 = third
	fmt.Println(single, float64(single), third*3 == 1, 0.1+0.2, zero+0.1+0.2, 1e21, 1e20, int(zero+2.9), math.Round(-2.5), complex(1, 2)*complex(zero, 1))
	fmt.Printf("%8.3f|%-8.2e|%+d|%6.2f%%|%x|%c|%U|%t|%v\n", math.Pi, 12345.678, 5, 12.345, 255, 'é', 'é', nan > 0, 90*time.Second/4)
	// Output:
	// +Inf -0 -Inf false NaN -0 -9223372036854775808 -56 -3 -1 3
	// 0.33333334 0.3333333432674408 true 0.3 0.30000000000000004 1e+21 1e+20 2 -3 (-2+1i)
	//    3.142|1.23e+04|+5| 12.35%|ff|é|U+00E9|false|22.5s
}

func Example_wrongVerbs() {
	type good struct {
		name  string
		price pence
	}
	for _, format := range []string{"%d", "%s", "%f", "%t %v", ""} {
		fmt.Println(fmt.Sprintf(format, 1.5), fmt.Sprintf(format, good{"tea", 5}), fmt.Sprintf(format, defect), fmt.Sprintf(format, &good{}))
	}
	// Output:
	// %!d(float64=1.5) {%!d(string=tea) 5} 1 &{%!d(string=) 0}
	// %!s(float64=1.5) {tea %!s(conformance_test.pence=5)} D &{ %!s(conformance_test.pence=0)}
	// 1.500000 {%!f(string=tea) %!f(conformance_test.pence=5)} %!f(conformance_test.strategy=1) &{%!f(string=) %!f(conformance_test.pence=0)}
	// %!t(float64=1.5) %!v(MISSING) {%!t(string=tea) %!t(conformance_test.pence=5)} %!v(MISSING) %!t(conformance_test.strategy=1) %!v(MISSING) &{%!t(string=) %!t(conformance_test.pence=0)} %!v(MISSING)
	// %!(EXTRA float64=1.5) %!(EXTRA conformance_test.good={tea 5}) %!(EXTRA conformance_test.strategy=D) %!(EXTRA *conformance_test.good=&{ 0})
}

func Example_aliasing() {
	grid := make([][]float64, 2)
	line := make([]float64, 2)
	for i := range grid {
		grid[i] = line
	}
	grid[0][0] = 1
	fixed := [2][2]int{}
	copied := fixed
	copied[0][0] = 1
	type agent struct{ wealth float64 }
	agents := []agent{{1}, {2}}
	for _, a := range agents {
		a.wealth *= 2
	}
	first := &agents[0]
	agents = append(agents, agent{3})
	first.wealth = 9
	window := agents[:1]
	window = append(window, agent{7})
	fmt.Println(grid, fixed, copied, agents, window, *first)
	// Output:
	// [[1 0] [1 0]] [[0 0] [0 0]] [[1 0] [0 0]] [{1} {7} {3}] [{1} {7}] {9}
}

func Example_valueIteration() {
	const beta = 0.9
	value := make([]float64, 6)
	rounds := 0
	for gap := math.Inf(1); gap > 1e-6; rounds++ {
		next := make([]float64, len(value))
		gap = 0
		for cake := range value {
			next[cake] = math.Inf(-1)
			for eaten := range cake + 1 {
				next[cake] = max(next[cake], math.Sqrt(float64(eaten))+beta*value[cake-eaten])
			}
			gap = max(gap, math.Abs(next[cake]-value[cake]))
		}
		value = next
	}
	fmt.Printf("%d %.4f\n", rounds, value)
	// Output:
	// 6 [0.0000 1.0000 1.9000 2.7100 3.4390 4.0951]
}

func Example_textAndInput() {
	counts := map[string]int{}
	lines := bufio.NewScanner(strings.NewReader("Tea 3\nrice 4\ntea x"))
	for lines.Scan() {
		var good string
		var n pence
		_, err := fmt.Sscan(lines.Text(), &good, &n)
		counts[strings.ToLower(good)] += int(n)
		fmt.Println(n, err)
	}
	goods := slices.Collect(maps.Keys(counts))
	sort.Slice(goods, func(i, j int) bool { return counts[goods[i]] > counts[goods[j]] })
	_, err := strconv.Atoi("x")
	var cause *strconv.NumError
	fmt.Println(goods, errors.As(err, &cause), cause.Func, errors.Is(err, strconv.ErrSyntax))
	fmt.Println(regexp.MustCompile(`\d+`).ReplaceAllStringFunc("a1 b22", func(s string) string { return strconv.Itoa(len(s)) }))
	// Output:
	// 3p <nil>
	// 4p <nil>
	// 0p expected integer
	// [rice tea] true Atoi true
	// a1 b2
}

type hotel struct {
	Name   string
	Scores []float64
	Price  pence
}

func (h hotel) Best() float64 { return slices.Max(h.Scores) }

func Example_promptTemplate() {
	text := `{{range $i, $h := .}}{{if gt .Best 9.0}}{{$i}}: {{shout .Name}} {{.Price}} {{printf "%.1f %d" .Best .Price}} {{.}}{{end}}{{end}}`
	prompt := template.Must(template.New("").Funcs(template.FuncMap{"shout": strings.ToUpper}).Parse(text))
	fmt.Println(prompt.Execute(os.Stdout, []hotel{{"a", []float64{8}, 1}, {"b", []float64{7, 9.5}, 12000}}))
	// Output:
	// 1: B 12000p 9.5 12000 {b [7 9.5] 12000p}<nil>
}

func Example_deepEqual() {
	a, b := hotel{Scores: []float64{1}}, hotel{Scores: []float64{1}}
	fmt.Println(reflect.DeepEqual(a, b), reflect.DeepEqual(pence(1), 1), reflect.DeepEqual([]any{a}, []any{b}), reflect.TypeOf(1.5))
	// Output:
	// true false true float64
}

type verbose bool

func (v *verbose) String() string   { return strconv.FormatBool(bool(*v)) }
func (v *verbose) Set(string) error { *v = true; return nil }
func (*verbose) IsBoolFlag() bool   { return true }

func Example_ownFlag() {
	var v verbose
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Var(&v, "v", "")
	fmt.Println(flags.Parse([]string{"-v", "rest"}), v, flags.Args())
	// Output:
	// <nil> true [rest]
}
