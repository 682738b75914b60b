package api

import (
	"cmp"
	"go/types"
	"strings"
)

// A Result says what is lost when a call's results are dropped.
type Result uint8

// The results.
const (
	Unlisted  Result = iota // the table below lacks the call
	Interrupt               // its error may be an interrupt
	Answer                  // it says whether the call did what it was asked
	Optional                // correct code may ignore it
)

// listed has every call that returns a bool or an error, by name alone or, where
// types differ, as Type.Name. A test fails if one is missing.
var listed = map[Result]string{
	Interrupt: `
		Sleep SleepContext Join JoinTimeout JoinContext Recv Send Interruptible
		Wait WaitTimeout WaitContext
		LockInterruptibly LockContext TryLockTimeout RLockInterruptibly RLockContext TryRLockTimeout
		Await AwaitTimeout AwaitContext AwaitNanos AwaitUntil
		Acquire AcquireInterruptibly AcquireContext TryAcquireTimeout
		AcquireSharedInterruptibly AcquireSharedContext TryAcquireSharedTimeout
		Put PutContext OfferTimeout Take TakeContext PollTimeout
		PutFirst PutFirstContext OfferFirstTimeout TakeLast TakeLastContext PollLastTimeout
		Get GetTimeout GetContext AwaitTermination AwaitTerminationContext
		InvokeAll InvokeAllTimeout InvokeAllContext InvokeAny InvokeAnyTimeout InvokeAnyContext`,
	Answer: `
		TryLock TryRLock TryAcquire Offer OfferFirst TryTransfer
		Execute ExecuteRunnable Submit SubmitContext Schedule ScheduleAtFixedRate ScheduleWithFixedDelay`,
	Optional: `
		Interrupted Cancel Close Complete CompleteExceptionally Future.Join GetNow
		Poll PollLast Peek PeekLast RemoveFirstFunc RemoveShutdownHook
		CompareAndSetState Release ReleaseShared CallerRunsPolicy DiscardPolicy DiscardOldestPolicy
		IsAlive IsDaemon IsInterrupted IsDone IsCancelled IsShutdown IsTerminated IsBroken IsLocked
		HoldsLock IsHeldByCurrentThread HasQueuedPredecessors Err Unwrap
		MarshalText UnmarshalText UnmarshalJSON WriteText WriteProfile WriteTrace WriteHTML`,
}

var results = func() map[string]Result {
	byName := map[string]Result{}
	for result, names := range listed {
		for name := range strings.FieldsSeq(names) {
			byName[name] = result
		}
	}
	return byName
}()

// ResultOf returns what is lost when the results of a call of obj are dropped.
func ResultOf(obj types.Object) Result {
	c, ok := Lookup(obj)
	if !ok || !reports(obj.(*types.Func)) {
		return Optional
	}
	return cmp.Or(results[c.Receiver+"."+c.Name], results[c.Name])
}

// reports reports whether fn is declared to return a bool or an error.
func reports(fn *types.Func) bool {
	for v := range fn.Origin().Signature().Results().Variables() {
		if v.Type() == types.Typ[types.Bool] || IsError(v.Type()) {
			return true
		}
	}
	return false
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }
