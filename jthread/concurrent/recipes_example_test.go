package concurrent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/monitor"
)

type Phaser struct {
	mon                     monitor.Monitor
	parties, arrived, phase int
}

func (p *Phaser) Register() { p.mon.Synchronized(func() { p.parties++ }) }

// Arrive returns the phase that the caller has arrived in.
func (p *Phaser) Arrive(deregister bool) (phase int) {
	p.mon.Lock()
	defer p.mon.Unlock()
	if phase = p.phase; deregister {
		p.parties--
	} else {
		p.arrived++
	}
	if p.arrived == p.parties {
		p.arrived, p.phase = 0, phase+1
		p.mon.NotifyAll()
	}
	return phase
}

func (p *Phaser) AwaitAdvance(phase int) (err error) {
	p.mon.Lock()
	defer p.mon.Unlock()
	for p.phase == phase && err == nil {
		err = p.mon.Wait()
	}
	return err
}

func Example_phaser() {
	var p Phaser
	p.Register()
	p.Register()
	helper := jthread.Go(func() {
		_ = p.AwaitAdvance(p.Arrive(false))
		p.Arrive(true)
	})
	for range 3 {
		phase := p.Arrive(false)
		fmt.Println("phase", phase, p.AwaitAdvance(phase))
	}
	_ = helper.Join()
	// Output:
	// phase 0 <nil>
	// phase 1 <nil>
	// phase 2 <nil>
}

type Exchanger[T any] struct {
	mon     monitor.Monitor
	waiting *T // the first thread's item, until the second swaps it
}

func (e *Exchanger[T]) Exchange(v T) (T, error) {
	e.mon.Lock()
	defer e.mon.Unlock()
	if other := e.waiting; other != nil {
		v, *other, e.waiting = *other, v, nil
		e.mon.NotifyAll()
		return v, nil
	}
	for e.waiting = &v; e.waiting == &v; {
		if err := e.mon.Wait(); err != nil && e.waiting == &v {
			e.waiting = nil
			return v, err
		} else if err != nil {
			jthread.Current().Interrupt() // The exchange came first.
		}
	}
	return v, nil
}

func Example_exchanger() {
	var e Exchanger[string]
	var theirs string
	filler := jthread.Go(func() { theirs, _ = e.Exchange("full") })
	mine, _ := e.Exchange("empty")
	_ = filler.Join()
	fmt.Println(mine, theirs)

	jthread.Current().Interrupt()
	fmt.Println(e.Exchange("kept"))
	// Output:
	// full empty
	// kept thread interrupted
}

type Point struct{ X, Y float64 }

type Position struct {
	writers locks.ReentrantLock
	now     atomic.Pointer[Point] // never changed once it is stored
}

func (p *Position) Read() Point {
	if now := p.now.Load(); now != nil {
		return *now
	}
	return Point{}
}

func (p *Position) Move(dx, dy float64) {
	p.writers.Lock()
	defer p.writers.Unlock()
	old := p.Read()
	p.now.Store(&Point{old.X + dx, old.Y + dy})
}

func Example_stampedLock() {
	var p Position
	mover := jthread.Go(func() { p.Move(1, 1) })
	p.Move(2, 2)
	seen := p.Read()
	_ = mover.Join()
	fmt.Println(seen.X == seen.Y, p.Read())
	// Output: true {3 3}
}

func parallelSum(values []int) (sum int) {
	if len(values) <= 1000 {
		for _, v := range values {
			sum += v
		}
		return sum
	}
	var forked sync.WaitGroup
	forked.Go(func() { sum = parallelSum(values[:len(values)/2]) })
	rest := parallelSum(values[len(values)/2:])
	forked.Wait()
	return sum + rest
}

func Example_forkJoin() {
	values := make([]int, 10_000)
	for i := range values {
		values[i] = i
	}
	fmt.Println(parallelSum(values))
	// Output: 49995000
}

// forkAll returns once every subtask has ended. The first to fail interrupts the
// others, and an interrupt of the caller does too.
func forkAll(subtasks ...func() error) error {
	ctx, stop := jthread.InterruptContext(context.Background())
	defer stop()
	scope, ctx := errgroup.WithContext(ctx)
	for _, subtask := range subtasks {
		scope.Go(func() (err error) {
			jthread.Attach(func() { err = subtask() }, jthread.WithInterruptOn(ctx))
			return err
		})
	}
	return scope.Wait()
}

func Example_structuredTaskScope() {
	fmt.Println(forkAll(
		func() error { fmt.Println(jthread.Sleep(time.Hour)); return nil },
		func() error { return errors.New("no such order") },
	))
	// Output:
	// thread interrupted
	// no such order
}

// A SyncCondition's methods need its synchronizer to be held exclusively.
type SyncCondition struct {
	sync    *locks.Synchronizer
	waiters []*concurrent.CountDownLatch
}

func (c *SyncCondition) Await() error {
	signal, state := concurrent.NewCountDownLatch(1), c.sync.State()
	c.waiters = append(c.waiters, signal)
	c.sync.Release(state)
	err := signal.Await()
	c.sync.Acquire(state)
	if i := slices.Index(c.waiters, signal); i >= 0 {
		c.waiters = slices.Delete(c.waiters, i, i+1)
		return err
	} else if err != nil {
		jthread.Current().Interrupt() // It has used up a signal.
	}
	return nil
}

func (c *SyncCondition) Signal() {
	if len(c.waiters) > 0 {
		c.waiters[0].CountDown()
		c.waiters = c.waiters[1:]
	}
}

func Example_synchronizerCondition() {
	mutex := locks.NewSynchronizer(0, locks.Rules{
		TryAcquire: func(s *locks.Synchronizer, _ int64) bool { return s.CompareAndSetState(0, 1) },
		TryRelease: func(s *locks.Synchronizer, _ int64) bool { s.SetState(0); return true },
	})
	changed, letter := SyncCondition{sync: mutex}, ""
	mutex.Acquire(1)
	sender := jthread.Go(func() {
		mutex.Acquire(1)
		defer mutex.Release(1)
		letter = "hello"
		changed.Signal()
	})
	fmt.Println(changed.Await(), letter)
	mutex.Release(1)
	_ = sender.Join()
	// Output: <nil> hello
}

type Plugins map[string]func() string

var contextPlugins = jthread.NewInheritableLocal[Plugins](nil)

func withPlugins(plugins Plugins, body func()) {
	defer contextPlugins.Set(contextPlugins.Get())
	contextPlugins.Set(plugins)
	body()
}

func Example_contextClassLoader() {
	withPlugins(Plugins{"driver": func() string { return "postgres" }}, func() {
		_ = jthread.Go(func() { fmt.Println(contextPlugins.Get()["driver"]()) }).Join()
	})
	fmt.Println(len(contextPlugins.Get()))
	// Output:
	// postgres
	// 0
}

type Hits struct {
	stopped atomic.Bool                       // volatile boolean
	byPage  sync.Map                          // ConcurrentHashMap<String, AtomicLong>
	log     *concurrent.BlockingQueue[string] // ConcurrentLinkedQueue, if it is Unbounded
}

func (h *Hits) Record(page string) int64 {
	if h.stopped.Load() {
		return 0
	}
	_ = h.log.Offer(page)
	count, _ := h.byPage.LoadOrStore(page, new(atomic.Int64)) // computeIfAbsent
	return count.(*atomic.Int64).Add(1)                       // incrementAndGet
}

func Example_atomics() {
	h := Hits{log: concurrent.NewBlockingQueue[string](concurrent.Unbounded)}
	_ = jthread.Go(func() { h.Record("/") }).Join()
	fmt.Println(h.Record("/"), h.Record("/about"))
	h.stopped.Store(true)
	fmt.Println(h.Record("/"), h.log.Drain(9))
	// Output:
	// 2 1
	// 0 [/ / /about]
}
