package concurrent

import (
	"math"
	"time"

	"github.com/jthreads/jthreads/internal/list"
	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/race"
)

// A task is a piece of work that a pool has accepted. Until it is retired it is
// either in the pool's queue or with one worker.
type task struct {
	edge race.Edge // from its submission and each run, to the next run and the outcome

	guard  prim.Var[*guard] // fixed once it is accepted
	job    prim.Var[job]
	worker prim.Var[*worker]       // nil unless it is with one
	period prim.Var[time.Duration] // if its timing repeats
	timing prim.Var[timing]

	// Its place in the queue.
	due   prim.Var[instant]
	seq   prim.Var[uint64]
	node  list.Node[task] // if immediate
	index prim.Var[int]   // if scheduled
}

// A timing says when a task runs.
type timing uint8

const (
	immediate  timing = iota // as soon as a worker is free
	delayed                  // once, when it is due
	fixedRate                // again a period after it was due
	fixedDelay               // again a period after it has run
)

func (t *task) scheduled() bool { return t.timing.Get() != immediate }
func (t *task) periodic() bool  { return t.timing.Get() >= fixedRate }

// before reports whether t is to run before u.
func (t *task) before(u *task) bool {
	if t.due.Get() != u.due.Get() {
		return t.due.Get() < u.due.Get()
	}
	return t.seq.Get() < u.seq.Get()
}

// end lets go of t's function. Its future, if that is still pending, ends as given.
func (t *task) end(as outcome) {
	job := t.job.Get()
	job.drop()
	if f := job.future(); f != nil && !f.settled() {
		f.settle(as)
	}
}

// advance makes a periodic task that has just run due again.
func (t *task) advance() {
	from := t.due.Get()
	if t.timing.Get() == fixedDelay {
		from = now()
	}
	t.due.Set(from.add(t.period.Get()))
}

// An instant is a monotonic time, in a third of the space of a time.Time. It is
// negative in a synctest bubble, whose clock starts before the epoch.
type instant time.Duration

const (
	longAgo instant = math.MinInt64
	never   instant = math.MaxInt64
)

var (
	epoch = time.Now()

	// endOfTime is where a bubble's clock stops, in 2262. Every timer has fired by
	// then, so a worker that waited for a later instant would spin.
	endOfTime = instant(time.Unix(0, math.MaxInt64).Sub(epoch))
)

func now() instant { return instant(time.Since(epoch)) }

// add returns the instant d after i. d must not be negative.
func (i instant) add(d time.Duration) instant {
	if sum := i + instant(d); sum >= i {
		return sum
	}
	return never
}
