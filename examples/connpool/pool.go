package main

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

var (
	errExhausted = errors.New("no connection came free in time")
	errClosed    = errors.New("the pool is closed")
)

// A pool lends out at most size connections, and closes those that have been
// idle for maxIdle.
type pool[C io.Closer] struct {
	size    int
	maxIdle time.Duration
	dial    func() (C, error)

	loans   *concurrent.Semaphore // a permit for each connection that may be lent
	evictor *concurrent.Executor

	mu     locks.ReentrantLock // guards the rest
	idle   []idleConn[C]       // oldest first
	closed bool
}

type idleConn[C io.Closer] struct {
	conn  C
	since time.Time
}

func newPool[C io.Closer](size int, maxIdle time.Duration, dial func() (C, error)) (*pool[C], error) {
	p := &pool[C]{
		size:    size,
		maxIdle: maxIdle,
		dial:    dial,
		loans:   concurrent.NewSemaphore(size),
		evictor: concurrent.NewFixedThreadPool(1, jthread.WithName("evictor"), jthread.WithDaemon(true)),
	}
	_, err := concurrent.ScheduleWithFixedDelay(p.evictor, maxIdle, maxIdle/2, func() error {
		p.evict(p.maxIdle)
		return nil // An error would end the series.
	})
	return p, err
}

// with lends a connection to use, waiting at most timeout for one. An interrupt
// ends the wait too. If use fails or panics, the connection is not used again.
func (p *pool[C]) with(timeout time.Duration, use func(C) error) error {
	if ok, err := p.loans.TryAcquireTimeout(1, timeout); err != nil {
		return err
	} else if !ok {
		return errExhausted
	}
	defer p.loans.Release(1)

	conn, err := p.take()
	if err != nil {
		return err
	}
	healthy := false
	defer func() {
		if !healthy || !p.keep(conn) {
			conn.Close()
		}
	}()
	err = use(conn)
	healthy = err == nil
	return err
}

// take prefers the connection used last, so that spare ones grow old.
func (p *pool[C]) take() (conn C, err error) {
	p.mu.Lock()
	closed, n := p.closed, len(p.idle)
	if !closed && n > 0 {
		conn = p.idle[n-1].conn
		p.idle = slices.Delete(p.idle, n-1, n)
	}
	p.mu.Unlock()

	switch {
	case closed:
		return conn, errClosed
	case n == 0:
		return p.dial()
	}
	return conn, nil
}

// keep makes conn idle, and reports false if p is closed.
func (p *pool[C]) keep(conn C) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.idle = append(p.idle, idleConn[C]{conn, time.Now()})
	}
	return !p.closed
}

// evict closes the connections that have been idle for at least age.
func (p *pool[C]) evict(age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := 0
	for ; n < len(p.idle) && time.Since(p.idle[n].since) >= age; n++ {
		p.idle[n].conn.Close()
	}
	p.idle = slices.Delete(p.idle, 0, n)
}

// close refuses new loans, stops the evictor and closes the idle connections. It
// reports whether those on loan came back within grace; each is closed as it does.
func (p *pool[C]) close(grace time.Duration) (bool, error) {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.evictor.Close() // cancels the periodic task, and waits for its thread
	p.evict(0)

	returned, err := p.loans.TryAcquireTimeout(p.size, grace)
	if returned {
		p.loans.Release(p.size) // so that latecomers get errClosed, and do not wait
	}
	return returned, err
}
