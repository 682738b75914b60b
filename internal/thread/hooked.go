//go:build jthreads_hooked

package thread

import (
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/jthreads/jthreads/internal/goid"
)

// This is what the engine of package explore knows of threads. It speaks through the
// hooked runtime, since jexplore runs tests that do not import that package.
func init() {
	_, file, _, _ := runtime.Caller(0)
	root := path.Join(file, "../../..")
	for _, dir := range []string{"internal", "jthread", "locksupport", "monitor"} {
		runtime.ExploreLibrary.Dirs = append(runtime.ExploreLibrary.Dirs, root+"/"+dir+"/")
	}
	runtime.ExploreLibrary.Thread = func(goroutine uint64) runtime.ExploreThread {
		// The goroutine may hold the table's lock. After a miss the engine asks again.
		id := goid.ID(goroutine)
		if t := probe(goroutines.shard(id).head(id), id); t != nil {
			return explored{t}
		}
		return nil
	}
}

// explorerTakes reports whether the caller is being explored, and if so makes err, which
// has reached no handler, a finding.
func explorerTakes(err *PanicError) bool { return runtime.ExplorePanicked(err.Value) }

// exploredOwner implements runtime.ExploreOwner.
type exploredOwner Key

func (k exploredOwner) Key() uint64 { return uint64(k) }

// explored implements runtime.ExploreThread.
type explored struct{ t *Thread }

func (e explored) Name() string {
	if e.t.IsAdopted() && e.t.name.Load() == nil {
		return ""
	}
	return e.t.Name()
}

func (e explored) IsDaemon() bool { return e.t.IsDaemon() && !e.t.IsAdopted() }
func (e explored) Key() uint64    { return uint64(e.t.Key()) }

func (e explored) Wait() (state, what string, owner runtime.ExploreOwner) {
	o := e.t.Observe()
	if !word(o.Status).waiting() {
		return "", "", nil
	}
	if o.WantsLock() {
		owner = exploredOwner(o.Lock.OwnerKey())
	}
	switch o.Kind {
	case Entering:
		what = "for a monitor"
	case Reentering:
		what = "to get back a monitor"
	case InWaitSet:
		what = "to be notified"
	case OnCondition:
		what = "to be signalled"
	case ForLock:
		if what = "for a " + typeName(o.Lock.Public()); owner.Key() == 0 {
			what += " that readers hold"
		}
	case Joining:
		what, owner = "for a thread to end", explored{o.Blocker.(*Thread)}
	case Parking:
		what = "to be unparked"
	}
	return o.Status.State().String(), what, owner
}

func typeName(v any) string {
	_, name, _ := strings.Cut(reflect.TypeOf(v).String(), ".")
	return name
}

// Abandon takes the thread out of the tables, and ends its wait, so that no later run
// counts it or spends a notification on it.
func (e explored) Abandon() {
	for t := goroutines.find(e.t.Goroutine()); t != nil; t = t.Outer() {
		t.Claim()
		if !t.IsAdopted() { // Those go when their goroutine is seen to have.
			goroutines.replace(t.Goroutine(), t, t.Outer())
			live.remove(t)
		}
	}
}
