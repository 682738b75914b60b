package concurrent_test

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
)

// An operation is one call in a history, as its model sees it.
type operation struct {
	name     string
	arg, out int
	ok       bool // a call that gives up changes nothing, and needed to wait
}

// A history is the calls that one client makes.
type history struct {
	client int
	random *rand.Rand
	clock  *atomic.Int64
	ops    []porcupine.Operation
}

// record makes a call and reports whether it succeeded. An interrupted one is
// kept as a call that did nothing.
func (h *history) record(name string, arg int, call func() (out int, ok bool, err error)) bool {
	if h.random.IntN(4) == 0 {
		runtime.Gosched()
	}
	start := h.clock.Add(1)
	out, ok, err := call()
	if err != nil {
		name = "interrupted"
	}
	h.ops = append(h.ops, porcupine.Operation{
		ClientId: h.client, Input: operation{name, arg, out, ok}, Call: start, Return: h.clock.Add(1),
	})
	return ok
}

func (h *history) try(name string, arg int, call func() (bool, error)) bool {
	return h.record(name, arg, func() (int, bool, error) { ok, err := call(); return 0, ok, err })
}

func (h *history) do(name string, arg int, call func()) {
	h.try(name, arg, func() (bool, error) { call(); return true, nil })
}

func (h *history) read(name string, call func() int) {
	h.record(name, 0, func() (int, bool, error) { return call(), true, nil })
}

// patience is a timeout that sometimes passes and sometimes allows no waiting.
func (h *history) patience() time.Duration {
	return time.Duration(h.random.IntN(3)) * 20 * time.Microsecond
}

// checkLinearizable runs clients that interrupt each other on many fresh
// synchronisers. step reports whether op is legal in a state, and gives the next.
func checkLinearizable[S comparable](t *testing.T, first S, step func(S, operation) (bool, S), fresh func() func(*history)) {
	const rounds, clients, steps = 40, 4, 25
	model := porcupine.Model{
		Init: func() any { return first },
		Step: func(state, op, _ any) (bool, any) {
			if op := op.(operation); op.name != "interrupted" {
				return step(state.(S), op)
			}
			return true, state
		},
	}
	for round := range uint64(rounds) {
		var (
			clock     atomic.Int64
			histories [clients]history
			threads   [clients]*jthread.Thread
			ops       []porcupine.Operation
		)
		act := fresh()
		for i := range threads {
			h := &histories[i]
			*h = history{client: i, random: rand.New(rand.NewPCG(round, uint64(i))), clock: &clock}
			threads[i] = jthread.New(func() {
				for range steps {
					if act(h); h.random.IntN(10) == 0 {
						threads[h.random.IntN(clients)].Interrupt()
					}
				}
			})
		}
		for _, client := range threads {
			client.Start()
		}
		for i, client := range threads {
			require.NoError(t, client.Join())
			require.NoError(t, client.Err())
			ops = append(ops, histories[i].ops...)
		}
		require.True(t, porcupine.CheckOperations(model, ops), "round %d: %v", round, ops)
	}
}

func TestSemaphoresAreLinearizable(t *testing.T) {
	t.Run("unfair", func(t *testing.T) { checkSemaphore(t, concurrent.NewSemaphore, false) })
	t.Run("fair", func(t *testing.T) { checkSemaphore(t, concurrent.NewFairSemaphore, true) })
}

func checkSemaphore(t *testing.T, newSemaphore func(int) *concurrent.Semaphore, fair bool) {
	const permits = 4
	step := func(available int, op operation) (bool, int) {
		switch {
		case op.name == "available":
			return op.out == available, available
		case op.name == "release":
			return true, available + op.arg
		case op.name == "reduce":
			return true, available - op.arg
		case op.name == "drain":
			return op.out == available, 0
		case op.ok:
			return available >= op.arg, available - op.arg
		}
		return available < op.arg || fair && op.name != "barge", available // It may have been behind a waiter.
	}
	checkLinearizable(t, permits, step, func() func(*history) {
		s := newSemaphore(permits)
		return func(h *history) {
			n, way := 1+h.random.IntN(3), h.random.IntN(5)
			acquire := []func() (bool, error){
				func() (bool, error) { return s.TryAcquire(n), nil },
				func() (bool, error) { return s.TryAcquireTimeout(n, h.patience()) },
				func() (bool, error) { err := s.Acquire(n); return err == nil, err },
				func() (bool, error) { s.Reduce(n); return true, nil },
				func() (bool, error) { n = s.Drain(); return true, nil },
			}[way]
			name := []string{"barge", "acquire", "acquire", "reduce", "drain"}[way]
			if h.record(name, n, func() (int, bool, error) { ok, err := acquire(); return n, ok, err }) {
				h.read("available", s.Available)
				if n < 0 { // It has drained a debt.
					h.do("reduce", -n, func() { s.Reduce(-n) })
				} else {
					h.do("release", n, func() { s.Release(n) })
				}
			}
		}
	})
}

// lockState is the model of every lock. Threads are known by their ids.
type lockState struct{ owner, holds, readers int }

func stepLock(s lockState, op operation) (bool, lockState) {
	mine := s.owner == op.arg
	legal := true
	switch {
	case op.name == "owner":
		legal = op.out == s.owner
	case op.name == "reads":
		legal = op.out == s.readers
	case op.name == "lock" && op.ok:
		legal = mine || s == lockState{}
		s.owner, s.holds = op.arg, s.holds+1
	case op.name == "rlock" && op.ok:
		legal = mine || s.owner == 0
		s.readers++
	case op.name == "unlock":
		if legal, s.holds = mine, s.holds-1; s.holds == 0 {
			s.owner = 0
		}
	case op.name == "runlock":
		s.readers--
	case op.arg == deferring:
	case op.name == "lock":
		legal = !mine && s != lockState{}
	default:
		legal = !mine && s.owner != 0
	}
	return legal, s
}

// deferring marks a failed call that may have been behind a waiter, which the
// model cannot see.
const deferring = -1

type modelledLock interface {
	sync.Locker
	TryLock() bool
	TryLockTimeout(time.Duration) (bool, error)
	Owner() *jthread.Thread
}

// hold takes a hold in one of three ways, runs inside, and gives the hold up.
func (h *history) hold(name string, l sync.Locker, try func() bool, timed func(time.Duration) (bool, error), inside func()) {
	self, way := int(jthread.Current().ID()), h.random.IntN(3)
	if h.try(name+"lock", self, []func() (bool, error){
		func() (bool, error) { l.Lock(); return true, nil },
		func() (bool, error) { return try(), nil },
		func() (bool, error) { return timed(h.patience()) },
	}[way]) {
		inside()
		h.do(name+"unlock", self, l.Unlock)
	} else if way == 2 {
		last := &h.ops[len(h.ops)-1]
		last.Input = operation{name: last.Input.(operation).name, arg: deferring}
	}
}

func (h *history) write(l modelledLock, inside func()) {
	h.hold("", l, l.TryLock, l.TryLockTimeout, inside)
}

func (h *history) seeOwner(l modelledLock) {
	h.read("owner", func() int {
		if owner := l.Owner(); owner != nil {
			return int(owner.ID())
		}
		return 0
	})
}

func TestLocksAreLinearizable(t *testing.T) {
	for name, newLock := range map[string]func() *locks.ReentrantLock{
		"unfair": func() *locks.ReentrantLock { return new(locks.ReentrantLock) },
		"fair":   locks.NewFairLock,
	} {
		t.Run(name, func(t *testing.T) {
			checkLinearizable(t, lockState{}, stepLock, func() func(*history) {
				l := newLock()
				return func(h *history) {
					h.write(l, func() { h.write(l, func() {}) })
					h.seeOwner(l)
				}
			})
		})
	}
	t.Run("read-write", func(t *testing.T) {
		checkRWLock(t, func() *locks.ReentrantRWLock { return new(locks.ReentrantRWLock) })
	})
	t.Run("fair read-write", func(t *testing.T) { checkRWLock(t, locks.NewFairRWLock) })
}

func checkRWLock(t *testing.T, newLock func() *locks.ReentrantRWLock) {
	checkLinearizable(t, lockState{}, stepLock, func() func(*history) {
		l := newLock()
		return func(h *history) {
			read := func(inside func()) { h.hold("r", l.RLocker(), l.TryRLock, l.TryRLockTimeout, inside) }
			outer := read
			if h.random.IntN(3) == 0 {
				outer = func(inside func()) { h.write(l, inside) }
			}
			outer(func() { read(func() { h.read("reads", l.ReadLockCount) }) })
			h.seeOwner(l)
		}
	})
}
