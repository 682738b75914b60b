package explore

import (
	"fmt"
	"testing"

	"github.com/jthreads/jthreads/internal/hooked/search"
)

// Test runs body in a synctest bubble, once for each of many schedules. If one of them
// fails t, panics, deadlocks, leaks a goroutine, never ends or has a race, Test prints
// that schedule and a command that repeats it, and ends the test as t.Fatal does.
//
// The body may run in another process, so TestMain and the code before Test run again,
// and only the body's t carries results back. Package variables last from one schedule
// to the next; all else that the body uses it should make itself.
//
// Where it cannot explore, for want of a toolchain or of hooks for this version of Go,
// Test fails and says why. With JTHREADS_EXPLORE=skip in the environment it then skips.
//
// Java: Lincheck.runConcurrentTest.
func Test(t *testing.T, body func(t *testing.T), opts ...Option) {
	t.Helper()
	if body == nil {
		panic("explore: Test: the body is nil")
	}
	var options search.Options
	for _, opt := range opts {
		opt.apply(&options)
	}
	test(t, body, options)
}

// An Option changes how [Test] searches.
//
// Java: Lincheck's ModelCheckingOptions.
type Option struct{ apply func(*search.Options) }

// Schedules sets the number of schedules to try, which is otherwise 5,000. It panics
// unless n is positive.
//
// Java: Lincheck's invocationsPerIteration.
func Schedules(n int) Option {
	if n <= 0 {
		panic(fmt.Sprintf("explore: Schedules(%d): the number must be positive", n))
	}
	return Option{func(o *search.Options) { o.Schedules = n }}
}

// Seed picks another series of schedules. Without it the series is always the same, so
// a test never flakes.
//
// Java: none.
func Seed(seed uint64) Option { return Option{func(o *search.Options) { o.Seed = seed }} }

// Exhaustive tries, in place of random schedules, every one that switches at most so many
// times away from a goroutine that could go on, with every choice of a select. The test
// fails if [Schedules] runs out first. It panics if preemptions is negative.
//
// Java: none.
func Exhaustive(preemptions int) Option {
	if preemptions < 0 {
		panic(fmt.Sprintf("explore: Exhaustive(%d): the bound must not be negative", preemptions))
	}
	return Option{func(o *search.Options) { o.Exhaustive, o.Preemptions = true, preemptions }}
}

// EarlyTimers lets the clock jump to the next timer while goroutines can still run, as
// on a machine that stalls. Otherwise time passes only when all are blocked or spinning.
// For [Exhaustive] each jump is a preemption.
//
// Java: none.
func EarlyTimers() Option { return Option{func(o *search.Options) { o.EarlyTimers = true }} }
