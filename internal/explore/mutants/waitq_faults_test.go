//go:build jthreads_explore

package mutants

var waitqFaults = []fault{
	{
		"a grant does not claim its waiter", "waitq/queue.go",
		"!t.Claim() && !t.Requeued() {", "!t.Claim() && false {", "TestItemGoesToExactlyOneTaker",
	}, {
		"a grant mistakes the last wait's claim for this one's", "thread/wait.go",
		"has(signalled | relocks)", "has(signalled)", "TestLockWaiterThatGivesUpStrandsNobody",
	}, {
		"a waiter that gives up stays in the queue", "waitq/queue.go",
		"if t.WaitNode().Listed() {", "if false {", "TestLockWaiterThatGivesUpStrandsNobody",
	}, {
		"a signal is spent on a waiter that has given up", "waitq/queue.go",
		"\t\t\treturn true\n\t\t}", "\t\t}\n\t\treturn true", "TestSignalIsNeverLost",
	}, {
		"a lock with waiters is released on the fast path", concurrent + "locks/lock.go",
		"l.word.Thaw(l.waiters.Len() > 0)", "l.word.Thaw(false)", "TestLockExcludesNewcomers",
	}, {
		"a reader that has given up is counted", concurrent + "locks/lock.go",
		"case !l.waiters.GrantFront(&l.word.Mutex, request{}):", "case !l.waiters.GrantFront(&l.word.Mutex, request{}) && r.writer != nil:", "TestReaderThatGivesUpIsNotCounted",
	}, {
		"permits go to a waiter that has given up", concurrent + "semaphore.go",
		"s.waiters.GrantFront(&s.count.Mutex, n) {", "s.waiters.GrantFront(&s.count.Mutex, n) || true {", "TestPermitsAreNeverLost",
	}, {
		"a semaphore with waiters is released on the fast path", concurrent + "semaphore.go",
		"s.count.Thaw(s.waiters.Len() > 0)", "s.count.Thaw(false)", "TestPermitReleasedAsItsWaiterArrivesIsFound",
	}, {
		"a word is frozen after it is read", "waitq/word.go",
		"w.value.Set(w.bits.Or(Frozen))", "w.value.Set(w.bits.Load())\n\t\tw.bits.Or(Frozen)", "TestPermitReleasedAsItsWaiterArrivesIsFound",
	}, {
		"room in a queue admits no producer", concurrent + "queue_handover.go",
		"case q.putters.Len() > 0:", "case false:", "TestRoomGoesToExactlyOnePutter",
	},
}
