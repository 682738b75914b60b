//go:build jthreads_explore

package explore

import (
	"math/bits"

	"github.com/jthreads/jthreads/internal/prim"
)

// The explorer follows the order between steps twice over.
//
// A task's history is a hash of its steps and, for each, of the history of the
// last task to write that variable. Schedules that differ only in the order of
// independent steps therefore give every task the same history, and the
// histories together identify a state.
//
// That holds only if plain variables are free of races, which vector clocks
// check. It is also why an access to one need not be a step.

// A clock holds, for each task, how much of it happens before some event.
type clock [maxTasks]uint16

func (c *clock) join(other *clock, tasks int) {
	for i := range c[:tasks] {
		c[i] = max(c[i], other[i])
	}
}

// An object is what a run knows of one variable.
type object struct {
	mark    *prim.Mark
	history uint64 // of an atomic's last writer
	clock   clock  // of an atomic's last writer; of a Var's readers
	writer  uint8  // a Var's last writer
	written uint16 // that writer's own clock then
}

func (r *Run) object(m *prim.Mark) *object {
	// A mark may be left from an earlier schedule.
	if m.Index >= len(r.objects) || r.objects[m.Index].mark != m {
		m.Index = len(r.objects)
		r.objects = append(r.objects, object{mark: m})
	}
	return &r.objects[m.Index]
}

func mix(h, v uint64) uint64 {
	hi, lo := bits.Mul64((h^0x9e3779b97f4a7c15)*0xbf58476d1ce4e5b9+v, 0x94d049bb133111eb)
	return hi ^ lo
}

func (t *task) note(v uint64) { t.history = mix(t.history, v) }

func (r *Run) state(salt uint64) uint64 {
	h := mix(salt, uint64(r.now))
	for i := range r.tasks {
		h = mix(mix(h, r.tasks[i].history), uint64(r.tasks[i].behind))
	}
	return h
}

func (s *scheduler) Sync(m *prim.Mark, effect prim.Effect, result uint64) {
	if s.peeking || s.over {
		return
	}
	t, o := s.current, (*Run)(s).object(m)
	t.note(mix(o.history, result))
	if effect&prim.Read != 0 {
		t.clock.join(&o.clock, len(s.tasks))
	}
	if effect&prim.Write != 0 {
		o.history, o.clock = t.history, t.clock
		t.clock[t.index]++
	}
	s.report.synced(m, effect, result)
}

func (s *scheduler) Access(m *prim.Mark, effect prim.Effect) {
	if s.peeking || s.over {
		return
	}
	r, t := (*Run)(s), s.current
	if r.accesses++; r.accesses > maxAccesses { // A walk round a broken list takes no step.
		r.Errorf("livelock: no end after %d accesses to variables, the last at %s", maxAccesses, where())
	}
	o := r.object(m)
	if o.written > t.clock[o.writer] {
		r.Errorf("data race%s", r.report.race(m, t, effect, &r.tasks[o.writer], prim.Write))
	}
	if effect == prim.Read {
		o.clock[t.index] = t.clock[t.index]
	} else {
		for i := range r.tasks {
			if o.clock[i] > t.clock[i] {
				r.Errorf("data race%s", r.report.race(m, t, effect, &r.tasks[i], prim.Read))
			}
		}
		o.writer, o.written = uint8(t.index), t.clock[t.index]
	}
	r.report.accessed(m, t, effect)
}

// followAll orders the caller after all that the other tasks have done.
func (r *Run) followAll() {
	for i := range r.tasks {
		t := &r.tasks[i]
		r.current.note(t.history)
		r.current.clock.join(&t.clock, len(r.tasks))
		t.clock[i]++
	}
}
