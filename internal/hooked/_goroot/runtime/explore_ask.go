package runtime

// An ExploreScheduler is told what the running goroutine is about to do. A stack is
// given as a hash of its return addresses; ExploreCallers has the rest.
//
// It is called on that goroutine, with the hooks off. Under the race detector the root
// calls it, so that it neither races with the goroutines nor orders them.
type ExploreScheduler interface {
	Op(op ExploreOp, object uintptr, stack uint64) ExploreVerdict
	// Choose picks one of the n cases of a select that are ready.
	Choose(n int) int
	Random(stack uint64) uint64
	// Crash says that the goroutine has panicked, and nothing will recover.
	Crash(message string)
	// Describe formats a panic's value. It always runs on the goroutine.
	Describe(v any) string
}

// An exploreQuestion is a call of the scheduler, in a form that the root can make too.
type exploreQuestion struct {
	about   exploreTopic
	op      ExploreOp
	object  uintptr
	stack   uint64
	cases   int
	message string

	answer uint64
}

type exploreTopic uint8

const (
	exploreAboutOp exploreTopic = iota
	exploreAboutSelect
	exploreAboutRandom
	exploreAboutCrash
)

// ask returns the scheduler's answer to q, once e, the caller, may go on.
func (e *ExploreG) ask(q exploreQuestion) uint64 {
	e.question = q
	switch {
	case raceenabled:
		e.pause(exploreAsking)
	case !e.run.turn.CompareAndSwap(exploreGoroutinesTurn, exploreSchedulersTurn):
		e.pause(ExplorePaused) // for good, since it was interrupted
	default:
		e.muted = true
		goOn := e.answer()
		e.muted = false
		e.run.turn.Store(exploreGoroutinesTurn)
		if !goOn {
			e.pause(ExplorePaused)
		}
	}
	return e.question.answer
}

// answer puts e's question to the scheduler, and reports whether e may go on.
func (e *ExploreG) answer() bool {
	switch q, s := &e.question, e.run.scheduler; q.about {
	case exploreAboutOp:
		verdict := s.Op(q.op, q.object, q.stack)
		if q.answer = uint64(verdict); verdict == ExploreGoOn {
			exploreSteps.Add(1)
		}
		return verdict != ExplorePause
	case exploreAboutSelect:
		q.answer = uint64(s.Choose(q.cases))
	case exploreAboutRandom:
		q.answer = s.Random(q.stack)
	case exploreAboutCrash:
		s.Crash(q.message)
	}
	return true
}

// ExploreCallers is Callers for the goroutine whose question is being answered.
func ExploreCallers(pcs []uintptr) (n int) {
	if !raceenabled {
		return callers(0, pcs)
	}
	gp := exploreCurrent.Load().resumed.g
	systemstack(func() {
		for !castogscanstatus(gp, _Gwaiting, _Gscanwaiting) { // The collector may be moving its stack.
			osyield()
		}
		n = gcallers(gp, 0, pcs)
		casfrom_Gscanstatus(gp, _Gscanwaiting, _Gwaiting)
	})
	return n
}
