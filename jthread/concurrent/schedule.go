package concurrent

import (
	"time"

	"github.com/jthreads/jthreads/internal/thread"
)

// Schedule is [Submit] for a task that is due after delay, or now if that is zero
// or less. Tasks run by due time, and ties in order of submission.
//
// A scheduled task takes no room in a bounded pool, so the only error is
// [ErrRejected]. It still runs after [Executor.Shutdown], and so delays
// termination unless it is cancelled.
//
// Java: ScheduledExecutorService.schedule.
func Schedule[T any](e *Executor, delay time.Duration, task func() (T, error)) (*Future[T], error) {
	e.checkTask("Schedule", task == nil)
	return newFuture(task).offer(e, delayed, delay)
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
	return e.repeat("ScheduleAtFixedRate", fixedRate, first, period, task)
}

// ScheduleWithFixedDelay is [ScheduleAtFixedRate], except that each later run is
// due delay after the end of the one before.
//
// Java: ScheduledExecutorService.scheduleWithFixedDelay.
func ScheduleWithFixedDelay(e *Executor, first, delay time.Duration, task func() error) (*Future[struct{}], error) {
	return e.repeat("ScheduleWithFixedDelay", fixedDelay, first, delay, task)
}

func (e *Executor) repeat(op string, when timing, first, period time.Duration, task func() error) (*Future[struct{}], error) {
	e.checkTask(op, task == nil)
	if period <= 0 {
		panic(thread.Misuse(thread.ErrIllegalArgument, "%s: the interval between runs is %v, and must be positive", op, period))
	}
	f := newFuture(func() (struct{}, error) { return struct{}{}, task() })
	f.impl.task.period.Set(period)
	return f.offer(e, when, first)
}
