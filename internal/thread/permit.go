package thread

import "github.com/jthreads/jthreads/internal/race"

// Park blocks the caller until it has the permit, or its terms end the wait. It
// uses up the permit and keeps the flag.
func Park(blocker any, terms Terms) {
	t := Current()
	if t.takePermit() {
		return
	}
	if terms.Expired() || !t.Prepare(Reason{Kind: Parking, Blocker: blocker}, terms) {
		t.takePermit() // One may have arrived since, and kept the wait from beginning.
		return
	}
	if t.Await(terms) { // After a timeout t reads RUNNABLE, so a permit is for its next Park.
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
