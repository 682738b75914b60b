//go:build jthreads_hooked

package engine

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/jthreads/jthreads/internal/hooked/report"
)

// A wait is what a thread is held up by.
type wait struct {
	thread *thread
	site   *site
	state  string // Java's, in a wait of the library's
	what   string // follows the state in a sentence
	owner  runtime.ExploreOwner
	since  *site // where owner took it, if that is known
}

var waitsFor = map[runtime.ExploreOp]string{
	runtime.ExploreSend:    "for a receiver",
	runtime.ExploreReceive: "for a sender",
	runtime.ExploreSelect:  "for any of its cases",
	runtime.ExploreLock:    "for a lock",
	runtime.ExploreRLock:   "for a lock",
}

// waitOf returns the wait of t, which has not ended.
func (r *run) waitOf(t *thread) wait {
	w := wait{thread: t, site: t.site, state: "blocked", what: waitsFor[t.blockedIn]}
	if t.ready {
		return wait{thread: t, site: t.site, state: "still running"}
	}
	if t.library != nil {
		if state, what, owner := t.library.Wait(); state != "" {
			w.state, w.what, w.owner = state, what, owner
			return w
		}
	}
	switch {
	case t.g.State == runtime.ExploreBlockedMutex:
		if h := r.holdOn(t); h.thread != nil {
			w.owner, w.since = h.thread, h.site
		} else {
			w.what = "for a lock that was taken outside this schedule"
		}
	case t.g.State == runtime.ExploreBlockedOpen:
		w.what = "on something that was made outside the body"
	case t.inLibrary:
		w.what = ""
	case t.blockedIn == runtime.ExploreSleep:
		w.state = "asleep"
	case t.wants == 0 && (t.blockedIn == runtime.ExploreSend || t.blockedIn == runtime.ExploreReceive):
		w.what = "on a nil channel"
	}
	return w
}

// Key implements runtime.ExploreOwner.
func (t *thread) Key() uint64 { return t.g.ID }

// isHelper reports whether t is a goroutine that the library uses for itself.
func (t *thread) isHelper() bool {
	return t.id != 0 && t.usesLibrary && !t.usesOtherCode && (t.library == nil || t.library.Name() == "")
}

func (t *thread) isDaemon() bool { return t.isHelper() || t.library != nil && t.library.IsDaemon() }

// judge gives a run that can go no further its finding, if it deserves one.
func (r *run) judge() {
	if r.checkRaces(); r.finding.kind != "" {
		return
	}
	left := slices.DeleteFunc(slices.Clone(r.threads), func(t *thread) bool {
		return t.ended || t.isHelper() || r.bodyEnded() && t.isDaemon()
	})
	if len(left) == 0 {
		return
	}
	f := finding{kind: report.Deadlock, message: "The body can never go on."}
	for _, t := range left {
		f.waits = append(f.waits, r.waitOf(t))
	}
	switch running := slices.ContainsFunc(left, func(t *thread) bool { return t.ready }); {
	case r.bodyEnded() && !running:
		f.kind, f.message = report.Leak, "The body and its cleanups have run, and time has stopped, but not everyone has ended."
	case r.steps < r.limit:
	case !r.bodyEnded() && r.cast().hasCycle(f.waits):
		f.message = "The body has not ended, and some threads wait for one another. Others only keep the clock going."
	default:
		f.kind, f.message = report.Livelock, fmt.Sprintf("It is still running after %d steps, the last %d chosen at random.",
			maxSteps, maxSteps-horizon)
	}
	r.find(f)
}

// hasCycle reports whether some of waits can end only after they have ended.
func (c cast) hasCycle(waits []wait) bool {
	owners := map[*thread]*thread{}
	for _, w := range waits {
		if w.state != "TIMED_WAITING" {
			owners[w.thread] = c.owner(w)
		}
	}
	for t := range owners {
		for n := 0; n <= len(owners) && t != nil; n++ {
			t = owners[t]
		}
		if t != nil {
			return true
		}
	}
	return false
}

// sentence returns w as a line of the report.
func (c cast) sentence(w wait) string {
	names, owner := c.names, c.owner(w)
	s := names[w.thread] + " is " + w.state
	if w.site != nil && w.site.action != "" {
		if !w.thread.ready {
			s += " in " + w.site.action
		}
		s += at(w.site)
	} else if w.what == "" && !w.thread.ready && w.thread.inLibrary {
		s += " for work" // Only the library's own loops have no site.
	}
	if w.what != "" {
		s += ", waiting " + w.what
	}
	switch {
	case owner == nil && w.owner != nil && w.owner.Key() != 0 && !w.joins():
		s += " that was taken outside this schedule"
	case owner == nil:
	case w.joins():
		s = strings.Replace(s, joining, "for "+names[owner]+" to end", 1)
	case owner == w.thread:
		s += " that it holds itself" + since(w.since)
	case owner.ended:
		s += " that " + names[owner] + " held when it ended" + since(w.since)
	default:
		s += " that " + names[owner] + " holds" + since(w.since)
	}
	return s + "."
}

// brief returns w for a cell of the table.
func (c cast) brief(w wait) string {
	names, owner := c.names, c.owner(w)
	switch {
	case owner == nil:
		return w.state
	case w.joins():
		return w.state + " for " + names[owner]
	}
	return w.state + ", held by " + names[owner]
}

// joining is what the library says of a thread that joins its owner.
const joining = "for a thread to end"

func (w wait) joins() bool { return w.what == joining }

func at(s *site) string {
	if s.place.File == "" {
		return ""
	}
	return " at " + s.place.String()
}

func since(s *site) string {
	if s == nil || s.place.File == "" {
		return ""
	}
	return " (taken" + at(s) + ")"
}
