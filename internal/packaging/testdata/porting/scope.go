// Package porting is the scope in which the Go of docs/porting.md's table must compile.
package porting

import (
	"cmp"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

type T string

var (
	m        monitor.Monitor
	t        *jthread.Thread
	g        *jthread.Group
	local    *jthread.Local[T]
	opts     []jthread.Option
	lock     *locks.ReentrantLock
	rw       *locks.ReentrantRWLock
	cond     *locks.Condition
	s        *locks.Synchronizer
	latch    *concurrent.CountDownLatch
	sem      *concurrent.Semaphore
	barrier  *concurrent.CyclicBarrier
	q        *concurrent.BlockingQueue[T]
	deque    *concurrent.BlockingDeque[T]
	e        *concurrent.Executor
	config   concurrent.PoolConfig
	factory  concurrent.ThreadFactory
	runnable concurrent.Runnable
	f, other *concurrent.Future[T]
	task     *concurrent.FutureTask[T]
	done     *concurrent.BlockingQueue[*concurrent.Future[T]]
	entry    dump.Thread
	info     management.ThreadInfo

	v          T
	items      []T
	n, backlog int
	name       string
	first, d   time.Duration
	deadline   time.Time
	err        error
	blocker    any

	run        func()
	action     func() error
	call       func() (T, error)
	calls      []func() (T, error)
	handler    func(*jthread.Thread, error)
	initial    func() T
	childValue func(T) T
	compare    func(a, b T) int
	due        func(T) time.Time
	match      func(T) bool
	apply      func(T) (int, error)
	compose    func(T) *concurrent.Future[int]
	combine    func(a, b T) (int, error)
	handle     func(T, error) (int, error)
	accept     func(T) error
	observe    func(T, error)
)
