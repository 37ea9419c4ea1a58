package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// open returns a store in dir that closes with the test.
func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestStoresShareAFolderAndABadChangeSparesTheOthers(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a folder? 100% #odd", Folder)
	refused := errors.New("refused")
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			s, err := Open(dir)
			if err == nil {
				err = s.ensure("CREATE TABLE IF NOT EXISTS numbers (n)")
			}
			if err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(func() { _ = s.Close() })
			for n := range 20 {
				running.Go(func() {
					err := s.write(func(tx *tx) error {
						if err := tx.exec("INSERT INTO numbers VALUES (?)", n); err != nil || n != 7 {
							return err
						}
						return refused
					})
					if (n == 7) != errors.Is(err, refused) || n != 7 && err != nil {
						t.Errorf("writing %d: %v", n, err)
					}
				})
			}
		})
	}
	running.Wait()
	var sum int
	err := open(t, dir).query(t.Context(), "SELECT sum(n) FROM numbers", nil, func(r *sql.Rows) error { return r.Scan(&sum) })
	if want := 4 * (190 - 7); err != nil || sum != want {
		t.Errorf("sum = %d, %v; want %d", sum, err, want)
	}
	if ignored, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); string(ignored) != "*\n" {
		t.Errorf(".gitignore holds %q", ignored)
	}
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	newer, damaged := t.TempDir(), t.TempDir()
	err := errors.Join(
		open(t, newer).ensure("PRAGMA user_version = 99"),
		os.WriteFile(filepath.Join(damaged, fileName), []byte(strings.Repeat("not a database", 100)), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{newer: "update Silicus", damaged: "damaged"} {
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
