// Package cases holds a test for each promise of package explore, whose own tests run
// these and look at the results.
package cases

import (
	"fmt"
	"iter"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/explore"
	"github.com/jthreads/jthreads/monitor"
)

func together(bodies ...func()) {
	var wg sync.WaitGroup
	for _, body := range bodies {
		wg.Go(body)
	}
	wg.Wait()
}

func lostUpdate(t *testing.T) {
	var n atomic.Int32
	inc := func() { n.Store(n.Load() + 1) }
	together(inc, inc)
	if n.Load() != 2 {
		t.Fatal("an update was lost")
	}
}

func TestFailure(t *testing.T) {
	explore.Test(t, lostUpdate)
	fmt.Println("went on after a finding")
}

func TestFailureOfOuterT(outer *testing.T) {
	explore.Test(outer, func(*testing.T) { lostUpdate(outer) })
}

func TestFailureInCleanup(t *testing.T) {
	explore.Test(t, func(t *testing.T) { t.Cleanup(func() { lostUpdate(t) }) })
}

func TestFailureComesBeforeDeadlock(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		t.Error("first")
		select {}
	})
}

func TestPanicComesBeforeFailure(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		t.Cleanup(func() { t.Error("second") })
		panic("first")
	})
}

func TestSecondCallFails(t *testing.T) {
	explore.Test(t, func(*testing.T) {}, explore.Schedules(3))
	explore.Test(t, lostUpdate)
}

func TestSubtests(t *testing.T) {
	for name, body := range map[string]func(*testing.T){"it's (a+b)/2": lostUpdate, "fine": func(*testing.T) {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			explore.Test(t, body)
		})
	}
}

func TestPanicOfThread(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		_ = jthread.Go(func() { panic("boom") }, jthread.WithName("two\nlines")).Join()
	})
}

func TestPanicOfTask(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		pool := concurrent.NewFixedThreadPool(1)
		_ = pool.Execute(func() { panic("boom") })
		_ = pool.Close()
	})
}

func TestPanicOfTimer(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		time.AfterFunc(time.Second, func() { panic(os.ErrClosed) })
		time.Sleep(time.Minute)
	})
}

func TestFatalMisuse(t *testing.T) {
	explore.Test(t, func(*testing.T) { new(sync.Mutex).Unlock() })
}

func TestDeadlockAcrossKindsOfLock(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var mu sync.Mutex
		var l locks.ReentrantLock
		ann := jthread.Go(func() {
			mu.Lock()
			l.Lock()
			l.Unlock()
			mu.Unlock()
		}, jthread.WithName("ann"))
		l.Lock()
		mu.Lock()
		mu.Unlock()
		l.Unlock()
		_ = ann.Join()
	})
}

func TestDeadlockBesideTicker(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		go func() {
			for range time.Tick(time.Second) {
			}
		}()
		var mu sync.Mutex
		mu.Lock()
		mu.Lock()
	})
}

func TestDeadlockOnEndedOwner(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var m monitor.Monitor
		_ = jthread.Go(m.Lock, jthread.WithName("careless")).Join()
		m.Lock()
	})
}

func TestDeadlockOnReadHold(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var rw locks.ReentrantRWLock
		rw.RLock()
		_ = jthread.Go(rw.Lock, jthread.WithName("writer")).Join()
	})
}

func TestLeakOfPool(t *testing.T) {
	explore.Test(t, func(*testing.T) { _ = concurrent.NewFixedThreadPool(1).Execute(func() {}) })
}

func TestDeadlockInIterator(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		next, stop := iter.Pull(func(yield func(int) bool) { yield(<-make(chan int)) })
		defer stop()
		next()
	})
}

func TestLeakOfSleeper(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		jthread.Go(func() { _ = jthread.Sleep(time.Second) }, jthread.WithName("sleeper"))
	})
}

func TestLivelock(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		for never := new(atomic.Bool); !never.Load(); {
			runtime.Gosched()
		}
	})
}

// TestRace has a race in only some schedules.
func TestRace(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var stage atomic.Int32
		x := 0
		together(func() {
			stage.Store(1)
			x++
			stage.Store(2)
		}, func() {
			if stage.Load() == 1 {
				x++
			}
		})
	})
}

func TestNondeterminism(t *testing.T) {
	runs := 0
	explore.Test(t, func(t *testing.T) {
		if runs++; runs == 5 {
			t.Error("the fifth run")
		}
	})
}

func TestNondeterminismWhileEnumerating(t *testing.T) {
	runs := 0
	explore.Test(t, func(*testing.T) {
		runs++
		var n atomic.Int32
		for range runs {
			n.Add(1)
		}
		together(func() {}, func() {})
	}, explore.Exhaustive(2))
}

// TestFailureAfterLazyInitialisation fails where only an earlier schedule, and not the
// warm-up, has done some steps that are done once.
func TestFailureAfterLazyInitialisation(t *testing.T) {
	var once sync.Once
	explore.Test(t, func(t *testing.T) {
		var first atomic.Int32
		together(func() { first.CompareAndSwap(0, 1) }, func() { first.CompareAndSwap(0, 2) })
		if first.Load() == 2 {
			fresh := false
			once.Do(func() { fresh = true; together(func() {}, func() {}) })
			if !fresh {
				lostUpdate(t)
			}
		}
	})
}

var bigMap = func() map[int]bool {
	m := map[int]bool{}
	for i := range 100 {
		m[i] = true
	}
	return m
}()

func TestMapOrder(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		first := func(m map[int]bool) int {
			for k := range m {
				return k
			}
			return -1
		}
		if first(map[int]bool{1: true, 2: true, 3: true}) == 3 && first(bigMap) == 42 {
			t.Error("that order")
		}
	})
}

func TestRandom(t *testing.T) {
	explore.Test(t, func(t *testing.T) {
		if rand.Intn(20) == 7 && randv2.IntN(20) == 7 {
			t.Error("two sevens")
		}
	})
}

func TestRealIO(t *testing.T) {
	t.Parallel()
	explore.Test(t, func(*testing.T) {
		r, w, _ := os.Pipe()
		defer w.Close()
		_, _ = r.Read(make([]byte, 1))
	})
}

func TestNoStep(t *testing.T) {
	t.Parallel()
	explore.Test(t, func(*testing.T) {
		for {
		}
	})
}

func TestExit(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		fmt.Println("last words")
		os.Exit(3)
	})
}

func TestBudgetRunsOut(t *testing.T) {
	explore.Test(t, func(*testing.T) { together(func() {}, func() {}) }, explore.Exhaustive(2), explore.Schedules(2))
}

func TestSkip(t *testing.T) {
	explore.Test(t, func(t *testing.T) { t.Skip("not today") })
}

func TestWithinOnePreemption(t *testing.T) { explore.Test(t, lostUpdate, explore.Exhaustive(1)) }

func TestDeadlockOfReaderAndWriter(t *testing.T) {
	explore.Test(t, func(*testing.T) {
		var rw sync.RWMutex
		rw.RLock()
		go func() {
			rw.Lock()
			rw.Unlock()
		}()
		rw.RLock()
		rw.RUnlock()
		rw.RUnlock()
	})
}
