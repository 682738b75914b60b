package main

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

type service struct {
	sessions locks.ReentrantLock // the obvious suspect
	audit    auditLog
}

// serve handles requests on some threads, and returns those once they have ended.
func (s *service) serve(workers, requests int) ([]*jthread.Thread, error) {
	const closing = -1
	queue := concurrent.NewBlockingQueue[int](workers)
	threads := make([]*jthread.Thread, workers)
	for i := range threads {
		threads[i] = jthread.Go(func() {
			for request, err := queue.Take(); err == nil && request != closing; request, err = queue.Take() {
				if s.handle(request) != nil {
					return
				}
			}
		}, jthread.WithName(fmt.Sprint("worker-", i+1)))
	}
	for request := range requests + workers {
		if request >= requests {
			request = closing
		}
		if err := queue.Put(request); err != nil {
			return nil, err
		}
	}
	for _, t := range threads {
		if err := t.Join(); err != nil {
			return nil, err
		}
	}
	return threads, nil
}

func (s *service) handle(request int) error {
	s.checkSession(request)
	if err := jthread.Sleep(4 * time.Millisecond); err != nil { // a call of the database
		return err
	}
	s.audit.record(request)
	return nil
}

func (s *service) checkSession(request int) {
	s.sessions.Lock()
	defer s.sessions.Unlock()
	if request%40 == 0 {
		time.Sleep(time.Millisecond) // A few sessions must be renewed.
	}
}

type auditLog struct {
	lock    monitor.Monitor
	entries []int
}

func (a *auditLog) record(request int) {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.entries = append(a.entries, request)
	time.Sleep(2 * time.Millisecond) // The disk is slow, and everyone waits for it.
}
