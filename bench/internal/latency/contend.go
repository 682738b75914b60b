package latency

import (
	"sync"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
)

const hold = time.Microsecond

// contend samples the time in Lock of n threads that each hold the lock briefly
// and come straight back, which is how a lock that allows barging starves one.
// A starved thread gets in when the others stop, so its wait is recorded too,
// as nearly all of d.
func contend(start starter, newLock func() sync.Locker, n int) sampler {
	return func(m *measure.Meter, d time.Duration, record func(time.Duration)) {
		l, owners := newLock(), 0
		var done sync.WaitGroup
		done.Add(n)
		end := now() + d
		for range n {
			start(func() {
				defer done.Done()
				for got := time.Duration(0); got < end; {
					asked := now()
					l.Lock()
					got = now()
					owners++
					record(got - asked)
					busy(hold)
					m.Expect("owners at once", owners, 1)
					owners--
					l.Unlock()
				}
			})
		}
		done.Wait()
	}
}
