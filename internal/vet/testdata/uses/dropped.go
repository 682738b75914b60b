package uses

import (
	"context"
	"sync"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

type worker struct{ *jthread.Thread }

func interruptsLost(ctx context.Context, t *jthread.Thread, w worker, q *concurrent.BlockingQueue[int], f *concurrent.Future[int]) {
	for !jthread.Current().IsInterrupted() {
		jthread.Sleep(time.Second) // want `^interrupt: the error of jthread.Sleep is dropped, and any interrupt with it; handle it, or write "_ =" if that is meant$`
	}
	t.JoinTimeout(time.Second) // want `^interrupt: .*"_, _ ="`
	jthread.Recv[int](nil)     // want `^interrupt: .*"_, _, _ ="`
	t.JoinContext(ctx)         // want `^interrupt:`
	w.Join()                   // want `^interrupt:`
	(*jthread.Thread).Join(t)  // want `^interrupt:`
	(t.Join())                 // want `^interrupt:`
	q.Take()                   // want `^interrupt:`
	q.OfferTimeout(1, 0)       // want `^interrupt:`
	f.Get()                    // want `^interrupt:`
	if q.Put(1); true {        // want `^interrupt:`
	}
	go func() { t.Join() }() // want `^interrupt:`
}

func interruptsLostInJavaUtilConcurrent(d *concurrent.BlockingDeque[int], b *concurrent.CyclicBarrier, l locks.Lock, q concurrent.TaskQueue) {
	d.Take()                            // want `^interrupt:`
	d.PutFirst(1)                       // want `^interrupt:`
	b.Await()                           // want `^interrupt:`
	l.LockInterruptibly()               // want `^interrupt:`
	q.Take()                            // want `^interrupt:`
	concurrent.InvokeAll[int](nil, nil) // want `^interrupt:`
}

func noInterruptToLose(f *concurrent.Future[int], d *concurrent.BlockingDeque[int], s *locks.Synchronizer) {
	f.Join()
	f.Complete(1)
	d.PollLast()
	s.Acquire(1)
	s.Release(1)
	s.CompareAndSetState(0, 1)
}

func interruptsKept(t *jthread.Thread, q *concurrent.BlockingQueue[int], l *jthread.Local[error], wg *sync.WaitGroup) error {
	_ = jthread.Sleep(time.Second)
	_, _ = t.JoinTimeout(time.Second)
	v, _ := q.Take()
	go q.Put(v)
	defer t.Join()
	if err := t.Join(); err != nil {
		return err
	}
	l.Get()
	wg.Wait()
	time.Sleep(0)
	Sleep()
	jthread.Interrupted()
	t.Interrupt()
	return q.Put(1)
}

func Sleep() error { return nil }

func answersLost(m *monitor.Monitor, l *locks.ReentrantRWLock, s *concurrent.Semaphore, q *concurrent.BlockingQueue[int], e *concurrent.Executor) {
	m.TryLock()                    // want `^result: m.TryLock can refuse, and its answer is dropped; test it, or write "_ =" if that is meant$`
	l.TryRLock()                   // want `^result:`
	s.TryAcquire(1)                // want `^result:`
	q.Offer(1)                     // want `^result:`
	e.Execute(func() {})           // want `^result:`
	concurrent.Submit[int](e, nil) // want `^result: .*"_, _ ="`
	l.TryLockTimeout(0)            // want `^interrupt:`
}

func answersKept(mu *sync.Mutex, q *concurrent.BlockingQueue[int], e *concurrent.Executor, f *concurrent.Future[int]) {
	_ = q.Offer(1)
	for !q.Offer(1) {
		q.Poll()
	}
	go e.Execute(func() {})
	defer q.Offer(1)
	f.Cancel(true)
	e.Close()
	e.ShutdownNow()
	mu.TryLock()
}

func ignoredByComment(t *jthread.Thread) {
	t.Join() //jvet:ignore interrupt Nobody interrupts this thread.

	//jvet:ignore result,interrupt
	t.Join()
	t.Join() // want `^interrupt:`

	//jvet:ignore result
	t.Join() // want `^interrupt:`
}
