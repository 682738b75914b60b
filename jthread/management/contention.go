package management

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/jthread/dump"
)

// A contendedLock is a monitor or lock that threads have waited to get.
type contendedLock struct {
	Object         string
	Function, File string // where the most time went
	Line           int
	OtherSites     int
	Holder         string // for the most time
	Total, Longest time.Duration
	Waits, Threads int

	Text  int64   // Object in the timeline
	Share float64 // Total, as a percentage of the worst lock's
}

// contendedLocks returns them with the longest total wait first.
func (h *history) contendedLocks() []*contendedLock {
	waits := map[describe.Object][]wait{}
	for _, w := range h.waits {
		if w.forLock {
			waits[w.object] = append(waits[w.object], w)
		}
	}
	var locks []*contendedLock
	for _, waits := range waits {
		locks = append(locks, h.summarise(waits))
	}
	slices.SortFunc(locks, func(a, b *contendedLock) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Object, b.Object))
	})
	return locks
}

// summarise sums up the waits for one lock.
func (h *history) summarise(waits []wait) *contendedLock {
	l := &contendedLock{Object: waits[0].objectName(), Waits: len(waits)}
	sites, holders, threads := map[dump.Frame]time.Duration{}, map[string]time.Duration{}, map[uint64]bool{}
	for _, w := range waits {
		l.Total, l.Longest = l.Total+w.duration(), max(l.Longest, w.duration())
		sites[w.calls.site] += w.duration()
		holders[h.ownerName(w)] += w.duration()
		threads[w.threadID] = true
	}
	delete(holders, "")
	site := greatest(sites, dump.Frame.String)
	l.Function, l.File, l.Line, l.OtherSites = shortName(site.Function), path.Base(site.File), site.Line, len(sites)-1
	l.Holder, l.Threads = greatest(holders, strings.Clone), len(threads)
	return l
}

// greatest returns the key with the most time, and of several the first by name.
func greatest[K comparable](times map[K]time.Duration, name func(K) string) (key K) {
	if len(times) == 0 {
		return key
	}
	return slices.MinFunc(slices.Collect(maps.Keys(times)), func(a, b K) int {
		return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(name(a), name(b)))
	})
}
