package thread

import "github.com/jthreads/jthreads/internal/race"

// Park blocks the caller until it has the permit, is interrupted, or reaches
// the limit. It uses up the permit and keeps the flag.
func Park(blocker any, limit Limit) {
	t := Current()
	if t.takePermit() {
		return
	}
	if limit.Expired() || !t.Prepare(parking.Within(limit), blocker, nil) {
		t.takePermit() // One may have arrived since, and stopped Prepare.
		return
	}
	if limit.None() {
		t.AwaitWake()
	} else {
		t.Await(limit)
	}
	if t.Signalled() {
		t.edges.permit.Acquire()
	}
	t.Resume()
}

func (t *Thread) takePermit() bool {
	if !t.state.take(permit) {
		return false
	}
	t.edges.permit.Acquire()
	return true
}

// Unpark gives t the permit, if t is alive.
func (t *Thread) Unpark() {
	if race.Enabled && !t.state.load().alive() {
		return // No permit, so no edge.
	}
	t.edges.permit.Release()
	if t.state.unpark() {
		t.Wake()
	}
}
