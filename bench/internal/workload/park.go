package workload

import (
	"errors"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/locksupport"
)

// never is the timeout of a wait that something else ends.
const never = time.Hour

var errTimedOut = errors.New("a wait ran to its timeout")

// A rally is two players who wake each other in turn. Each checks on waking
// that the turn is its own.
type rally struct {
	strokes int
	players [2]*jthread.Thread
}

// play times rounds of a rally in which player 0 serves.
func (r *rally) play(m *measure.Meter, c crew, rounds int, setup, await, wake func(player int)) {
	c.timeAfter(m, 2, setup, func(me int) {
		for round := range rounds {
			if me == 1 {
				await(me)
			}
			m.Expect("stroke", r.strokes, 2*round+me)
			r.strokes++
			wake(1 - me)
			if me == 0 {
				await(me)
			}
		}
	})
}

func (r *rally) enrol(me int)     { r.players[me] = jthread.Current() }
func (r *rally) unpark(other int) { locksupport.Unpark(r.players[other]) }

//go:noinline
func parkRally(c crew) run {
	return func(m *measure.Meter, rounds int) {
		r := new(rally)
		r.play(m, c, rounds, r.enrol, func(int) { locksupport.Park(r) }, r.unpark)
	}
}

//go:noinline
func parkNanosRally(c crew) run {
	return func(m *measure.Meter, rounds int) {
		r := new(rally)
		r.play(m, c, rounds, r.enrol, func(int) { locksupport.ParkNanos(r, never) }, r.unpark)
	}
}

//go:noinline
func interruptRally(c crew) run {
	return func(m *measure.Meter, rounds int) {
		r := new(rally)
		sleep := func(int) {
			if jthread.Sleep(never) == nil {
				m.Check(errTimedOut)
			}
		}
		r.play(m, c, rounds, r.enrol, sleep, func(other int) { r.players[other].Interrupt() })
	}
}

type signals [2]chan struct{}

func (s *signals) open(me int)    { s[me] = make(chan struct{}, 1) }
func (s *signals) receive(me int) { <-s[me] }
func (s *signals) send(other int) { s[other] <- struct{}{} }

func channelRally(m *measure.Meter, rounds int) {
	s := new(signals)
	new(rally).play(m, goroutines, rounds, s.open, s.receive, s.send)
}

func selectRally(m *measure.Meter, rounds int) {
	s := new(signals)
	timers := [2]*time.Timer{time.NewTimer(never), time.NewTimer(never)}
	new(rally).play(m, goroutines, rounds, s.open, func(me int) {
		timers[me].Reset(never)
		select {
		case <-s[me]:
			timers[me].Stop()
		case <-timers[me].C:
			m.Check(errTimedOut)
		}
	}, s.send)
}

// selfUnpark and selfSend check themselves by ending: a lost permit would block.
//
//go:noinline
func selfUnpark(c crew) run {
	return func(m *measure.Meter, rounds int) {
		c.time(m, 1, func(int) {
			self := jthread.Current()
			for range rounds {
				locksupport.Unpark(self)
				locksupport.Park(nil)
			}
		})
	}
}

func selfSend(m *measure.Meter, rounds int) {
	permit := make(chan struct{}, 1)
	goroutines.time(m, 1, func(int) {
		for range rounds {
			permit <- struct{}{}
			<-permit
		}
	})
}
