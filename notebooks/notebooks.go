// Package notebooks carries the bundled notebooks inside the binary.
package notebooks

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed *.ipynb
var bundled embed.FS

// CopyTo puts the notebooks in dir. One that is already there may hold a user's work, and is left alone.
func CopyTo(dir string) error {
	entries, err := bundled.ReadDir(".")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		data, err := bundled.ReadFile(entry.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
