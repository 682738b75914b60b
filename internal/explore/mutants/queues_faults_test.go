//go:build jthreads_explore

package mutants

const concurrent = "../jthread/concurrent/"

var queueFaults = []fault{
	{
		"a synchronous queue asks only its first producer", concurrent + "queue_handover.go",
		"put, ok := q.putters.Grant(&q.gate.Mutex, handover[T]{})\n\t\treturn put.item, ok",
		"if q.putters.Len() == 0 {\nreturn v, false\n}\nv = q.putters.Front().item\nq.putters.GrantFront(&q.gate.Mutex, handover[T]{})\nreturn v, true",
		"TestSynchronousItemIsDeliveredOrKept",
	}, {
		"a comparator runs with the gate open", "waitq/gate.go",
		"g.closed.Set(true)", "", "TestComparatorRunsAloneAndLosesNoWakeUp",
	}, {
		"the last thread at the gate is never woken", "waitq/gate.go",
		"if g.turns.Len() > 0 && !g.Closed() {", "if g.turns.Len() > 1 && !g.Closed() {", "TestTakerThatGivesUpAtTheGateStrandsNobody",
	}, {
		"a new earliest item leaves the timekeeper asleep", concurrent + "queue_delay.go",
		"Push(due, v); earliest {", "Push(due, v); earliest && false {", "TestNewEarliestItemWakesItsConsumer",
	}, {
		"a timekeeper that leaves tells nobody", concurrent + "queue_delay.go",
		"q.unlock() // The next taker keeps the time.", "q.gate.Unlock()", "TestTimekeeperThatGivesUpHandsOnTheTime",
	}, {
		"a barrier trips without a party that has given up", concurrent + "barrier.go",
		"return b.passing.Len() == b.Parties()-1", "return true", "TestBarrierTripsOrBreaksForEveryone",
	}, {
		"a party breaks a later round", concurrent + "barrier.go",
		"if b.round.Get() != round {", "if b.round.Get() < round {", "TestResetOutlastsAPartyThatGivesUp",
	}, {
		"a shared acquisition does not pass on", concurrent + "locks/line.go",
		"|| shares && l.waiters.Len() > 0", "|| false && l.waiters.Len() > 0", "TestSharedReleasePassesOn",
	}, {
		"a release during a try is forgotten", concurrent + "locks/line.go",
		"l.signalled.Set(true)", "", "TestReleaseDuringATryIsNeverLost",
	}, {
		"the first in line gives up and wakes nobody", concurrent + "locks/line.go",
		"if !acquired || l.signalled.Get()", "if l.signalled.Get()", "TestFirstInLineThatGivesUpLetsTheNextTry",
	}, {
		"a fair semaphore's newcomer takes what is there", concurrent + "semaphore.go",
		"(!inOrder || s.waiters.Len() == 0)", "true", "TestFairSemaphoreIsNeverOvertaken",
	}, {
		"a fair lock thaws while its successor wakes", concurrent + "locks/lock.go",
		"l.word.Thaw(l.fair.Get() || w.has(shared))", "l.word.Thaw(false)", "TestFairRWLockIsNeverOvertaken",
	},
}
