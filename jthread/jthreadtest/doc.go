// Package jthreadtest helps to test code that uses threads.
//
//	defer jthreadtest.VerifyNone(t)
//	consumer := jthread.Go(func() { queue.Take() })
//	jthreadtest.AwaitState(t, consumer, status.Waiting)
//	queue.Put(1)
package jthreadtest
