package dump_test

import (
	"fmt"
	"os"
	"sync"
	"syscall"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func ExampleTake() {
	var m monitor.Monitor
	var worker *jthread.Thread
	jthread.Attach(func() {
		m.Lock()
		defer m.Unlock()
		worker = jthread.Go(func() { m.Synchronized(func() {}) }, jthread.WithName("worker"))
		for worker.GetState() != status.Blocked {
			jthread.Yield()
		}

		for _, t := range dump.Take().Threads {
			fmt.Println(t.Name, t.State, "holds", len(t.Locked))
			if t.Wait != nil {
				fmt.Println("  waits to", t.Wait.Kind, "a", t.Wait.Object.Type)
			}
		}
	}, jthread.WithName("main"))
	_ = worker.Join()
	// Output:
	// main RUNNABLE holds 1
	// worker BLOCKED holds 0
	//   waits to enter a monitor.Monitor
}

func ExampleFindDeadlocks() {
	var (
		a, b locks.ReentrantLock
		both sync.WaitGroup
	)
	both.Add(2)
	cross := func(name string, first, second *locks.ReentrantLock) {
		jthread.Go(func() {
			first.Lock()
			defer first.Unlock()
			both.Done()
			both.Wait()
			if second.LockInterruptibly() == nil {
				second.Unlock()
			}
		}, jthread.WithName(name))
	}
	cross("a-then-b", &a, &b)
	cross("b-then-a", &b, &a)

	var cycles [][]*jthread.Thread
	for ; cycles == nil; jthread.Yield() {
		cycles = dump.FindDeadlocks()
	}
	cycles[0][0].Interrupt() // One victim is enough to break it.
	for _, t := range cycles[0] {
		fmt.Println(t.Name())
		_ = t.Join()
	}
	// Output:
	// a-then-b
	// b-then-a
}

func ExampleOnSignal() {
	stop := dump.OnSignal(os.Stderr, syscall.SIGQUIT)
	defer stop()
	// From here on, kill -QUIT prints a dump and the program goes on.
}
