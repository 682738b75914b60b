package management

import (
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// An instant is the time since the process began. In a synctest bubble, whose clock
// starts in 2000, it is negative unless the bubble has slept for decades.
type instant time.Duration

var epoch = time.Now()

func now() instant { return instant(time.Since(epoch)) }

// since returns the time from start to i, or 0 if they were read on different clocks.
func (i instant) since(start instant) time.Duration {
	if start < 0 && i >= 0 || i < start {
		return 0
	}
	return time.Duration(i - start)
}

// A clock is the one that a goroutine reads, for all its life.
type clock uint8

const (
	unknownClock clock = iota
	realClock
	bubbleClock
)

func clockOfCaller() clock {
	if prim.InBubble(time.Now()) {
		return bubbleClock
	}
	return realClock
}
