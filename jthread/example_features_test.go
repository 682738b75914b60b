package jthread_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jthreads/jthreads/jthread"
)

func ExampleMain() {
	jthread.Main(func() {
		jthread.AddShutdownHook(jthread.New(func() { fmt.Println("hook runs") }))
		main := jthread.Current()
		jthread.Go(func() {
			_ = main.Join()
			fmt.Println("worker outlives main")
		})
		fmt.Println(main.Name(), "returns")
	})
	// Output:
	// main returns
	// worker outlives main
	// hook runs
}

func ExampleWithDaemon() {
	var janitor *jthread.Thread
	jthread.Main(func() {
		janitor = jthread.Go(func() { _ = jthread.Sleep(time.Hour) }, jthread.WithDaemon(true))
	})
	fmt.Println("alive after Main:", janitor.IsAlive())
	janitor.Interrupt()
	_ = janitor.Join()
	// Output: alive after Main: true
}

func ExampleGroup() {
	workers := jthread.NewGroup("workers")
	for _, name := range []string{"reader", "writer"} {
		jthread.Go(func() { _ = jthread.Sleep(time.Hour) }, jthread.WithName(name), jthread.WithGroup(workers))
	}
	threads := workers.Threads()
	workers.Interrupt()
	for _, t := range threads {
		_ = t.Join()
		fmt.Println(t.Name(), t.GetState())
	}
	// Output:
	// reader TERMINATED
	// writer TERMINATED
}

func ExampleGroup_SetMaxPriority() {
	batch := jthread.NewGroup("batch")
	batch.SetMaxPriority(3)
	t := jthread.New(nil, jthread.WithGroup(batch), jthread.WithPriority(jthread.MaxPriority))
	fmt.Println(t.Priority())
	// Output: 3
}

func ExampleGroup_SetUncaughtHandler() {
	jobs := jthread.NewGroup("jobs")
	jobs.SetUncaughtHandler(func(t *jthread.Thread, err error) { fmt.Println(t.Name(), "failed:", err) })
	_ = jthread.Go(func() { panic("disk full") }, jthread.WithName("backup"), jthread.WithGroup(jobs)).Join()
	// Output: backup failed: panic: disk full
}

func ExampleLocal() {
	log := jthread.NewLocal(func() *strings.Builder { return new(strings.Builder) })
	for _, name := range []string{"first", "second"} {
		_ = jthread.Go(func() {
			log.Get().WriteString(name)
			log.Get().WriteString(" has its own")
			fmt.Println(log.Get())
		}).Join()
	}
	// Output:
	// first has its own
	// second has its own
}

func ExampleNewInheritableLocal() {
	trace := jthread.NewInheritableLocal(func(parent string) string { return parent + "/child" })
	trace.Set("request-7")
	defer trace.Remove()
	_ = jthread.Go(func() { fmt.Println(trace.Get()) }).Join()
	fmt.Println(trace.Get())
	// Output:
	// request-7/child
	// request-7
}

func ExampleWithOSThread() {
	// On Linux, top -H shows a thread named "renderer".
	t := jthread.Go(func() {
		fmt.Println(jthread.Current().Name(), "has an OS thread to itself")
	}, jthread.WithName("renderer"), jthread.WithOSThread())
	_ = t.Join()
	// Output: renderer has an OS thread to itself
}

func ExampleWithInterruptOn() {
	ctx, cancel := context.WithCancel(context.Background())
	t := jthread.Go(func() { fmt.Println(jthread.Sleep(time.Hour)) }, jthread.WithInterruptOn(ctx))
	cancel()
	_ = t.Join()
	// Output: thread interrupted
}

func ExampleInterruptContext() {
	t := jthread.Go(func() {
		ctx, cancel := jthread.InterruptContext(context.Background())
		defer cancel()
		<-ctx.Done() // or an HTTP request, a query, a command
		fmt.Println(context.Cause(ctx))
		fmt.Println("flag kept:", jthread.Interrupted())
	})
	t.Interrupt()
	_ = t.Join()
	// Output:
	// thread interrupted
	// flag kept: true
}

func ExampleRecv() {
	jobs := make(chan string)
	worker := jthread.Go(func() {
		for {
			job, _, err := jthread.Recv(jobs)
			if err != nil {
				fmt.Println(err)
				return
			}
			fmt.Println("doing", job)
		}
	})
	jobs <- "the dishes"
	worker.Interrupt()
	_ = worker.Join()
	// Output:
	// doing the dishes
	// thread interrupted
}

func ExampleSend() {
	unread := make(chan int)
	producer := jthread.Go(func() { fmt.Println(jthread.Send(unread, 1)) })
	producer.Interrupt()
	_ = producer.Join()
	// Output: thread interrupted
}

func ExampleInterruptible() {
	conn, silentPeer := net.Pipe()
	defer silentPeer.Close()
	reader := jthread.Go(func() {
		fmt.Println(jthread.Interruptible(
			func() { _, _ = conn.Read(make([]byte, 1)) },
			func() { _ = conn.Close() },
		))
	})
	reader.Interrupt()
	_ = reader.Join()
	// Output: operation ended by interrupt
}

func ExampleThread_JVMTIState() {
	jthread.Attach(func() {
		t := jthread.Current()
		_ = jthread.Interruptible(func() { fmt.Println(t.JVMTIState()) }, func() {})
		t.Interrupt()
		fmt.Println(t.JVMTIState())
	})
	// Output:
	// ALIVE|RUNNABLE|IN_NATIVE
	// ALIVE|RUNNABLE|INTERRUPTED
}

func ExampleWithSpin() {
	quotes := make(chan int, 16)
	trader := jthread.Go(func() {
		// A quote that comes within 200 µs finds the thread still on its processor.
		for quote, ok, _ := jthread.Recv(quotes); ok; quote, ok, _ = jthread.Recv(quotes) {
			fmt.Println("quote", quote)
		}
	}, jthread.WithSpin(200*time.Microsecond))
	quotes <- 42
	close(quotes)
	_ = trader.Join()
	// Output: quote 42
}
