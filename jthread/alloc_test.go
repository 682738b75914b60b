//jvet:ignore waitloop These tests control when each wait ends.

package jthread_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

// allocationsOf counts what one call of f allocates, on every goroutine.
func allocationsOf(t *testing.T, f func()) float64 {
	if !goid.FastWorks {
		t.Skip("slow goroutine ids allocate")
	}
	return testing.AllocsPerRun(100, f)
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	var (
		m    monitor.Monitor
		self *jthread.Thread
	)
	ctx := t.Context()
	park := func() { locksupport.Park(&m) }
	unparkSelf := func() { park(); locksupport.Unpark(self) }
	notifySelf := func() { park(); m.Synchronized(m.Notify) }
	// A partner repeats its part, each round of which begins with a Park.
	for name, tc := range map[string]struct {
		op      func(partner *jthread.Thread)
		partner func()
	}{
		"Lock":         {func(*jthread.Thread) { m.Lock(); _ = m.TryLock(); m.Unlock(); m.Unlock() }, park},
		"Synchronized": {func(*jthread.Thread) { n := 0; m.Synchronized(func() { n++ }) }, park},
		"contended Lock": {func(p *jthread.Thread) {
			m.Lock()
			locksupport.Unpark(p)
			for p.GetState() != status.Blocked {
				jthread.Yield()
			}
			m.Unlock()
			park()
		}, func() { park(); m.Synchronized(nil); locksupport.Unpark(self) }},
		"Wait":        {func(p *jthread.Thread) { m.Lock(); locksupport.Unpark(p); _ = m.Wait(); m.Unlock() }, notifySelf},
		"WaitContext": {func(p *jthread.Thread) { m.Lock(); locksupport.Unpark(p); _ = m.WaitContext(ctx); m.Unlock() }, notifySelf},
		"WaitTimeout": {func(p *jthread.Thread) { m.Lock(); locksupport.Unpark(p); _, _ = m.WaitTimeout(time.Hour); m.Unlock() }, notifySelf},
		"Park":        {func(p *jthread.Thread) { locksupport.Unpark(p); park() }, unparkSelf},
		"ParkNanos":   {func(p *jthread.Thread) { locksupport.Unpark(p); locksupport.ParkNanos(&m, time.Hour) }, unparkSelf},
		"Sleep":       {func(*jthread.Thread) { _ = jthread.Sleep(1); _ = jthread.SleepContext(ctx, 1) }, park},
		"JoinTimeout": {func(p *jthread.Thread) { _, _ = p.JoinTimeout(1) }, park},
		"Interrupt":   {func(p *jthread.Thread) { locksupport.Unpark(p); _ = jthread.Sleep(time.Hour) }, func() { park(); self.Interrupt() }},
		"looking":     {func(p *jthread.Thread) { p.GetState(); jthread.Current(); locksupport.Blocker(p) }, park},
	} {
		t.Run(name, func(t *testing.T) {
			self = jthread.Current()
			var stop atomic.Bool
			partner := jthread.Go(func() {
				for !stop.Load() {
					tc.partner()
				}
			})
			defer func() {
				stop.Store(true)
				locksupport.Unpark(partner)
				<-partner.Done()
			}()
			assert.Zero(t, allocationsOf(t, func() { tc.op(partner) }))
		})
	}
}

func TestStartAndJoinAllocateAtMostThreeTimes(t *testing.T) {
	assert.LessOrEqual(t, allocationsOf(t, func() { _ = jthread.Go(func() {}).Join() }), 3.0)
}
