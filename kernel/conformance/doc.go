// Package conformance holds only tests, which compare cells with compiled Go.
//
// Their programs are the Examples of the standard library and the self-checking programs of GOROOT/test,
// both read from the installed Go, and programs generated from a seed. A plain run takes a sample, and
//
//	go test ./kernel/conformance -v -all
//
// takes all of them and prints the table of docs/benchmarks/conformance.md.
package conformance
