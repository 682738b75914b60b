// Hotlock is a service that more workers make no faster. Its handler takes no lock
// that a reader would suspect, but each request logs a line, and the log holds its
// monitor while it writes. Each of the tools finds that lock.
//
//	go run ./examples/hotlock        # the totals of each thread
//	go run ./examples/hotlock DIR    # also a recording and a mutex profile, as files in DIR
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/jthreads/jthreads/jthread/management"
)

const workers, requests = 8, 160

func main() {
	dir := ""
	if len(os.Args) > 1 {
		dir = os.Args[1]
	}
	if err := run(os.Stdout, dir); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, dir string) error {
	defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(1))
	recording := management.StartRecording()
	threads, err := new(service).serve(workers, requests)
	recording.Stop()
	if err != nil {
		return err
	}

	for _, t := range threads {
		info := management.Info(t)
		fmt.Fprintf(out, "%s was BLOCKED %d times for %v, and waited for %v\n",
			t.Name(), info.BlockedCount, info.BlockedTime.Round(time.Millisecond), info.WaitedTime.Round(time.Millisecond))
	}
	if dir == "" {
		return nil
	}
	return errors.Join(
		save(dir, "threads.html", recording.WriteHTML),
		save(dir, "threads.json", recording.WriteTrace),
		save(dir, "waits.pprof", recording.WriteProfile),
		save(dir, "mutex.pprof", func(w io.Writer) error { return pprof.Lookup("mutex").WriteTo(w, 0) }),
	)
}

func save(dir, name string, write func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
