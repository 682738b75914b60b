package management

import (
	"slices"

	"github.com/jthreads/jthreads/internal/prim"
	"github.com/jthreads/jthreads/internal/thread"
)

// All that threads share here is in the types of package prim, which hide it from
// the race detector.

var (
	// control is held to change the settings, and until every ledger has caught up.
	control prim.Mutex
	wanted  prim.Var[bool] // by SetMonitoring

	current prim.Pointer[settings] // nil while monitoring is off
)

// settings say who listens. They are replaced, never changed.
type settings struct {
	logs prim.Var[[]prim.Var[*log]] // of the recordings that are running
}

// SetMonitoring turns on the counts and times of [Info] and [Counts]. They are also
// on while any recording runs. Turning it on resets Peak and TotalStarted.
//
// A thread that starts meanwhile carries the profiler label thread=NAME in place of
// inherited ones, so CPU and goroutine profiles name it. An attached thread keeps
// the labels of its goroutine.
//
// Java: ThreadMXBean.setThreadContentionMonitoringEnabled.
func SetMonitoring(on bool) {
	control.Lock()
	defer control.Unlock()
	if on && !wanted.Get() {
		population.reset()
	}
	wanted.Set(on)
	configure(running())
}

// running returns the logs of the recordings that are running.
func running() []*log {
	var logs []*log
	if s := current.Load(); s != nil {
		for i := range s.logs.Get() {
			logs = append(logs, s.logs.Get()[i].Get())
		}
	}
	return logs
}

// configure makes logs the ones that are written, and turns monitoring on or off to
// suit. The caller holds control.
func configure(logs []*log) {
	if !wanted.Get() && len(logs) == 0 {
		if current.Swap(nil) != nil {
			thread.SetTracer(nil)
			for _, t := range everyThread() {
				ledgerOf(t).suspend(now())
			}
		}
		return
	}

	s := new(settings)
	s.logs.Set(make([]prim.Var[*log], len(logs)))
	for i, l := range logs {
		s.logs.Get()[i].Set(l)
	}
	if current.Swap(s) == nil {
		population.restart()
		thread.SetTracer(trace)
	}
	for _, t := range everyThread() {
		ledgerOf(t).discover(t)
	}
}

// everyThread returns those that may be waiting.
func everyThread() []*thread.Thread { return slices.Concat(thread.All(), thread.Adopted()) }

// trace is the thread.Tracer.
func trace(t *thread.Thread, event thread.Event, o thread.Observation) {
	switch event {
	case thread.Found:
		population.join()
	case thread.Started:
		population.join()
		population.started.Add(1)
		if recording() {
			ledgerOf(t).born.Set(now())
		}
	case thread.Running:
		ledgerOf(t).label.apply(t.Name())
	case thread.MayWait:
		if recording() {
			ledgerOf(t).coming.Set(foresight{o.Episode, ownerOf(t, &o)})
		}
	case thread.Ending:
		population.leave()
		if recording() {
			ledgerOf(t).end(t)
		}
	default:
		ledgerOf(t).advance(t, event, &o)
	}
}

func recording() bool {
	s := current.Load()
	return s != nil && len(s.logs.Get()) > 0
}
