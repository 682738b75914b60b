//go:build jthreads_explore

package mutants

var _ = seed([]fault{
	{
		"a lent worker lies down though the pool has wanted it", "../jthread/concurrent/worker_shortcut.go",
		"lying = w.duty.Get() == lent;", "lying = true;", "TestShortcutStrandsAndPassesNoTask",
	}, {
		"the shortcut gives a task to a worker that the pool has roused", "../jthread/concurrent/worker_shortcut.go",
		"w.duty.Get() != asleep {", "w.duty.Get() == lent {", "TestShortcutRacesThePoolForAWorker",
	}, {
		"the shortcut does not look again for a shutdown", "../jthread/concurrent/worker_shortcut.go",
		"s.open.Load() == 0 || w.duty", "w.duty", "TestShutdownNowRacesTheShortcut",
	},
}...)
