package main

// A program is declarations, and statements that leave an int in the variable result.
type program struct {
	kind, name               string
	declarations, statements string
}

const (
	loops    = "loop"
	calls    = "call"
	channels = "channel"
)

var programs = []program{
	{loops, "Integer arithmetic", `
func sum(n int) int {
	s := 0
	for i := 0; i < n; i++ {
		if i%3 == 0 { s += i * 2 } else { s -= i }
	}
	return s
}`, `result := sum(500000)`},
	{loops, "While loop, Collatz", `
func steps(limit int) int {
	count, start := 0, 1
	for start < limit {
		n := start
		for n != 1 {
			if n%2 == 0 { n /= 2 } else { n = 3*n + 1 }
			count++
		}
		start++
	}
	return count
}`, `result := steps(6000)`},
	{loops, "Loop on a cell's own variables", ``, `
x, total := 0.5, 0.0
for i := 0; i < 500000; i++ {
	x = 3.9 * x * (1 - x)
	total += x
}
result := int(total)`},
	{loops, "Matrix product, [][]float64", `
func matrix(n int) [][]float64 {
	m := make([][]float64, n)
	for i := range m {
		m[i] = make([]float64, n)
		for j := range m[i] { m[i][j] = float64(i + j) }
	}
	return m
}
func product(a, b [][]float64) [][]float64 {
	c := matrix(len(a))
	for i := 0; i < len(a); i++ {
		for j := 0; j < len(a); j++ {
			for k := 0; k < len(a); k++ { c[i][j] += a[i][k] * b[k][j] }
		}
	}
	return c
}`, `result := int(product(matrix(70), matrix(70))[69][69])`},
	{loops, "Matrix in a cell's variables", ``, `
a, total := make([][]float64, 60), 0.0
for i := range a { a[i] = make([]float64, len(a)); a[i][i] = 2 }
for i := range a {
	for j := range a {
		for k := range a { total += a[i][k] * a[k][j] }
	}
}
result := int(total)`},
	{loops, "Moving window", `
func windows(n int) int {
	xs, total := make([]int, 100), 0
	for i := 0; i < n; i++ { total += len(xs[i%50 : i%50+10]) }
	return total
}`, `result := windows(200000)`},
	{loops, "Grid of arrays, in a cell's variables", ``, `
var grid [100][100]float64
for t := 0; t < 20; t++ {
	for i := 1; i < 99; i++ {
		for j := 1; j < 99; j++ { grid[i][j] = 1 + (grid[i-1][j]+grid[i+1][j]+grid[i][j-1]+grid[i][j+1])/4 }
	}
}
result := int(grid[50][50])`},
	{loops, "Append, and range over structs", `
type offer struct{ price, quantity float64 }
func revenue(n int) float64 {
	var offers []offer
	for i := 0; i < n; i++ { offers = append(offers, offer{float64(i % 7), 2}) }
	total := 0.0
	for _, o := range offers { total += o.price * o.quantity }
	return total
}`, `result := int(revenue(150000))`},
	{loops, "Counting in a map", `
func count(n int) int {
	seen := map[int]int{}
	for i := 0; i < n; i++ { seen[i%1000]++ }
	return seen[7]
}`, `result := count(250000)`},
	{loops, "Range over a map and a string", `
func scan() int {
	m, text, total := map[int]int{}, "", 0
	for i := 0; i < 500; i++ { m[i] = i; text += "é" }
	for i := 0; i < 200; i++ {
		for k, v := range m { total += k + v }
		for _, r := range text { total += int(r) }
	}
	return total
}`, `result := scan()`},
	{calls, "Recursion, Fibonacci", `
func fib(n int) int {
	if n < 2 { return n }
	return fib(n-1) + fib(n-2)
}`, `result := fib(24)`},
	{calls, "Function of floats", `
func utility(x, y float64) float64 { return x*y - x/4 }
func total(n int) float64 {
	s := 0.0
	for i := 0; i < n; i++ { s += utility(float64(i), 0.5) }
	return s
}`, `result := int(total(150000))`},
	{calls, "Method", `
type account struct{ balance int }
func (a *account) pay(n int) { a.balance += n }
func save(n int) int {
	a := &account{}
	for i := 0; i < n; i++ { a.pay(i) }
	return a.balance
}`, `result := save(100000)`},
	{calls, "Method of an interface", `
type rule interface{ bid(int) int }
type shade struct{ by int }
func (s shade) bid(value int) int { return value - s.by }
func auction(r rule, n int) int {
	s := 0
	for i := 0; i < n; i++ { s += r.bid(i) }
	return s
}`, `result := auction(shade{3}, 80000)`},
	{calls, "Closure", `
func tally(n int) int {
	s := 0
	add := func(i int) { s += i }
	for i := 0; i < n; i++ { add(i) }
	return s
}`, `result := tally(150000)`},
	{calls, "Compiled function", `
func blanks(n int) int {
	s := 0
	for i := 0; i < n; i++ { s += strings.Count("a b c", " ") + int(math.Sqrt(float64(i))) }
	return s
}`, `result := blanks(100000)`},
	{calls, "Deferred call", `
func add(s *int, n int) {
	defer func() { *s += n }()
}
func deferred(n int) int {
	s := 0
	for i := 0; i < n; i++ { add(&s, i) }
	return s
}`, `result := deferred(50000)`},
	{channels, "Send and receive, one goroutine", `
func relay(n int) int {
	c, s := make(chan int, 1), 0
	for i := 0; i < n; i++ { c <- i; s += <-c }
	return s
}`, `result := relay(80000)`},
}
