package dsl

import (
	"context"
	"crypto/rand"
	"fmt"
	"html"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/silicus-lab/silicus/stdlib/work"
)

const (
	progressDelay    = 300 * time.Millisecond // quick jobs show no bar
	progressInterval = 200 * time.Millisecond
)

// progress returns a context that shows a live bar for the job run under it, and a function to call when that is over.
func (c *cell) progress(label string) (context.Context, func()) {
	return c.progressWith(label, func() string { return "" })
}

// progressWith is progress with a status after the count. The bar is redrawn
// on the clock, so that a job which is held up between reports can say why.
func (c *cell) progressWith(label string, status func() string) (context.Context, func()) {
	var (
		mu          sync.Mutex
		id, start   = rand.Text(), time.Now()
		done, total int
		shown, over bool
		timer       *time.Timer
	)
	draw := func(timing string) {
		parts := []string{fmt.Sprintf("%s: %d of %d", label, done, total), timing, status()}
		text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
		c.host.Display(id, Bundle{
			"text/plain": text,
			"text/html":  fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s`, done, total, html.EscapeString(text)),
		})
		shown = true
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(progressDelay, func() {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case over || c.ctx.Err() != nil:
			return
		case done > 0:
			left := time.Duration(float64(time.Since(start)) * float64(total-done) / float64(done))
			draw(fmt.Sprint("about ", left.Round(time.Second), " left"))
		case total > 0:
			draw("")
		}
		timer.Reset(progressInterval)
	})
	ctx := work.WithProgress(c.ctx, func(newDone, newTotal int) {
		mu.Lock()
		defer mu.Unlock()
		if newTotal != total { // the job has moved on to another stage
			done = 0
		}
		done, total = max(done, newDone), newTotal
	})
	return ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		if over = true; shown {
			draw(fmt.Sprint("in ", time.Since(start).Round(100*time.Millisecond)))
		}
	}
}
