package workload

import (
	"context"
	"sync/atomic"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

// alone times loop on one member of c. The loop returns how many of its rounds
// had the right result.
func (c crew) alone(m *measure.Meter, rounds int, loop func() (right int)) {
	c.time(m, 1, func(int) { m.Expect("right results", loop(), rounds) })
}

//go:noinline
func startJoin(c crew) run {
	return func(m *measure.Meter, rounds int) {
		c.alone(m, rounds, func() (ran int) {
			body := func() { ran++ }
			for range rounds {
				m.Check(jthread.Go(body).Join())
			}
			return ran
		})
	}
}

func goAndClose(m *measure.Meter, rounds int) {
	goroutines.alone(m, rounds, func() (ran int) {
		for range rounds {
			done := make(chan struct{})
			go func() {
				ran++
				close(done)
			}()
			<-done
		}
		return ran
	})
}

//go:noinline
func getState(c crew) run {
	return func(m *measure.Meter, rounds int) {
		c.alone(m, rounds, func() (right int) {
			self := jthread.Current()
			for range rounds {
				if self.GetState() == status.Runnable {
					right++
				}
			}
			return right
		})
	}
}

func atomicLoad(m *measure.Meter, rounds int) {
	var state atomic.Uint32
	state.Store(uint32(status.Runnable))
	goroutines.alone(m, rounds, func() (right int) {
		for range rounds {
			if state.Load() == uint32(status.Runnable) {
				right++
			}
		}
		return right
	})
}

//go:noinline
func current(c crew) run {
	return func(m *measure.Meter, rounds int) {
		c.alone(m, rounds, func() (right int) {
			self := jthread.Current()
			for range rounds {
				if jthread.Current() == self {
					right++
				}
			}
			return right
		})
	}
}

// contextValue is how Go code asks whom it is running for.
func contextValue(m *measure.Meter, rounds int) {
	type key struct{}
	self := new(int)
	ctx := context.WithValue(context.Background(), key{}, self)
	goroutines.alone(m, rounds, func() (right int) {
		for range rounds {
			if ctx.Value(key{}).(*int) == self {
				right++
			}
		}
		return right
	})
}

//go:noinline
func localGet(c crew) run {
	return func(m *measure.Meter, rounds int) {
		var local jthread.Local[int]
		c.alone(m, rounds, func() (right int) {
			local.Set(1)
			for range rounds {
				right += local.Get()
			}
			return right
		})
	}
}
