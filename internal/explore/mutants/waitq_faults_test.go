//go:build jthreads_explore

package mutants

var _ = seed([]fault{
	{
		"a grant does not claim its waiter", "waitq/queue.go",
		"w.claimed.Get() || w.thread.Get().Claim()", "w.claimed.Get() || w.thread.Get().Claim() || true", "TestItemGoesToExactlyOneTaker",
	}, {
		"a waiter that gives up stays in the queue", "waitq/queue.go",
		"} else if w.node.Listed() {", "} else if false {", "TestLockWaiterThatGivesUpStrandsNobody",
	}, {
		"a signal is spent on a waiter that has given up", "waitq/queue.go",
		"\t\t\treturn true\n\t\t}\n\t}\n\treturn false\n}\n\n// claimFront", "\t\t}\n\t\treturn true\n\t}\n\treturn false\n}\n\n// claimFront", "TestSignalIsNeverLost",
	}, {
		"a lock with waiters is released on the fast path", "../jthread/concurrent/locks/lock.go",
		"l.publish(w, true)", "l.publish(w, false)", "TestLockExcludesNewcomers",
	}, {
		"a reader that has given up is counted", "../jthread/concurrent/locks/lock.go",
		"case !l.waiters.GrantFront(&l.mu, request{}):", "case !l.waiters.GrantFront(&l.mu, request{}) && r.writer != nil:", "TestReaderThatGivesUpIsNotCounted",
	}, {
		"permits go to a waiter that has given up", "../jthread/concurrent/semaphore.go",
		"s.waiters.GrantFront(&s.mu, n) {", "s.waiters.GrantFront(&s.mu, n) || true {", "TestPermitsAreNeverLost",
	}, {
		"a semaphore with waiters is released on the fast path", "../jthread/concurrent/semaphore.go",
		"s.permits.Set(int(s.word.Swap(frozenPermits)))", "s.permits.Set(int(s.word.Load()))", "TestPermitReleasedAsItsWaiterArrivesIsFound",
	}, {
		"room in a queue admits no producer", "../jthread/concurrent/queue.go",
		"if q.putters.Len() > 0 {", "if false {", "TestRoomGoesToExactlyOnePutter",
	},
}...)
