package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	expressionDepth = 3
	blockDepth      = 3
)

type function struct {
	name            string
	params, results []string // kinds
}

// generate returns a program as its declarations and its top-level statements. Its names end in the seed,
// so that many programs can be compiled as one.
func generate(seed int) (declarations string, statements []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), plain: seed%3 == 0}
	for i := range 2 {
		f, text := g.function(fmt.Sprintf("f%d_%d", i, seed), blockDepth-1)
		declarations += "func " + f.name + text + "\n"
		g.functions = append(g.functions, f)
	}
	statements = []string{g.declareAll()}
	for range 10 {
		statements = append(statements, g.statement(blockDepth))
	}
	return declarations, append(statements, g.show(g.variables))
}

func (g *generator) declare(kind string) string {
	v := variable{g.fresh("v"), kind}
	g.variables = append(g.variables, v)
	return v.name
}

// declareAll makes sure that a variable of each kind is in scope.
func (g *generator) declareAll() string {
	var text string
	for _, k := range kinds {
		name := g.declare(k.name)
		text += fmt.Sprintf("%s := %s; _ = %[1]s\n", name, pick(g, k.literals))
	}
	return text
}

func (g *generator) show(variables []variable) string {
	var shown []string
	for _, v := range variables {
		shown = append(shown, fmt.Sprintf(cmp.Or(kindNamed(v.kind).shown, "%s"), v.name))
	}
	return "fmt.Println(" + strings.Join(shown, ", ") + ")"
}

// someKinds favours int, so that values often meet.
func (g *generator) someKinds(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = pick(g, []string{"int", pick(g, kinds).name, pick(g, kinds).name})
	}
	return names
}

func list(kinds []string, each func(kind string) string) string {
	var texts []string
	for _, kind := range kinds {
		texts = append(texts, each(kind))
	}
	return strings.Join(texts, ", ")
}

func (g *generator) values(kinds []string) string {
	return list(kinds, func(kind string) string { return g.expression(kind, expressionDepth) })
}

// block declares variables of the given kinds, whose names it hands to head, and shows all its own at its end.
func (g *generator) block(depth int, kinds []string, head func(names string) string) string {
	variables, functions := len(g.variables), len(g.functions)
	text := head(list(kinds, g.declare)) + "\n"
	for range 1 + g.IntN(3) {
		text += g.statement(depth-1) + "\n"
	}
	text += g.show(g.variables[variables:]) + "\n"
	g.variables, g.functions = g.variables[:variables], g.functions[:functions]
	return text
}

func (g *generator) plainBlock(depth int) string {
	return g.block(depth, nil, func(string) string { return "" })
}

// function returns a function with named results, and its text after the name.
func (g *generator) function(name string, depth int) (function, string) {
	f := function{name, g.someKinds(g.IntN(3)), g.someKinds(1 + g.IntN(2))}
	outer := *g
	g.loops, g.results = nil, f.results
	var opening string
	typed := func(kind string) string { return g.declare(kind) + " " + kind }
	text := "(" + list(f.params, typed) + ") (" + list(f.results, func(kind string) string {
		result := typed(kind)
		// The zero of some kinds would make expressions panic.
		if !slices.Contains([]string{"int", "string", "point", "float64", "record"}, kind) {
			opening += strings.Fields(result)[0] + " = " + kindNamed(kind).literals[0] + "\n"
		}
		return result
	}) + ") {\n"
	if len(outer.variables) == 0 {
		opening += g.declareAll()
	}
	if !g.plain {
		opening += g.fill(`defer func() { if r := recover(); r != nil { fmt.Println("recovered", r); ‹int›++ } }()`, 0)
	}
	text += opening + g.plainBlock(depth+1) + pick(g, []string{"return", "return " + g.values(f.results)}) + "\n}"
	g.variables, g.loops, g.results = outer.variables, outer.loops, outer.results
	return f, text
}

// simple are templates for statements with no block.
var simple = []string{
	"‹int›++", "‹int8› -= «int8»", "‹float64› += «float64»", "‹map[string]int›[«string»] += «int»", "‹record›.cells[at(‹int›, 3)]--", "*‹*int› ^= «int»",
	"‹point›.move(«int»)", "‹*point›.move(«int»)", "‹record›.move(«int»)", "‹[]point›[0].move(«int»)", "(*point).move(‹*point›, «int»)",
	"delete(‹map[string]int›, «string»)", "clear(‹map[int]point›)", "copy(‹[]int›, «[]int»)", "slices.Sort(‹[]int›)", "slices.Reverse(‹[]point›)",
	"‹int›, ‹bool› = ‹map[string]int›[«string»]", "‹point›, ‹bool› = ‹map[int]point›[«int»]", "‹point›, ‹bool› = ‹any›.(point)", "‹int›, ‹bool› = ‹any›.(int)",
	`fmt.Printf("%v %+v %T %5.1f %q\n", «any», «record», «summer», «money», «string»)`,
	"‹point›, ‹string› = flip(‹pair[string, point]›.both())", "‹int›, ‹float64› = flip(«float64», «int»)",
	"{ c := make(chan point, 1); c <- «point»; ‹point›.X++; select { case ‹point› = <-c: default: } }",
	"{ done := make(chan bool); go func(p point) { ‹int› += p.y; done <- true }(«point»); <-done }",
	"{ old := ‹point›; ‹point›.X = «int»; ‹int› = old.X }", "{ old := ‹[]int›[0]; ‹[]int›[0] = «int»; ‹int› += old }",
	"for a, b, n := «int», «int», 0; n < 4; a, b, n = b, a+b, n+1 { ‹int› -= a }",
	"for k, v := range ‹map[string]int› { ‹uint8› += uint8(len(k) + v) }",
}

// inFunction are templates for statements that need a function around them.
var inFunction = []string{
	"defer fmt.Println(«int», «point», «[3]int»)", "defer ‹point›.move(«int»)", "defer func(n int) { ‹int› += n }(«int»)",
	"if «bool» { panic(«string») }", "if «bool» { panic(fault{«int»}) }", "fmt.Println(‹[]int›[‹uint8›%4])", "fmt.Println(7 / ‹int›)",
}

func (g *generator) statement(depth int) string {
	kinds := g.someKinds(1 + g.IntN(3))
	roll := g.IntN(20)
	if depth <= 0 {
		roll = g.IntN(12)
	}
	switch {
	case roll < 3:
		return list(kinds, func(kind string) string { return g.place(kind, 1) }) + " = " + g.values(kinds)
	case roll < 4:
		a, b := g.place(kinds[0], 1), g.place(kinds[0], 1)
		return fmt.Sprintf("%s, %s = %[2]s, %[1]s", a, b)
	case roll < 6:
		values := g.values(kinds)
		return list(kinds, g.declare) + " := " + values
	case roll < 8 && len(g.functions) > 0:
		f := pick(g, g.functions)
		return list(f.results, g.variable) + " = " + f.name + "(" + g.values(f.params) + ")"
	case roll == 8 && len(g.loops) > 0:
		return g.fill("if «bool» { "+pick(g, []string{"break", "continue"})+" "+pick(g, g.loops)+" }", expressionDepth)
	case roll == 9 && g.results != nil:
		return g.fill("if «bool» { return "+g.values(g.results)+" }", expressionDepth)
	case roll == 10 && g.results != nil && !g.plain:
		return g.fill(pick(g, inFunction), 1)
	case roll < 12:
		return g.fill(g.template(simple), 2)
	case roll < 14:
		return g.fill("if «bool» {", expressionDepth) + g.plainBlock(depth) + "} else {" + g.plainBlock(depth) + "}"
	case roll < 15:
		return g.switchStatement(depth)
	case roll < 17 && !g.plain:
		f, text := g.function(g.fresh("f"), depth-1)
		g.functions = append(g.functions, f)
		return fmt.Sprintf("%s := func%s; _ = %[1]s", f.name, text)
	}
	return g.loop(depth)
}

func (g *generator) switchStatement(depth int) string {
	if g.IntN(2) == 0 {
		return g.fill("switch at(«int», 4) {\ncase 0, 3:", expressionDepth) + g.plainBlock(depth) + pick(g, []string{"", "fallthrough\n"}) +
			"default:" + g.plainBlock(depth) + "case 1:" + g.plainBlock(depth) + "}"
	}
	text := g.fill("switch x := «any».(type) {\n", expressionDepth)
	for _, kind := range []string{"int", "point", "summer", "error"} {
		text += g.block(depth-1, []string{kind}, func(name string) string { return "case " + kind + ": " + name + " := x" })
	}
	return text + "}"
}

func (g *generator) loop(depth int) string {
	form := pick(g, []struct{ kinds, head string }{
		{"int", g.template([]string{"for i := 0; i < 3; i++ { @ := i; ‹func() int› = func() int { return i }", "for i := 4; i > 0; i -= 2 { @ := i"})},
		{"int", "for @ := range 3 {"},
		{"int", g.template([]string{"for @ := range upTo(3) {", "for @ := range ‹int› & 3 {"})},
		{"int int", "for @ := range «[]int» {"},
		{"int int", "for @ := range ‹[3]int› {"},
		{"int point", "for @ := range «[]point» {"},
		{"int", "for @ := range ‹string› {"},
	})
	label, head := g.fresh("loop"), g.fill(form.head, 2)
	g.loops = append(g.loops, label)
	body := g.block(depth, strings.Fields(form.kinds), func(names string) string { return strings.Replace(head, "@", names, 1) })
	g.loops = g.loops[:len(g.loops)-1]
	if !strings.Contains(body, " "+label+" ") {
		return body + "}"
	}
	return label + ": " + body + "}"
}
