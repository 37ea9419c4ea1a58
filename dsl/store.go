package dsl

import (
	"os"
	"path/filepath"

	"github.com/silicus-lab/silicus/stdlib/store"
)

// store returns the store of the working folder, which is made on first use.
func (c *cell) store() (*store.Store, error) {
	dir, err := filepath.Abs(store.Folder)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// If the user has deleted the folder, what is written to the old one would be lost.
	if folder, err := os.Stat(dir); err == nil && c.opened != nil && os.SameFile(folder, c.openedFolder) {
		return c.opened, nil
	}
	opened, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	c.opened = opened
	c.openedFolder, err = os.Stat(dir)
	return opened, err
}
