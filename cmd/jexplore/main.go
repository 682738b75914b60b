// Jexplore is go test with every synctest.Test explored, as explore.Test would, so that
// a module's tests can be explored unedited.
//
// Usage:
//
//	go get -tool github.com/jthreads/jthreads/cmd/jexplore
//	go tool jexplore [-schedules N] [go test's flags] [packages]
//
// docs/exploring.md is the manual.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"

	"github.com/jthreads/jthreads/internal/hooked"
	"github.com/jthreads/jthreads/internal/hooked/child"
)

const usage = `usage: go tool jexplore [-schedules N] [go test's flags] [packages]

Jexplore is go test with every synctest.Test run under many schedules.

  -schedules N   try N schedules for each (default 5000)

Run "go help test" for the other flags.
`

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "jexplore:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	line, err := parse(args)
	if err != nil {
		return err
	}
	if line.help {
		fmt.Print(usage)
		return nil
	}
	tc, err := hooked.Open(line.dir, append(os.Environ(), child.JexploreVariable+"="+strconv.Itoa(line.schedules)))
	if err != nil {
		return fmt.Errorf("cannot explore: %v", err) //nolint:errorlint // An exit of go env is not ours to pass on.
	}
	defer tc.Close()

	// An interrupt reaches go test too, and the overlay is removed when that has ended.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	fmt.Fprintln(os.Stderr, "jexplore: "+hooked.Building)
	cmd, err := tc.Command("test", line.flags, line.rest...)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
