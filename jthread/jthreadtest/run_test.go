package jthreadtest_test

import (
	"flag"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/jthreadtest"
	"github.com/jthreads/jthreads/status"
)

// verdict returns what Run fails tb with and how long it takes. It then interrupts
// the threads that Run has left, and waits for them.
func verdict(tb testing.TB, body func()) (failure string, took time.Duration) {
	r, start, group := &recorder{TB: tb}, time.Now(), make(chan *jthread.Group, 1)
	jthreadtest.Run(r, func() { group <- jthread.Current().Group(); body() })
	took = time.Since(start)
	g := <-group
	g.Interrupt()
	for _, t := range g.Threads() {
		<-t.Done()
	}
	return r.failure, took
}

func named(name string, body func(), opts ...jthread.Option) *jthread.Thread {
	return jthread.Go(body, append(opts, jthread.WithName(name))...)
}

func hang() { _, _, _ = jthread.Recv[int](nil) }

// crossLocks starts "left" and "right", which each hold a lock and take the other's.
func crossLocks(take func(*locks.ReentrantLock) bool) (left *jthread.Thread) {
	var a, b locks.ReentrantLock
	meet := make(chan struct{})
	cross := func(own, other *locks.ReentrantLock) func() {
		return func() {
			own.Lock()
			defer own.Unlock()
			select {
			case meet <- struct{}{}:
			case <-meet:
			}
			if take(other) {
				other.Unlock()
			}
		}
	}
	named("right", cross(&b, &a))
	return named("left", cross(&a, &b))
}

func untimed(l *locks.ReentrantLock) bool { return l.LockInterruptibly() == nil }

func TestRunJudgesItsOwnThreads(t *testing.T) {
	const year = 365 * 24 * time.Hour
	quiet := func(*jthread.Thread, error) {}
	boom := func() { panic("boom") }
	for name, c := range map[string]struct {
		body func()
		want string        // "" to pass
		took time.Duration // or -1 for any
	}{
		"nothing":        {func() {}, "", 0},
		"long sleep":     {func() { _ = jthread.Sleep(200 * year) }, "", 200 * year},
		"longest sleep":  {func() { _ = jthread.Sleep(math.MaxInt64) }, "", -1},
		"daemon":         {func() { named("x", hang, jthread.WithDaemon(true)) }, "", 0},
		"ends in time":   {func() { named("x", func() { _ = jthread.Sleep(time.Second) }) }, "", time.Second},
		"own handler":    {func() { named("x", boom, jthread.WithUncaughtHandler(quiet)) }, "", 0},
		"body panics":    {boom, `(?s)^jthreadtest.Run: thread "test" ended by a panic: boom\n.*run_test\.go`, 0},
		"panic and hang": {func() { named("x", boom); hang() }, `(?s)thread "x" ended by a panic: boom.*\n"test" #`, 250 * time.Millisecond},
		"late panic": {func() { named("x", func() { _ = jthread.Sleep(time.Millisecond); boom() }) },
			`thread "x" ended by a panic`, time.Millisecond},
		"subgroup's handler": {func() {
			g := jthread.NewGroup("sub")
			g.SetUncaughtHandler(quiet)
			named("x", boom, jthread.WithGroup(g))
		}, "", 0},
		"leak in a subgroup": {func() { named("x", hang, jthread.WithGroup(jthread.NewGroup("sub"))) },
			`(?s)still alive 1s after the body returned: "x" \(WAITING\)\n.*\n"x" #.*jthreadtest_test\.hang`, time.Second},
		"leak by a leaver": {func() { named("x", func() { _ = jthread.Sleep(time.Millisecond); named("y", hang) }) },
			`still alive 1s after the body returned: "y"`, time.Second},
		"deadlock": {func() { _ = crossLocks(untimed).Join() },
			`(?s)deadlock of "right", "left"\n.*Found one Java-level deadlock`, 800 * time.Millisecond},
		"cycle through Join": {func() {
			self := jthread.Current()
			_ = named("x", func() { _ = self.Join() }).Join()
		}, `(?s)deadlock of "test", "x"\n.*Found one cycle through Join`, 800 * time.Millisecond},
		"timed cycle": {func() {
			_ = crossLocks(func(l *locks.ReentrantLock) bool { ok, _ := l.TryLockTimeout(time.Hour); return ok }).Join()
		}, "", time.Hour},
		"deadlock that is soon broken": {func() {
			left := crossLocks(untimed)
			_ = jthread.Sleep(500 * time.Millisecond)
			left.Interrupt()
		}, "", 500 * time.Millisecond},
		"hang": {func() { _ = named("x", hang).Join() },
			`(?s)blocked for ever, and these have not ended: "test" \(WAITING\), "x" \(WAITING\)\n.*jthreadtest_test\.hang`, -1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				failure, took := verdict(t, c.body)
				if c.want == "" {
					assert.Empty(t, failure)
				}
				assert.Regexp(t, c.want, failure)
				if c.took >= 0 {
					assert.Equal(t, c.took, took)
				}
			})
		})
	}
}

func TestRunIgnoresTheThreadsOfOtherTests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer crossLocks(untimed).Interrupt()
		failure, _ := verdict(t, func() { _ = named("x", func() { _ = jthread.Sleep(time.Minute) }).Join() })
		assert.Empty(t, failure)

		failure, _ = verdict(t, func() { named("x", hang) })
		assert.Contains(t, failure, `"x" #`)
		assert.NotRegexp(t, `"left"|"right"|deadlock`, failure)
	})
}

func TestRunFindsADeadlockOnTheRealClock(t *testing.T) {
	failure, _ := verdict(t, func() { _ = crossLocks(untimed).Join() })
	assert.Contains(t, failure, `deadlock of "right", "left"`)
}

// A hurried test has as much time left as it says.
type hurried struct {
	recorder
	left time.Duration
}

func (h *hurried) Deadline() (time.Time, bool) { return time.Now().Add(h.left), true }

func TestRunGivesUpBeforeTheTimeout(t *testing.T) {
	old := flag.Lookup("test.timeout").Value.String()
	defer func() { require.NoError(t, flag.Set("test.timeout", old)) }()
	for timeout, margin := range map[string]time.Duration{"10m0s": time.Minute, "3s": time.Second} {
		require.NoError(t, flag.Set("test.timeout", timeout))
		release := make(chan struct{})
		h, start := &hurried{left: margin + 20*time.Millisecond}, time.Now()
		jthreadtest.Run(h, func() { <-release })
		close(release)
		assert.GreaterOrEqual(t, time.Since(start), 20*time.Millisecond)
		assert.Contains(t, h.failure, "the -timeout of "+timeout+` is nearly over, and these have not ended: "test" (RUNNABLE)`)
	}
}

func TestFatalEndsTheBody(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		jthreadtest.Run(t, func() {
			require.Fail(t, "first")
			t.Error("second")
		})
		t.Log("third")
	})
	require.Error(t, err)
	assert.Regexp(t, `(?s)first.*third`, out)
	assert.NotRegexp(t, `second|jthreadtest\.Run|panic`, out)
}

func TestPanicAfterRunGoesToStandardError(t *testing.T) {
	out, err := testkit.InChild(t, func() {
		var late *jthread.Thread
		jthreadtest.Run(t, func() { late = named("late", func() { hang(); panic("boom") }, jthread.WithDaemon(true)) })
		late.Interrupt()
		jthreadtest.AwaitState(t, late, status.Terminated)
	})
	require.NoError(t, err, out)
	assert.Contains(t, out, `thread "late" ended by a panic: boom`)
}
