// Gen writes the assembly of package vec into the folder that it is given.
//
// Each kernel is written once, with avo, for AVX2. The NEON form is translated from
// avo's result, one instruction at a time. This is a module of its own, so
// that avo stays out of the product's build.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// asm collects the program.
var asm = build.NewContext()

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	product()
	transpose()
	reluBackward()
	cell()
	cellBackward()
	softmax()
	softmaxBackward()
	norm()
	normBackward()
	adam()
	writeConstants()

	file, err := asm.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	config := printer.Config{Name: "go generate", Pkg: "vec"}
	for name, p := range map[string]printer.Printer{
		"kernels.go":      printer.NewStubs(config),
		"kernels_amd64.s": printer.NewGoAsm(config),
		"kernels_arm64.s": &neon{config: config},
	} {
		text, err := p.Print(file)
		if err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
