package jthreadtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
)

const (
	lingering = time.Second            // for threads to end after the body
	grace     = 250 * time.Millisecond // for the body to end after a panic, while it can still use the test
)

// Run runs body on a new thread in a new group, and returns when that has ended or
// the test has failed. It fails the test, with names and a dump of the group's
// threads, and returns even if body hangs, when:
//
//   - a thread ends by a panic that no handler of its own or of a subgroup takes;
//   - threads deadlock, through locks or Join with no timeout;
//   - threads that are not daemons are still alive a second after body returns;
//   - nine tenths of go test's -timeout have passed, or all but a second if that is sooner.
//
// It leaves those threads as they are. The group has the threads that body starts,
// and that they start, but not those started by a plain goroutine. It suits
// parallel tests, and tb.Fatal in body ends body.
//
// In a synctest bubble -timeout is not watched. A hang is reported once the fake
// clock has run out, and synctest may then panic.
//
// Java: JUnit's assertTimeoutPreemptively, with an UncaughtExceptionHandler.
func Run(tb testing.TB, body func()) {
	tb.Helper()
	r := &run{group: jthread.NewGroup("test"), watch: newWatch(tb), panicked: make(chan struct{})}
	r.group.SetUncaughtHandler(r.uncaught)
	failure := r.await(jthread.Go(body, jthread.WithName("test"), jthread.WithGroup(r.group), jthread.WithDaemon(false)))
	if panics := r.finish(); panics != "" {
		failure = panics + cmp.Or(failure, dumpOf(r.group, dump.Take()))
	}
	if failure != "" {
		tb.Error("jthreadtest.Run: " + strings.TrimSpace(failure))
	}
}

// A run is one call of Run.
type run struct {
	group    *jthread.Group
	watch    *watch
	panicked chan struct{} // closed at the first

	mu       sync.Mutex
	panics   strings.Builder
	finished bool
}

func (r *run) uncaught(t *jthread.Thread, err error) {
	p, _ := errors.AsType[*jthread.PanicError](err)
	report := fmt.Sprintf("thread %q ended by a %v\n%s\n", t.Name(), p, p.Stack)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished { // The test may be over, and must not be used.
		fmt.Fprint(os.Stderr, "jthreadtest.Run has returned, and then ", report)
		return
	}
	if r.panics.Len() == 0 {
		close(r.panicked)
	}
	r.panics.WriteString(report)
}

// finish returns the report of the panics, and sends later ones elsewhere.
func (r *run) finish() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	return r.panics.String()
}

// await waits for body and the threads that it leaves. It returns what went wrong,
// but for the report of a panic.
func (r *run) await(body *jthread.Thread) string {
	for body.IsAlive() {
		tick := time.NewTimer(r.watch.pause())
		select {
		case <-body.Done():
		case <-r.panicked:
			tick.Stop()
			threads := dumpOf(r.group, dump.Take())
			outlasts(body, time.Now().Add(grace))
			return threads
		case <-tick.C:
			if failure := r.inspect(body); failure != "" {
				return failure
			}
		}
		tick.Stop()
	}

	deadline, late := time.Now().Add(lingering), false
	for left := r.nonDaemons(); len(left) > 0; left = r.nonDaemons() {
		if late {
			return fmt.Sprintf("still alive %v after the body returned: %s\n\n%s", lingering, names(left), dumpOf(r.group, dump.Take()))
		}
		late = slices.ContainsFunc(left, func(t *jthread.Thread) bool { return outlasts(t, deadline) }) || time.Now().After(deadline)
	}
	return ""
}

// outlasts waits for t, and reports whether the deadline came first. Unlike Join, it
// does not heed the caller's interrupt flag.
func outlasts(t *jthread.Thread, deadline time.Time) bool {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-t.Done():
		return false
	case <-timer.C:
		settleBubble()
		return true
	}
}

// inspect returns the reason to stop waiting for body, or "".
func (r *run) inspect(body *jthread.Thread) string {
	if why := r.watch.expired(); why != "" && body.IsAlive() {
		return fmt.Sprintf("%s, and these have not ended: %s\n\n%s", why, names(r.group.Threads()), dumpOf(r.group, dump.Take()))
	}
	if stuck := r.watch.stuck(r.group); len(stuck) > 0 {
		s := dump.Take()
		if cycle := deadlockAmong(s, stuck); cycle != "" {
			return fmt.Sprintf("deadlock of %s\n\n%s", cycle, dumpOf(r.group, s))
		}
	}
	return ""
}

func (r *run) nonDaemons() []*jthread.Thread {
	return slices.DeleteFunc(r.group.Threads(), (*jthread.Thread).IsDaemon)
}
