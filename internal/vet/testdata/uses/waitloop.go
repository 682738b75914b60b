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

func waitsOnce(ctx context.Context, m *monitor.Monitor, c *locks.Condition, b *box) {
	if !b.ready {
		_ = m.Wait() // want `^waitloop: m.Wait is in no loop, so .*; write "for !condition { ... }" around it$`
	}
	_, _ = b.WaitTimeout(time.Second)       // want `^waitloop:`
	_ = c.AwaitContext(ctx)                 // want `^waitloop:`
	c.AwaitUninterruptibly()                // want `^waitloop:`
	m.Synchronized(func() { _ = m.Wait() }) // want `^waitloop:`
	for _ = c.Await(); !b.ready; {          // want `^waitloop:`
	}
	for range []error{c.Await()} { // want `^waitloop:`
	}
	for range 3 {
		jthread.Go(func() { _ = c.Await() }) // want `^waitloop:`
		go func() {
			m.Synchronized(func() { _ = m.Wait() }) // want `^waitloop:`
		}()
	}
	goto later
later:
	_ = c.Await() // want `^waitloop:`
}

func waitsInLoops(m *monitor.Monitor, c *locks.Condition, b *box, latch *concurrent.CountDownLatch, cond *sync.Cond) {
	for !b.ready {
		if _, err := m.WaitTimeout(time.Second); err != nil {
			return
		}
	}
	for !b.ready && m.Wait() == nil {
	}
	for ; !b.ready; c.AwaitUninterruptibly() {
	}
	for range 3 {
		b.Synchronized(func() { m.Synchronized(func() { _ = m.Wait() }) })
	}
	m.Synchronized(func() {
		for !b.ready {
			_ = m.Wait()
		}
	})
again:
	if !b.ready {
		_ = c.Await()
		goto again
	}
	_ = latch.Await()
	_ = c.WaitQueueLength()
	cond.Wait()
	defer c.Await()
	go m.Wait()
}
