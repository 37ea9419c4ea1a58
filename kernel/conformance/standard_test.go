package conformance_test

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unique"
)

func Example_compiledSequences() {
	words := slices.Collect(strings.SplitSeq("b,a,c", ","))
	var fields iter.Seq[string] = strings.FieldsSeq("x y z") //nolint:staticcheck // the declared type is the point
	next, stop := iter.Pull(fields)
	defer stop()
	first, _ := next()
	for line := range bytes.Lines([]byte("1\n2\n")) {
		fmt.Printf("%q ", line)
	}
	split := strings.SplitSeq
	fmt.Printf("%v %v %T %v\n", words, first, fields, slices.Sorted(split("2 1", " ")))
	// Output:
	// "1\n" "2\n" [b a c] x iter.Seq[string] [1 2]
}

func Example_genericsOfCompiledPackages() {
	type tally struct{ n int }
	var latest atomic.Pointer[tally]
	latest.Store(&tally{3})
	load := sync.OnceValue(func() *tally { fmt.Print("once "); return latest.Load() })
	_, err := os.Open("absent")
	missing, ok := errors.AsType[*fs.PathError](fmt.Errorf("reading: %w", err))
	fmt.Println(load().n, *load(), rand.N(time.Duration(1)), missing.Op, ok, unique.Make(tally{3}) == unique.Make(*load()))
	// Output:
	// once 3 {3} 0s open true true
}

func Example_tiesInSorting() {
	type bid struct{ id, price int }
	random := rand.New(rand.NewPCG(5, 6))
	var bids []bid
	for id := range 30 {
		bids = append(bids, bid{id, random.IntN(3)})
	}
	slices.SortFunc(bids, func(a, b bid) int { return cmp.Compare(b.price, a.price) })
	fmt.Println(bids[:8])
	type grade float64
	marks := map[grade][]bid{2.5: bids[:1], 1: nil}
	fmt.Println(slices.Sorted(maps.Keys(marks)), marks)
	// Output:
	// [{21 2} {20 2} {24 2} {16 2} {14 2} {12 2} {6 2} {8 2}]
	// [1 2.5] map[1:[] 2.5:[{21 2}]]
}

type offer struct {
	price float64
	from  string
}

type book []offer

func (b book) Len() int           { return len(b) }
func (b book) Less(i, j int) bool { return b[i].price < b[j].price }
func (b book) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
func (b *book) Push(x any)        { *b = append(*b, x.(offer)) }
func (b *book) Pop() any {
	last := (*b)[len(*b)-1]
	*b = (*b)[:len(*b)-1]
	return last
}

func Example_orderBook() {
	asks := &book{{3, "a"}, {1, "b"}}
	heap.Init(asks)
	heap.Push(asks, offer{2, "c"})
	fmt.Printf("%+v\n", heap.Pop(asks))
	sort.Sort(sort.Reverse(asks))
	fmt.Println(asks, sort.IsSorted(*asks))
	// Output:
	// {price:1 from:b}
	// &[{3 a} {2 c}] false
}

type counter struct{ state uint64 }

func (c *counter) Uint64() uint64 {
	c.state += 0x9e3779b97f4a7c15
	return c.state
}

func Example_ownRandomSource() {
	source := &counter{}
	fmt.Println(rand.New(source).Perm(5), source.state != 0)
	// Output:
	// [1 0 4 2 3] true
}

type deadline time.Time

func (d deadline) year() int { return time.Time(d).Year() }

func Example_typesMadeFromCompiledOnes() {
	d := deadline(time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC))
	copied := d
	fmt.Println(d.year(), copied == d, time.Time(copied).Weekday())
	// Output:
	// 2030 true Wednesday
}

func Example_embeddedCompiledTypes() {
	type ledger struct {
		sync.Mutex
		strings.Builder
		time.Duration
		total big.Rat
	}
	var l ledger
	l.Lock()
	defer l.Unlock()
	l.Duration = 90 * time.Minute
	l.total.Add(big.NewRat(1, 3), big.NewRat(1, 6))
	fmt.Fprintf(&l, "%v hours, %v", l.Hours(), &l.total)
	fmt.Println(l.Builder.String(), l.TryLock())
	// Output:
	// 1.5 hours, 1/2 false
}

func Example_compiledValuesInsideOwn() {
	type trade struct {
		When   time.Time
		Took   time.Duration
		took   time.Duration
		Amount *big.Int
		Err    error
		Month  map[time.Month]bool
	}
	t := trade{time.Unix(0, 0).UTC(), time.Second, time.Second, big.NewInt(12), io.EOF, map[time.Month]bool{3: true, 1: false}}
	fmt.Printf("%v\n%+v\n%#v\n", t, []trade{t}, trade{Took: 5})
	// Output:
	// {1970-01-01 00:00:00 +0000 UTC 1s 1000000000 12 EOF map[January:false March:true]}
	// [{When:1970-01-01 00:00:00 +0000 UTC Took:1s took:1000000000 Amount:+12 Err:EOF Month:map[January:false March:true]}]
	// conformance_test.trade{When:time.Date(1, time.January, 1, 0, 0, 0, 0, time.UTC), Took:5, took:0, Amount:<nil>, Err:error(nil), Month:map[time.Month]bool(nil)}
}

// A chatty reader also has the optional method WriteTo.
type chatty struct{}

func (chatty) Read(p []byte) (int, error) { return copy(p, "read\n"), io.EOF }

func (chatty) WriteTo(w io.Writer) (int64, error) {
	n, err := io.WriteString(w, "wrote\n")
	return int64(n), err
}

func Example_optionalMethods() {
	_, err := io.Copy(os.Stdout, chatty{})
	fmt.Println(err)
	// Output:
	// wrote
	// <nil>
}

type slow struct{}

func (slow) Error() string { return "slow" }
func (slow) Timeout() bool { return true }

func Example_optionalMethodsOfErrors() {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(slow{})
	_, same := context.Cause(ctx).(slow) //nolint:errorlint // the assertion is the point
	fmt.Println(same, os.IsTimeout(slow{}), (&fs.PathError{Err: slow{}}).Timeout())
	// Output:
	// true true true
}

type cents int

func (c cents) String() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }

func Example_writingResults() {
	rows := [][]string{{"good", "price"}, {"tea, green", cents(250).String()}}
	fmt.Println(csv.NewWriter(os.Stdout).WriteAll(rows))
	aligned := tabwriter.NewWriter(os.Stdout, 0, 0, 1, '.', 0)
	fmt.Fprintf(aligned, "%v\t%6v|\t%d\t%x\t%v\n", cents(5), cents(1999), cents(7), cents(7), map[cents][]cents{100: {1}})
	fmt.Println(aligned.Flush())
	// Output:
	// good,price
	// "tea, green",2.50
	// <nil>
	// 0.05. 19.99|.7.302e3037.map[1.00:[0.01]]
	// <nil>
}

func Example_json() {
	type answer struct {
		Choice string         `json:"choice"`
		Paid   cents          `json:"paid,omitempty"`
		At     time.Time      `json:"at,omitzero"`
		Extra  map[string]any `json:"extra"`
		Next   *answer        `json:"next,omitempty"`
		secret int
	}
	var a answer
	fmt.Println(json.Unmarshal([]byte(`{"CHOICE": "A", "paid": 3, "secret": 1, "extra": {"k": [1]}, "next": {"choice": "B"}}`), &a))
	a.Extra["own"] = []answer{{secret: a.secret}}
	text, err := json.Marshal(a)
	fmt.Println(string(text), err, a.Paid)
	// Output:
	// <nil>
	// {"choice":"A","paid":3,"extra":{"k":[1],"own":[{"choice":"","extra":null}]},"next":{"choice":"B","extra":null}} <nil> 0.03
}

func Example_workers() {
	type key struct{ subject, round int }
	var results sync.Map
	var group sync.WaitGroup
	for subject := range 3 {
		group.Go(func() { results.Store(key{subject, 1}, cents(subject*100)) })
	}
	group.Wait()
	paid, found := results.Load(key{2, 1})
	ctx := context.WithValue(context.Background(), key{}, cents(1))
	fmt.Println(paid, found, ctx.Value(key{}), ctx.Value(struct{ subject, round int }{}))
	// Output:
	// 2.00 true 0.01 <nil>
}
