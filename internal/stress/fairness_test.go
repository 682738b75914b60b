//jvet:ignore waitloop These tests control when each wait ends.

package stress

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/monitor"
)

// The barger retakes the monitor the instant it lets go, and keeps it until
// every other thread has blocked again. Left to chance, they would almost
// never get in.
func TestNoThreadStarvesBehindABarger(t *testing.T) {
	const threads, lossesEach = 6, 4
	for name, enter := range map[string]func(*monitor.Monitor){
		"Lock":      func(*monitor.Monitor) { time.Sleep(time.Second) },
		"notified":  func(m *monitor.Monitor) { m.Synchronized(func() { _ = m.Wait() }) },
		"timed out": func(m *monitor.Monitor) { m.Synchronized(func() { _, _ = m.WaitTimeout(time.Second) }) },
	} {
		t.Run(name, func(t *testing.T) {
			for range rounds(50) {
				synctest.Test(t, func(t *testing.T) {
					var m monitor.Monitor
					served := 0
					for range threads {
						jthread.Go(func() {
							enter(&m)
							m.Synchronized(func() { served++ })
						})
					}
					synctest.Wait()
					m.Lock()
					time.Sleep(time.Minute)
					m.NotifyAll()

					// Each thread enters at most twice.
					for barges := 0; served < threads && barges <= 2*threads*lossesEach; barges++ {
						m.Unlock()
						m.Lock()
						synctest.Wait()
					}
					assert.Equal(t, threads, served)
					m.Unlock()
				})
			}
		})
	}
}

func TestContendedMonitorAdmitsOneThreadAtATimeAndAllInTheEnd(t *testing.T) {
	var (
		m       monitor.Monitor
		guarded int
		entries atomic.Int64
		stop    atomic.Bool
	)
	critical := func(d dice) {
		n := guarded
		if d.IntN(8) == 0 {
			d.dawdle()
		}
		guarded = n + 1
		entries.Add(1)
	}
	var bargers, lockers sync.WaitGroup
	for i := range 2 {
		bargers.Go(func() {
			for d := newDice(i); !stop.Load(); {
				if m.TryLock() {
					critical(d)
					m.Unlock()
				} else {
					jthread.Yield()
				}
			}
		})
	}
	for i := range 12 {
		body := func() {
			d := newDice(100 + i)
			for range rounds(1000) {
				m.Synchronized(func() { m.Synchronized(func() { critical(d) }) })
			}
		}
		// The three kinds of thread own a monitor in different ways.
		lockers.Go([]func(){body, func() { jthread.Attach(body) }, func() { <-jthread.Go(body).Done() }}[i%3])
	}
	lockers.Wait()
	stop.Store(true)
	bargers.Wait()
	require.True(t, m.TryLock())
	assert.EqualValues(t, entries.Load(), guarded)
}
