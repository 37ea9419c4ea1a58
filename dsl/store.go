package dsl

import "github.com/silicus-lab/silicus/stdlib/store"

// store returns the store of the working folder, which is made on first use, and again if the user has deleted it.
func (c *cell) store() (_ *store.Store, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opened == nil || !c.opened.In(store.Folder) {
		c.opened, err = store.Open(store.Folder)
	}
	return c.opened, err
}
