// Jvet reports the mistakes with threads that Java's compiler would catch, or that
// its synchronized blocks rule out.
//
//	go get -tool github.com/jthreads/jthreads/cmd/jvet
//	go tool jvet ./...
//	go vet -vettool="$(go tool -n jvet)" ./...
//
// "go tool jvet help" lists the checks. A comment "//jvet:ignore CHECK why" silences
// one on its own line and the next, or before the package clause in the whole file.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/jthreads/jthreads/internal/vet"
)

func main() { multichecker.Main(vet.Checks...) }
