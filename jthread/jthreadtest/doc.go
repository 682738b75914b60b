// Package jthreadtest helps to test code that uses threads. [Run] turns a thread's
// panic, a deadlock, a leak or a hang into a failure that names the threads.
//
//	jthreadtest.Run(t, func() {
//		consumer := jthread.Go(func() { _, _ = queue.Take() })
//		jthreadtest.AwaitState(t, consumer, status.Waiting)
//		_ = queue.Put(1)
//	})
package jthreadtest
