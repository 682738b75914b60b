// Mkroot makes a copy of the Go toolchain with the hooks in it, for the linter, which
// cannot read an overlay.
//
// Usage:
//
//	go run ./internal/hooked/mkroot DIR
package main

import (
	"log"
	"os"

	"github.com/jthreads/jthreads/internal/hooked"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: mkroot DIR")
	}
	tc, err := hooked.Open(".", os.Environ())
	if err != nil {
		log.Fatal(err)
	}
	err = tc.CopyTo(os.Args[1])
	if tc.Close(); err != nil {
		log.Fatal(err)
	}
}
