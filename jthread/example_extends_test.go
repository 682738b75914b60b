package jthread_test

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
)

// A Worker is Java's "class Worker extends Thread". Embedding gives it Start, Join
// and the rest.
type Worker struct {
	*jthread.Thread
	served int
}

func NewWorker(name string) *Worker {
	w := new(Worker)
	w.Thread = jthread.New(w.run, jthread.WithName(name), jthread.WithValue(w))
	w.SetDaemon(true)
	return w
}

func (w *Worker) run() { serve() }

func serve() {
	// Java: if (Thread.currentThread() instanceof Worker w)
	if w, ok := jthread.Current().Value().(*Worker); ok {
		w.served++
	} else {
		fmt.Println("not on a worker")
	}
}

// A class that extends Thread becomes a struct that embeds its thread, and is that
// thread's value.
func Example_extendsThread() {
	serve()
	w := NewWorker("worker-1")
	w.Start()
	if w.Join() == nil {
		fmt.Println(w.Name(), "served", w.served)
	}
	// Output:
	// not on a worker
	// worker-1 served 1
}
