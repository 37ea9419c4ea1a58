package kernel

import (
	"bytes"
	"crypto/rand"
	"os"
	"sync"
	"unicode/utf8"
)

// A capture stands in for os.Stdout or os.Stderr, and hands on what is written there.
type capture struct {
	variable **os.File
	emit     func(text string)

	mu     sync.Mutex
	pipe   *os.File
	marker []byte // written to learn that all before it has been handed on
	passed chan struct{}
}

// sync returns once all that was written has been emitted.
// It also sets the capture up, and mends it after a cell has closed or replaced the file.
func (c *capture) sync() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := c.pipe.Write(c.marker); err == nil {
		<-c.passed
		return nil
	}
	if c.pipe != nil {
		<-c.passed // closed when the old pipe is drained
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	c.pipe, c.marker, c.passed = w, []byte("\x00"+rand.Text()), make(chan struct{})
	*c.variable = w
	go c.forward(r, c.marker, c.passed)
	return nil
}

func (c *capture) forward(r *os.File, marker []byte, passed chan<- struct{}) {
	defer close(passed)
	defer r.Close()
	buffer, held := make([]byte, 1<<16), 0
	for {
		n, err := r.Read(buffer[held:])
		if err != nil {
			return
		}
		data := buffer[:held+n]
		for {
			before, after, found := bytes.Cut(data, marker)
			if !found {
				break
			}
			c.emit(string(before))
			passed <- struct{}{}
			data = after
		}
		whole := wholePrefix(data, marker)
		c.emit(string(data[:whole]))
		held = copy(buffer, data[whole:])
	}
}

// wholePrefix returns how much of data is certain not to end inside a marker or a character.
func wholePrefix(data, marker []byte) int {
	for i := max(len(data)-len(marker), 0); i < len(data); i++ {
		if bytes.HasPrefix(marker, data[i:]) || !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}
