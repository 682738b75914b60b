//go:build jthreads_explore

package mutants

import "slices"

// A fault replaces the one occurrence of old in a file, named from internal.
type fault struct {
	name, file, old, new string
	scenario             string // the test of package explore that must catch it
}

var faults = slices.Concat(coreFaults, waitqFaults, queueFaults, executorFaults)

var coreFaults = []fault{
	{
		"a notification is spent on a waiter that has given up", "mon/queue.go",
		"q.removeWaiter(n)\n\t\t\tcontinue", "q.removeWaiter(n)\n\t\t\treturn", "TestNotifyIsNeverLost",
	}, {
		"a waiter that gives up leaves its waker's wake-up behind", "thread/await.go",
		"if !t.state.settle(outcome) {", "if !t.state.settle(outcome) && false {", "TestAWaitLeavesNothingForTheNext",
	}, {
		"an alarm that has fired is left to end the next wait", "thread/alarm.go",
		"a.late.Wait()", "", "TestAWaitLeavesNothingForTheNext",
	}, {
		"an alarm wakes a thread whose wait has ended", "thread/alarm.go",
		"a.late.Wake()", "t.Wake()\n\t\ta.late.Wake()", "TestAWaitLeavesNothingForTheNext",
	}, {
		"a wait is settled without a compare-and-swap", "thread/state.go",
		"if s.swap(w, w.settled()|outcome) {", "if s.v.Store(uint32(w.settled() | outcome)); true {", "TestNotifyIsNeverLost",
	}, {
		"a notified waiter reads BLOCKED too late", "thread/state.go",
		"return rest | relocks | contends | blocked", "return w &^ (open | onInterrupt)", "TestNotifyReachesAThreadThatReadsWaiting",
	}, {
		"a contender flags the word without checking that it is still owned", "mon/entry.go",
		"m.word.CompareAndSwap(w, w|flags) {", "m.word.Or(flags); true {", "TestUnlockWakesAThreadAboutToBlock",
	}, {
		"release drains the arrivals before it clears their flag", "mon/entry.go",
		"flags := m.word.Swap(ownedBy(key))\n\t\tm.admitArrivals()", "m.admitArrivals()\n\t\tflags := m.word.Swap(ownedBy(key))",
		"TestUnlockWakesAThreadAboutToBlock",
	}, {
		"a contender that seizes the monitor ignores the wake-up it is owed", "mon/entry.go",
		"if !m.queue.wakeDue.Get() {", "if false {", "TestUnlockWakesAThreadAboutToBlock",
	}, {
		"a starving thread waits far too long for its hand-over", "mon/lock.go",
		"maxLosses = ", "maxLosses = 1000 * ", "TestAStarvingThreadIsHandedTheMonitor",
	}, {
		"an overdue thread must still compete", "mon/entry.go",
		"wake.Overdue() {", "false {", "TestAnOverdueThreadIsHandedTheMonitor",
	}, {
		"a push on the inbox overwrites another", "list/inbox.go",
		"in.top.CompareAndSwap(top, n) {", "in.top.Store(n); true {", "TestUnlockWakesAThreadAboutToBlock",
	}, {
		"a parker misses the wake-up that came first", "park/portable.go",
		"p.cond.Signal() // Wake came first.", "", "TestAParkerCarriesEachWakeUpOnce",
	}, {
		"a parker leaves a late ring unheard", "park/parker.go",
		"p.rare.Get().bell.Wait()", "", "TestAParkerCarriesEachWakeUpOnce",
	}, {
		"Park does not look for the permit again", "thread/state.go",
		"&(onInterrupt|onPermit) != 0", "&onInterrupt != 0", "TestUnparkIsNeverLost",
	}, {
		"Start checks for NEW before it takes the lock", "thread/live.go",
		"s.mu.Lock()\n\tstarted := t.state.start()", "started := t.Status() == 0\n\ts.mu.Lock()\n\tt.state.start()", "TestOneOfTwoStartsWins",
	}, {
		"Join does not look again under the lock", "thread/join.go",
		"if !t.IsAlive() {\n\t\tt.mu.Unlock()", "if false {\n\t\tt.mu.Unlock()", "TestJoinSeesTheExit",
	}, {
		"a joiner that gives up stays on the list", "thread/join.go",
		"t.joiners.Remove(self.WaitNode())", "", "TestJoinAgainstExitAndARival",
	}, {
		"TERMINATED is written after the joiners wake", "thread/lifecycle.go",
		"live.remove(t)", "defer live.remove(t)", "TestJoinSeesTheExit",
	}, {
		"the live threads are listed shard by shard", "thread/live.go",
		"\t}\n\tf(threads)\n\tfor i := range l {\n\t\tl[i].mu.Unlock()\n\t}", "\t\tl[i].mu.Unlock()\n\t}\n\tf(threads)", "TestMainWaitsForAThreadStartedByOneThatEnds",
	}, {
		"a thread resumes under its observer", "thread/wait.go",
		"t.awaitObserver()", "", "TestObserveSeesOneWholeWait",
	}, {
		"a lookup trusts a miss beside an unlink", "thread/table.go",
		"s.moves.Add(2)", "", "TestCurrentSurvivesChangesToTheTable",
	}, {
		"a lookup trusts a miss during a resize", "thread/table.go",
		"moves%2 != 0 || ", "", "TestCurrentSurvivesChangesToTheTable",
	}, {
		"Interruptible returns while unblock runs", "thread/hook.go",
		"unblocked.Wait()", "", "TestInterruptibleUnblocksOnceAndNeverLate",
	}, {
		"an interrupt with hooks drops the wake-up", "thread/hook.go",
		"if settled {", "if settled && false {", "TestInterruptCancelsEveryInterruptContext",
	},
}
