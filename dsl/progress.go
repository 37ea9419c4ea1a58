package dsl

import (
	"context"
	"crypto/rand"
	"fmt"
	"html"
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
	var (
		mu          sync.Mutex
		id, start   = rand.Text(), time.Now()
		due         = start.Add(progressDelay)
		done, total int
		shown       bool
	)
	draw := func(timing string) {
		text := fmt.Sprintf("%s: %d of %d, %s", label, done, total, timing)
		c.host.Display(id, Bundle{
			"text/plain": text,
			"text/html":  fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s`, done, total, html.EscapeString(text)),
		})
		shown, due = true, time.Now().Add(progressInterval)
	}
	ctx := work.WithProgress(c.ctx, func(newDone, newTotal int) {
		mu.Lock()
		defer mu.Unlock()
		done, total = max(done, newDone), newTotal
		if done > 0 && time.Now().After(due) {
			left := time.Duration(float64(time.Since(start)) * float64(total-done) / float64(done))
			draw(fmt.Sprint("about ", left.Round(time.Second), " left"))
		}
	})
	return ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		if shown {
			draw(fmt.Sprint("in ", time.Since(start).Round(100*time.Millisecond)))
		}
	}
}
