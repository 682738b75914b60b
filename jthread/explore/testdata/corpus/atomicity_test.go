package corpus

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/monitor"
)

// together runs each function on a goroutine of its own, and waits for them.
func together(bodies ...func()) {
	var wg sync.WaitGroup
	for _, body := range bodies {
		wg.Go(body)
	}
	wg.Wait()
}

// Check, then act; and stores that are seen half done.
func init() {
	add("lost-update", "failure", func(t *testing.T, fixed bool) {
		var n atomic.Int32
		inc := func() {
			if fixed {
				n.Add(1)
			} else {
				n.Store(n.Load() + 1)
			}
		}
		together(inc, inc)
		want(t, n.Load(), 2)
	})

	add("flag-for-a-lock", "failure", func(t *testing.T, fixed bool) {
		var taken, winners int32
		claim := func() {
			if atomic.LoadInt32(&taken) == 0 && (atomic.SwapInt32(&taken, 1) == 0 || !fixed) {
				atomic.AddInt32(&winners, 1)
			}
		}
		together(claim, claim)
		want(t, winners, 1)
	})

	add("overdraft", "failure", func(t *testing.T, fixed bool) {
		var m monitor.Monitor
		balance := 10
		withdraw := func() {
			if fixed {
				m.Lock()
				defer m.Unlock()
			}
			var enough bool
			m.Synchronized(func() { enough = balance >= 10 })
			if enough {
				m.Synchronized(func() { balance -= 10 })
			}
		}
		threads(withdraw, withdraw)
		want(t, balance, 0)
	})

	add("load-then-store", "failure", func(t *testing.T, fixed bool) {
		var cache sync.Map
		var got [2]any
		get := func(i int) func() {
			return func() {
				var ok bool
				if fixed {
					got[i], _ = cache.LoadOrStore("key", i)
				} else if got[i], ok = cache.Load("key"); !ok {
					cache.Store("key", i)
					got[i] = i
				}
			}
		}
		together(get(0), get(1))
		want(t, got[0], got[1])
	})

	add("copy-on-write", "failure", func(t *testing.T, fixed bool) {
		var list atomic.Value
		list.Store("")
		push := func() {
			for old := list.Load(); ; old = list.Load() {
				if !fixed {
					list.Store(old.(string) + "x")
					return
				}
				if list.CompareAndSwap(old, old.(string)+"x") {
					return
				}
			}
		}
		together(push, push)
		want(t, list.Load(), "xx")
	})

	add("len-then-take", "deadlock", func(_ *testing.T, fixed bool) {
		q := concurrent.NewBlockingQueue[int](1)
		_ = q.Put(1)
		take := func() {
			if fixed {
				_, _ = q.Poll()
			} else if q.Len() > 0 {
				_, _ = q.Take()
			}
		}
		threads(take, take)
	})

	add("aba-stack", "failure", func(t *testing.T, fixed bool) {
		var top atomic.Uint32 // a node's number, under a version if fixed
		next := make([]atomic.Uint32, 4)
		version := uint32(count(fixed) << 8)
		push := func(n uint32) {
			for {
				old := top.Load()
				if next[n].Store(old % 256); top.CompareAndSwap(old, old&^255+version+n) {
					return
				}
			}
		}
		pop := func() uint32 {
			for {
				if old := top.Load(); top.CompareAndSwap(old, old&^255+version+next[old%256].Load()) {
					return old % 256
				}
			}
		}
		push(3)
		push(2)
		push(1)
		var a, b uint32
		together(func() { a = pop() }, func() { first := pop(); b = pop(); push(first) })
		want(t, 1<<a|1<<b|1<<pop(), 0b1110)
	})

	add("use-after-put", "failure", func(t *testing.T, fixed bool) {
		pool := sync.Pool{New: func() any { return new(atomic.Int32) }}
		use := func(v int32) func() {
			return func() {
				x := pool.Get().(*atomic.Int32)
				if x.Store(v); fixed {
					defer pool.Put(x)
				} else {
					pool.Put(x)
				}
				want(t, x.Load(), v)
			}
		}
		together(use(1), use(2))
	})

	add("two-stage", "failure", func(t *testing.T, fixed bool) {
		var mu1, mu2 sync.Mutex
		var one, two int
		bodies := []func(){func() {
			mu1.Lock()
			seen := one
			mu1.Unlock()
			mu2.Lock()
			defer mu2.Unlock()
			if seen != 0 {
				want(t, two, 2)
			}
		}}
		for range 10 {
			bodies = append(bodies, func() {
				mu1.Lock()
				if one = 1; fixed {
					defer mu1.Unlock()
				} else {
					mu1.Unlock()
				}
				mu2.Lock()
				two = 2
				mu2.Unlock()
			})
		}
		together(bodies...)
	})

	for _, n := range []int{2, 10, 50, 100} {
		add(fmt.Sprint("reorder-", n), "failure", func(t *testing.T, fixed bool) {
			var flag, value atomic.Int32
			first, second := &flag, &value
			if fixed {
				first, second = second, first
			}
			var wg sync.WaitGroup
			for range n - 1 {
				wg.Go(func() {
					first.Store(1)
					second.Store(1)
				})
			}
			wg.Go(func() {
				if flag.Load() == 1 {
					want(t, value.Load(), 1)
				}
			})
			wg.Wait()
		})
	}
}
