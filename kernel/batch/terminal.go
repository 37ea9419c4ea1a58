// Package batch runs notebooks and scripts with no Jupyter.
//
// A [Terminal] is the frontend of a script. A [Notebook] keeps its cells' outputs and echoes their text to a Terminal.
package batch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/silicus-lab/silicus/kernel"
)

// A Terminal shows a cell's output as text.
type Terminal struct {
	Out, Err io.Writer
	In       *bufio.Reader
	// Image, if set, stores a PNG image and returns what to print in its place.
	Image func(png []byte) string

	update string // the newest form of a live display, not yet printed
	due    time.Time
}

// Print writes to Out or Err.
func (t *Terminal) Print(stream, text string) {
	if stream == "stderr" {
		fmt.Fprint(t.Err, text)
	} else {
		fmt.Fprint(t.Out, text)
	}
}

// Display prints a bundle's text. Live displays, such as progress, go to Err, and at most every few seconds.
func (t *Terminal) Display(id string, bundle kernel.Bundle, update bool) {
	text, _ := bundle["text/plain"].(string)
	if png, ok := bundle["image/png"].([]byte); ok && t.Image != nil && id == "" {
		text = t.Image(png)
	}
	text = strings.TrimSuffix(text, "\n") + "\n"
	if !update {
		t.Flush()
	}
	if id == "" {
		fmt.Fprint(t.Out, text)
		return
	}
	if t.update = text; !update || time.Now().After(t.due) {
		t.Flush()
	}
}

// Flush prints the last state of a live display.
func (t *Terminal) Flush() {
	fmt.Fprint(t.Err, t.update)
	t.update, t.due = "", time.Now().Add(5*time.Second)
}

// Input reads a line from In.
func (t *Terminal) Input(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(t.Err, prompt)
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = t.In.ReadString('\n')
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		if line != "" && errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
}

// Script runs the text of a file as one cell.
func Script(ctx context.Context, k *kernel.Kernel, name, src string, t *Terminal) error {
	defer t.Flush()
	result, failure := k.Execute(ctx, name, src, t)
	if failure != nil {
		return failure
	}
	if result != nil {
		t.Display("", result, false)
	}
	return nil
}
