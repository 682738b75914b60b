package waitqtest

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
	"github.com/jthreads/jthreads/status"
)

// A Subject is a synchroniser in a state that makes a call wait, with the three
// forms of that call.
type Subject struct {
	Blocker any
	Plain   func() error
	Context func(context.Context) error
	Timed   func(time.Duration) (bool, error)

	// Allow lets one call through, now or when it comes.
	Allow func()
	// Verify checks the state after Allow, given whether a call went through.
	Verify func(through bool)
	// Transient means that Allow does nothing for a call that has yet to come.
	Transient bool
	// Together means that waiters pass or fail as one, so that none has a turn.
	Together bool
}

// ErrTimedOut stands for the false of a timed call.
var ErrTimedOut = errors.New("timed out")

// Outcome folds the results of a timed call into one.
func Outcome(ok bool, err error) error {
	switch {
	case ok && err != nil:
		return errors.Join(errors.New("true with an error"), err)
	case !ok && err == nil:
		return ErrTimedOut
	}
	return err
}

// A trial is one form of a Subject's call.
type trial struct {
	Subject
	call   func() error
	word   status.Word
	cancel func()
}

const timeout = time.Hour

func (s Subject) trial(t *testing.T, form string) trial {
	ctx, cancel := context.WithCancel(t.Context())
	switch form {
	case "plain":
		return trial{s, s.Plain, status.WordParked, cancel}
	case "context":
		return trial{s, func() error { return s.Context(ctx) }, status.WordParked, cancel}
	}
	d := map[string]time.Duration{"timed": timeout, "longest": math.MaxInt64, "zero": 0, "negative": math.MinInt64}[form]
	return trial{s, func() error { return Outcome(s.Timed(d)) }, status.WordParkedTimed, cancel}
}

func (s trial) waiter(t *testing.T) *Call {
	c := Go(s.call)
	c.Waits(t, s.word, s.Blocker)
	return c
}

func (s trial) alreadyInterrupted() error {
	jthread.Current().Interrupt()
	return s.call()
}

// ends checks c's result and flag, and what it left behind.
func (s trial) ends(t *testing.T, c *Call, want error, flag bool) {
	t.Helper()
	c.Returns(t, want)
	require.Equal(t, flag, c.IsInterrupted(), "the interrupt flag")
	s.Verify(want == nil)
}

// givesUp checks that c fails with want, and takes nothing that comes later.
func (s trial) givesUp(t *testing.T, c *Call, want error) {
	t.Helper()
	c.Returns(t, want)
	s.Allow()
	s.ends(t, c, want, false)
}

var (
	waitingForms = []string{"plain", "context", "timed", "longest"}
	hastyForms   = []string{"zero", "negative"}
	allForms     = append(waitingForms, hastyForms...)
)

var rules = []struct {
	name  string
	forms []string
	check func(*testing.T, trial)
}{
	{"waits until allowed", waitingForms, func(t *testing.T, s trial) {
		c := s.waiter(t)
		s.Allow()
		s.ends(t, c, nil, false)
	}},
	{"does not wait if allowed already", allForms, func(t *testing.T, s trial) {
		if !s.Transient {
			s.Allow()
			s.ends(t, Go(s.call), nil, false)
		}
	}},
	{"is not ended by a permit", waitingForms, func(t *testing.T, s trial) {
		c := s.waiter(t)
		locksupport.Unpark(c.Thread)
		c.Waits(t, s.word, s.Blocker)
		s.Allow()
		s.ends(t, c, nil, false)
	}},
	{"is ended by an interrupt", waitingForms, func(t *testing.T, s trial) {
		c := s.waiter(t)
		c.Interrupt()
		s.givesUp(t, c, jthread.ErrInterrupted)
	}},
	{"keeps an interrupt that comes after the event", waitingForms, func(t *testing.T, s trial) {
		c := s.waiter(t)
		s.Allow()
		c.Interrupt()
		s.cancel()
		s.ends(t, c, nil, true)
	}},
	{"is ended by its context", []string{"context"}, func(t *testing.T, s trial) {
		c := s.waiter(t)
		s.cancel()
		s.givesUp(t, c, context.Canceled)
	}},
	{"times out on time", []string{"timed"}, func(t *testing.T, s trial) {
		c := s.waiter(t)
		time.Sleep(timeout - time.Nanosecond)
		c.Waits(t, s.word, s.Blocker)
		time.Sleep(time.Nanosecond)
		s.givesUp(t, c, ErrTimedOut)
	}},
	{"does not yield while it has a limit", []string{"timed", "context"}, func(t *testing.T, s trial) {
		require.True(t, WaitsWithoutYielding(s.call))
	}},
	{"does not wait without time", hastyForms, func(t *testing.T, s trial) {
		s.givesUp(t, Go(s.call), ErrTimedOut)
	}},
	{"fails with the flag set though it could succeed", allForms, func(t *testing.T, s trial) {
		s.Allow()
		s.cancel() // The interrupt is reported first.
		s.ends(t, Go(s.alreadyInterrupted), jthread.ErrInterrupted, false)
	}},
	{"fails with its context done though it could succeed", []string{"context"}, func(t *testing.T, s trial) {
		s.Allow()
		s.cancel()
		s.ends(t, Go(s.call), context.Canceled, false)
	}},
	{"leaves its turn to the next waiter", waitingForms, func(t *testing.T, s trial) {
		if s.Together {
			return
		}
		first, second := s.waiter(t), s.waiter(t)
		first.Interrupt()
		s.Allow()
		first.Returns(t, jthread.ErrInterrupted)
		s.ends(t, second, nil, false)
	}},
	{"refuses a nil context", []string{"context"}, func(t *testing.T, s trial) {
		testkit.Misuse(t, jthread.ErrIllegalArgument, func() { _ = s.Context(nil) }, "nil context")
	}},
}

// Check tests every rule on every form of a call, each with a new Subject.
func Check(t *testing.T, subject func(*testing.T) Subject) {
	t.Helper()
	for _, rule := range rules {
		for _, form := range rule.forms {
			Bubble(t, rule.name+"/"+form, func(t *testing.T) { rule.check(t, subject(t).trial(t, form)) })
		}
	}
}
