package workload

import (
	"github.com/jthreads/jthreads/bench/internal/measure"
	"github.com/jthreads/jthreads/jthread/management"
)

// observed returns the round trips under monitoring and under a recording, each
// beside itself with both off.
func observed() []Workload {
	var workloads []Workload
	for _, trip := range []struct {
		name, title string
		run         run
	}{
		{"park", "Park/Unpark round trip", parkRally(threads)},
		{"wait-notify", "Wait/Notify round trip", monitorTurns(threads)},
	} {
		off := side("the same, off", 1, trip.run)
		workloads = append(workloads,
			Workload{Name: "monitored-" + trip.name, Title: trip.title + ", monitored", Ours: ours(1, monitored(trip.run)), Baseline: off},
			Workload{Name: "recorded-" + trip.name, Title: trip.title + ", recorded", Ours: ours(1, recorded(trip.run)), Baseline: off, MaxAllocs: AnyAllocs},
		)
	}
	return workloads
}

func monitored(r run) run {
	return func(m *measure.Meter, rounds int) {
		management.SetMonitoring(true)
		defer management.SetMonitoring(false)
		r(m, rounds)
		m.Expect("threads started", management.Counts().TotalStarted, 2)
	}
}

func recorded(r run) run {
	return func(m *measure.Meter, rounds int) {
		recording := management.StartRecording()
		defer recording.Stop()
		r(m, rounds)
	}
}
