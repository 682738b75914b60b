package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/pool"
	"github.com/jthreads/jthreads/internal/thread"
)

// Schedule is [Submit] for a task that is due after delay, or now if that is zero
// or less. Tasks run by due time, and ties in order of submission.
//
// A scheduled task takes no room in a bounded pool, so the only error is
// [ErrRejected]. It still runs after [Executor.Shutdown], and so delays
// termination unless it is cancelled. See [TaskQueue] for a pool that has one.
//
// Java: ScheduledExecutorService.schedule.
func Schedule[T any](e *Executor, delay time.Duration, task func() (T, error)) (*Future[T], error) {
	return futureIfAccepted(pool.Schedule(e.forTask("Schedule", task == nil), delay, task))
}

// ScheduleAtFixedRate is [Schedule] for a task that is due after first, and again
// every period after that. Runs never overlap, and late ones are made up for,
// unlike the ticks of a time.Ticker.
//
// The future never succeeds. An error, panic or runtime.Goexit ends the series
// and is its outcome; [Future.Cancel] and [Executor.Shutdown] end it as
// [ErrCancelled]. A period of zero or less panics with jthread.ErrIllegalArgument.
//
// Java: ScheduledExecutorService.scheduleAtFixedRate.
func ScheduleAtFixedRate(e *Executor, first, period time.Duration, task func() error) (*Future[struct{}], error) {
	return e.repeat("ScheduleAtFixedRate", first, pool.Rhythm{Period: period, FixedRate: true}, task)
}

// ScheduleWithFixedDelay is [ScheduleAtFixedRate], except that each later run is
// due delay after the end of the one before.
//
// Java: ScheduledExecutorService.scheduleWithFixedDelay.
func ScheduleWithFixedDelay(e *Executor, first, delay time.Duration, task func() error) (*Future[struct{}], error) {
	return e.repeat("ScheduleWithFixedDelay", first, pool.Rhythm{Period: delay}, task)
}

func (e *Executor) repeat(op string, first time.Duration, rhythm pool.Rhythm, task func() error) (*Future[struct{}], error) {
	p := e.forTask(op, task == nil)
	if rhythm.Period <= 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: the interval between runs is %v, and must be positive", op, rhythm.Period))
	}
	return futureIfAccepted(pool.Repeat(p, first, rhythm, task))
}
