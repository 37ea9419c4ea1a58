package main

import (
	"bytes"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestFilesAreFresh(t *testing.T) {
	own, err := packages.Load(&packages.Config{Mode: packages.NeedModule}, ".")
	if err != nil {
		t.Fatal(err)
	}
	if release := version.Lang("go" + own[0].Module.GoVersion); release != version.Lang(runtime.Version()) {
		t.Skipf("the files are made with %s, so that it can compile them", release)
	}
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	present, _ := filepath.Glob("../*" + suffix)
	for _, path := range present {
		text, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(text, files[filepath.Base(path)]) {
			t.Errorf("%s is stale; run go generate ./kernel/library/compiled", filepath.Base(path))
		}
	}
	if len(present) != len(files) {
		t.Errorf("%d files of %d are there; run go generate ./kernel/library/compiled", len(present), len(files))
	}
}
