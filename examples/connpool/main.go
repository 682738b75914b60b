// Connpool is a connection pool as a Java program would have it: a semaphore
// bounds the loans and gives them a timeout, a scheduled task evicts idle
// connections, and closing it leaves no thread or connection behind.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync/atomic"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// A database stands in for a server, and counts its connections.
type database struct{ open atomic.Int32 }

type conn struct{ db *database }

func (db *database) dial() (conn, error) {
	db.open.Add(1)
	return conn{db}, nil
}

// Close implements io.Closer.
func (c conn) Close() error {
	c.db.open.Add(-1)
	return nil
}

// square is a query that takes a while.
func (conn) square(n int) (int, error) { return n * n, jthread.Sleep(5 * time.Millisecond) }

const poolSize = 2

func run(out io.Writer) error {
	var db database
	conns, err := newPool(poolSize, 50*time.Millisecond, db.dial)
	if err != nil {
		return err
	}
	clients := concurrent.NewFixedThreadPool(4, jthread.WithName("client"))
	defer clients.Close()

	sum, err := sumSquares(clients, conns, 10)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "10 queries shared %d connections: sum %d\n", poolSize, sum)

	for db.open.Load() > 0 {
		if err := jthread.Sleep(10 * time.Millisecond); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "the evictor closed the idle connections")

	if err := hog(clients, conns); err != nil {
		return err
	}
	nothing := func(conn) error { return nil }
	fmt.Fprintln(out, "with every connection stuck:", conns.with(20*time.Millisecond, nothing))

	clients.ShutdownNow() // interrupts the stuck queries
	returned, err := conns.close(time.Minute)
	fmt.Fprintf(out, "shut down: all returned %v, %d open\n", returned, db.open.Load())
	fmt.Fprintln(out, "afterwards:", conns.with(time.Minute, nothing))
	return err
}

// sumSquares runs n queries at once.
func sumSquares(clients *concurrent.Executor, conns *pool[conn], n int) (sum int, err error) {
	squares := make([]*concurrent.Future[int], n)
	for i := range squares {
		squares[i], err = concurrent.Submit(clients, func() (square int, err error) {
			err = conns.with(time.Minute, func(c conn) (err error) {
				square, err = c.square(i + 1)
				return err
			})
			return square, err
		})
		if err != nil {
			return 0, err
		}
	}
	for _, f := range squares {
		square, err := f.Get()
		if err != nil {
			return 0, err
		}
		sum += square
	}
	return sum, nil
}

// hog returns once every connection is in a query that only an interrupt ends.
func hog(clients *concurrent.Executor, conns *pool[conn]) error {
	stuck := concurrent.NewCountDownLatch(poolSize)
	for range poolSize {
		err := clients.Execute(func() {
			err := conns.with(time.Minute, func(conn) error {
				stuck.CountDown()
				return jthread.Sleep(time.Hour)
			})
			if !errors.Is(err, jthread.ErrInterrupted) {
				log.Print("stuck query: ", err)
			}
		})
		if err != nil {
			return err
		}
	}
	return stuck.Await()
}
