package jthread_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// A thread is started, seen asleep, interrupted and joined.
func Example() {
	sleeper := jthread.New(func() {
		fmt.Println(jthread.Current().Name(), "woke:", jthread.Sleep(time.Hour))
	}, jthread.WithName("sleeper"))
	fmt.Println(sleeper.GetState())

	sleeper.Start()
	for sleeper.GetState() == status.Runnable {
		jthread.Yield()
	}
	fmt.Println(sleeper.GetState())

	sleeper.Interrupt()
	if err := sleeper.Join(); err != nil {
		fmt.Println(err)
	}
	fmt.Println(sleeper.GetState())
	// Output:
	// NEW
	// TIMED_WAITING
	// sleeper woke: thread interrupted
	// TERMINATED
}

func ExampleThread_JoinTimeout() {
	worker := jthread.Go(func() {
		for !jthread.Interrupted() {
			jthread.Yield()
		}
	})
	fmt.Println(worker.JoinTimeout(time.Millisecond))
	worker.Interrupt()
	fmt.Println(worker.JoinTimeout(time.Hour))
	// Output:
	// false <nil>
	// true <nil>
}

// Each job gets a thread of its own, so a late interrupt stays with its job.
func ExampleAttach() {
	for _, job := range []string{"first", "second"} {
		jthread.Attach(func() {
			self := jthread.Current()
			fmt.Println(self.Name(), "interrupted:", self.IsInterrupted())
			self.Interrupt()
		}, jthread.WithName(job))
	}
	// Output:
	// first interrupted: false
	// second interrupted: false
}

func ExampleWithUncaughtHandler() {
	errFull := errors.New("disk full")
	writer := jthread.Go(func() { panic(errFull) },
		jthread.WithName("writer"),
		jthread.WithUncaughtHandler(func(t *jthread.Thread, err error) { fmt.Println(t.Name(), err) }))
	<-writer.Done()
	fmt.Println(errors.Is(writer.Err(), errFull))
	// Output:
	// writer panic: disk full
	// true
}
