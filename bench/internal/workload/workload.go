// Package workload defines each timed job once, for go test and the table alike.
//
// The two sides of a job are written out separately, however alike they look:
// behind an interface or a type parameter, sync.Mutex would lose its inlined
// fast path and flatter us. For the same reason a function that returns a run is
// never inlined: the compiler inlines nothing into a closure that it has copied.
package workload

import (
	"slices"

	"github.com/jthreads/jthreads/bench/internal/measure"
)

// A Workload is one job, done by jthreads and by a baseline.
type Workload struct {
	Name, Title    string
	Group          string
	Ours, Baseline measure.Side
	Limit          float64 // on our time over the baseline's; 0 for none
	MaxAllocs      int     // in one of our operations, or AnyAllocs
	HotSpot        Rival

	// Smaller, if set, is our side and the baseline's on a smaller job. Limit is
	// then on how much we slow down from there, over how much the baseline does.
	Smaller []measure.Side
}

// AnyAllocs is the MaxAllocs of a workload that may allocate.
const AnyAllocs = -1

// A Rival says whether HotSpot runs a workload too, and if a thread blocks
// or contends in it. Only then must we be the faster.
type Rival int

// The ways to compare with HotSpot.
const (
	GoOnly Rival = iota
	NonBlocking
	Blocking
)

type run = func(m *measure.Meter, rounds int)

func side(label string, batch int, r run) measure.Side {
	return measure.Side{Label: label, Batch: batch, Run: r}
}

func ours(batch int, r run) measure.Side { return side("jthreads", batch, r) }

// long is for a side that blocks a crowd. The runtime then allocates up to 128
// wait records for each processor's cache, once, which in a run of a few rounds
// would read as a steady cost.
func long(s measure.Side) measure.Side {
	s.MinRounds = 200
	return s
}

// All returns every workload, in the order of the tables.
func All() []Workload {
	fromAdopted := core(adopted)
	for i := range fromAdopted {
		w := &fromAdopted[i]
		w.Name, w.HotSpot = "adopted-"+w.Name, GoOnly
	}
	return slices.Concat(
		group("Threads", append(core(threads), Workload{
			Name: "attached-lock", Title: "Lock, Unlock, under Attach or Main",
			Ours: ours(1, monitorCounter(attached, 1)), Baseline: side("sync.Mutex", 1, mutexCounter(1)),
		})),
		group("Adopted goroutines", fromAdopted),
		group("java.util.concurrent", slices.Concat(synchronisers(1, "uncontended"), synchronisers(8, "8 threads"), alternatingOwners(), cyclicBarriers(), executors())),
		group("Monitoring and recording", observed()),
		group("Scale", scale(10_000)),
	)
}

func group(name string, workloads []Workload) []Workload {
	for i := range workloads {
		workloads[i].Group = name
	}
	return workloads
}

// core returns the workloads of monitors, park and threads, as run by c.
func core(c crew) []Workload {
	return []Workload{{
		Name: "lock", Title: "Lock, Unlock, uncontended", Limit: 1.2, HotSpot: NonBlocking,
		Ours: ours(1, monitorCounter(c, 1)), Baseline: side("sync.Mutex", 1, mutexCounter(1)),
	}, {
		Name: "reenter", Title: "Lock, Unlock, already held", HotSpot: NonBlocking,
		Ours: ours(1, reenter(c)), Baseline: side("sync.Mutex, not held", 1, mutexCounter(1)),
	}, {
		Name: "counter-2", Title: "Counter, 2 threads", Limit: 1, HotSpot: Blocking,
		Ours: ours(2, monitorCounter(c, 2)), Baseline: side("sync.Mutex", 2, mutexCounter(2)),
	}, {
		Name: "counter-8", Title: "Counter, 8 threads", Limit: 0.6, HotSpot: Blocking,
		Ours: ours(8, monitorCounter(c, 8)), Baseline: side("sync.Mutex", 8, mutexCounter(8)),
	}, {
		Name: "counter-64", Title: "Counter, 64 threads", Limit: 0.6, HotSpot: Blocking,
		Ours: ours(64, monitorCounter(c, 64)), Baseline: side("sync.Mutex", 64, mutexCounter(64)),
	}, {
		Name: "work-8", Title: "Work inside and outside, 8 threads", HotSpot: Blocking,
		Ours: ours(8, monitorWork(c, 8)), Baseline: side("sync.Mutex", 8, mutexWork(8)),
	}, {
		Name: "wait-notify", Title: "Wait/Notify round trip", Limit: 1, HotSpot: Blocking,
		Ours: ours(1, monitorTurns(c)), Baseline: side("sync.Cond", 1, condTurns),
	}, {
		Name: "buffer", Title: "Buffer of 16, 4 + 4 threads, NotifyAll", Limit: 1, HotSpot: Blocking,
		Ours: ours(producers, monitorBuffer(c)), Baseline: side("sync.Cond", producers, condBuffer),
	}, {
		Name: "barrier", Title: "Barrier of 1,000, per waiter", Limit: 1, HotSpot: Blocking,
		Ours: long(ours(parties, monitorBarrier(c))), Baseline: long(side("sync.Cond", parties, condBarrier)),
	}, {
		Name: "park", Title: "Park/Unpark round trip", Limit: 1, HotSpot: Blocking,
		Ours: ours(1, parkRally(c)), Baseline: side("channels of one", 1, channelRally),
	}, {
		Name: "park-nanos", Title: "ParkNanos/Unpark round trip", Limit: 0.8, HotSpot: Blocking,
		Ours: ours(1, parkNanosRally(c)), Baseline: side("select, reused timer", 1, selectRally),
	}, {
		Name: "interrupt", Title: "Interrupt a sleeper, round trip", Limit: 0.8, HotSpot: Blocking,
		Ours: ours(1, interruptRally(c)), Baseline: side("select, reused timer", 1, selectRally),
	}, {
		Name: "self-unpark", Title: "Unpark self, then Park", Limit: 0.6, HotSpot: NonBlocking,
		Ours: ours(1, selfUnpark(c)), Baseline: side("send, then receive", 1, selfSend),
	}, {
		Name: "start-join", Title: "Start, Join", Limit: 1.5, MaxAllocs: 3, HotSpot: Blocking,
		Ours: ours(1, startJoin(c)), Baseline: side("go, closed channel", 1, goAndClose),
	}, {
		Name: "get-state", Title: "GetState", HotSpot: NonBlocking,
		Ours: ours(1, getState(c)), Baseline: side("atomic load", 1, atomicLoad),
	}, {
		Name: "current", Title: "Current", HotSpot: NonBlocking,
		Ours: ours(1, current(c)), Baseline: side("context.Value", 1, contextValue),
	}, {
		Name: "local-get", Title: "Local.Get", Limit: 1.5, HotSpot: NonBlocking,
		Ours: ours(1, localGet(c)), Baseline: side("Current", 1, current(c)),
	}}
}
