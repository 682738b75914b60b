//go:build jthreads_explore

package mutants

var executorFaults = []fault{
	{
		"a cancelled task does not wait for its interrupt", "promise/job.go",
		"if c.runner.Get() == nil {\n\t\tc.mu.Unlock()", "if true {\n\t\tc.mu.Unlock()", "TestCancelRacesRunAndCompletion",
	}, {
		"a cancelled stage and its source both go on to use it", "promise/link.go",
		"Swap(nil)\n\tif source == nil {\n\t\treturn false", "Load()\n\tif source == nil {\n\t\treturn false",
		"TestStageRacesItsSourcesAndCancel",
	}, {
		"the last worker leaves during an Offer", "pool/userqueue.go",
		"if before.underWay() || q.len() > 0 {", "if q.len() > 0 {", "TestKeepAliveRacesExecute",
	}, {
		"a worker takes a task while it is being woken", "pool/userqueue_idle.go",
		"for w.state.Load() == beingWoken {", "for false {", "TestResizeRacesExecute",
	}, {
		"a task is queued for a worker that the factory may yet refuse", "pool/admit.go",
		"case p.size.Get() > 0:", "case p.size.Get()+p.reserved.Get() > 0:", "TestRefusingFactoryRacesExecute",
	}, {
		"a pool terminates while its last task is being cancelled", "pool/ownqueue.go",
		"return q.drained() && q.pool.holds.Get() == 0 }", "q.pool.holds.Set(0); return q.drained() }", "TestTerminationComesAfterEveryOutcome",
	},
}
