package concurrent_test

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleExecutor() {
	pool := concurrent.NewFixedThreadPool(1, jthread.WithName("mailer"))
	defer pool.Close() // waits for the tasks

	for _, to := range []string{"sales", "support"} {
		err := pool.Execute(func() { fmt.Println(jthread.Current().Name(), "writes to", to) })
		if err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// mailer-1 writes to sales
	// mailer-1 writes to support
}

func ExampleExecutor_ShutdownNow() {
	pool := concurrent.NewBoundedThreadPool(1, 2)
	for range 4 {
		err := pool.Execute(func() { fmt.Println("task:", jthread.Sleep(time.Hour)) })
		if errors.Is(err, concurrent.ErrQueueFull) {
			fmt.Println(err)
		}
	}
	neverRan := pool.ShutdownNow()
	ended, _ := pool.AwaitTermination(time.Minute)
	fmt.Println(len(neverRan), "never ran; terminated:", ended)
	// Output:
	// task rejected: the pool is full
	// task: thread interrupted
	// 2 never ran; terminated: true
}

func ExampleSubmit() {
	pool := concurrent.NewFixedThreadPool(2)
	defer pool.Close()

	for _, text := range []string{"42", "many"} {
		future, err := concurrent.Submit(pool, func() (int, error) { return strconv.Atoi(text) })
		if err != nil {
			fmt.Println("refused:", err)
			return
		}
		n, err := future.Get()
		if failure, ok := errors.AsType[*concurrent.ExecutionError](err); ok {
			fmt.Println("the task failed:", failure.Err)
		} else if err != nil {
			fmt.Println("cancelled, or this thread was interrupted:", err)
		} else {
			fmt.Println(n)
		}
	}
	// Output:
	// 42
	// the task failed: strconv.Atoi: parsing "many": invalid syntax
}

func ExampleFuture_Cancel() {
	pool := concurrent.NewFixedThreadPool(1)
	defer pool.Close()

	slow, _ := concurrent.Submit(pool, func() (string, error) { return "late", jthread.Sleep(time.Hour) })
	if _, done, _ := slow.GetTimeout(time.Millisecond); !done {
		slow.Cancel(true) // interrupts the Sleep
	}
	_, err := slow.Get()
	fmt.Println(err)
	// Output: task cancelled
}

func ExampleSchedule() {
	pool := concurrent.NewFixedThreadPool(1)
	defer pool.Close()

	timeout, _ := concurrent.Schedule(pool, time.Hour, func() (string, error) { return "gave up", nil })
	defer timeout.Cancel(false) // or Close would wait the hour
	retry, _ := concurrent.Schedule(pool, time.Millisecond, func() (string, error) { return "retried", nil })
	fmt.Println(retry.Get())
	// Output: retried <nil>
}

func ExampleScheduleAtFixedRate() {
	pool := concurrent.NewFixedThreadPool(2)
	defer pool.Close()

	beats := 0 // Runs never overlap, so it needs no lock.
	heartbeat, _ := concurrent.ScheduleAtFixedRate(pool, 0, time.Millisecond, func() error {
		if beats++; beats == 3 {
			return errors.New("peer is gone")
		}
		return nil
	})
	_, err := heartbeat.Get()
	fmt.Println(beats, err)
	// Output: 3 task failed: peer is gone
}

func ExampleNewThreadPool() {
	pool := concurrent.NewThreadPool(concurrent.PoolConfig{
		CoreSize: 1, MaxSize: 2, KeepAlive: time.Minute,
		Queue:    concurrent.NewBlockingQueue[concurrent.Runnable](1),
		Rejected: concurrent.DiscardPolicy,
	})
	defer pool.Close()
	defer pool.ShutdownNow()

	for range 4 {
		f, _ := concurrent.Submit(pool, func() (int, error) { return 0, jthread.Sleep(time.Hour) })
		stats := pool.Stats()
		fmt.Println(stats.PoolSize, "workers,", stats.Queued, "queued; dropped:", f.IsCancelled())
	}
	// Output:
	// 1 workers, 0 queued; dropped: false
	// 1 workers, 1 queued; dropped: false
	// 2 workers, 1 queued; dropped: false
	// 2 workers, 1 queued; dropped: true
}
