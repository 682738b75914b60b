package dump

import (
	"strconv"
	"strings"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/thread"
)

// The sections that follow the threads in a text dump.

func (p printer) heading(title string) { p.line(title, "\n", strings.Repeat("=", len(title)-1)) }

func (p printer) deadlocks(cycles [][]uint64) {
	if len(cycles) == 0 {
		return
	}
	// TDA reads on as threads until it sees this name, or the end of the dump.
	p.line("End of threads (there is no \"", lastHotSpotThread, "\").\n")
	for _, cycle := range cycles {
		p.heading("Found one Java-level deadlock:")
		for i, g := range cycle {
			t := p.thread(g)
			p.line(quote(t.Name), ":")
			if o := t.Wait.Object; t.Wait.Kind == WaitLock {
				p.line("  waiting for ownable synchronizer ", o.address(), ", (a ", escape(o.Type), "),")
			} else {
				p.line("  waiting to lock monitor ", o.address(), " (object ", o.address(), ", a ", escape(o.Type), "),")
			}
			p.line("  which is held by ", p.next(cycle, i), "\n")
		}
		p.line("Java stack information for the threads listed above:\n", strings.Repeat("=", 51))
		for _, g := range cycle {
			p.line(quote(p.thread(g).Name), ":")
			p.stack(p.thread(g))
		}
		p.line()
	}
	if len(cycles) == 1 {
		p.line("Found 1 deadlock.\n")
	} else {
		p.line("Found ", strconv.Itoa(len(cycles)), " deadlocks.\n")
	}
}

// The other sections are not HotSpot's. Their lines are indented, so that no
// analyser takes one for the header of a thread.

func (p printer) joinCycles(cycles [][]uint64) {
	for _, cycle := range cycles {
		p.heading("Found one cycle through Join:")
		for i, g := range cycle {
			if t := p.thread(g); t.Wait.Kind == WaitJoin {
				p.line("  ", quote(t.Name), " joins ", p.next(cycle, i))
			} else {
				p.line("  ", quote(t.Name), " waits for ", t.Wait.Object.String(), ", which is held by ", p.next(cycle, i))
			}
		}
		p.line()
	}
}

func (p printer) abandoned(threads []Thread) {
	found := false
	for _, t := range threads {
		if t.Wait == nil || !t.Wait.OwnerEnded || !describe.Object(t.Wait.Object).NeedsItsOwner() {
			continue
		}
		if !found {
			p.heading("Found locks that will never be released:")
			found = true
		}
		p.line("  ", quote(t.Name), " waits for ", t.Wait.Object.String(), ", whose owner has ended")
	}
	if found {
		p.line()
	}
}

// next returns the name of the thread that cycle[i] waits for.
func (p printer) next(cycle []uint64, i int) string {
	return quote(p.thread(cycle[(i+1)%len(cycle)]).Name)
}

// thread returns the member of a cycle that runs on goroutine g, or a stand-in
// if the user has filtered it out of the snapshot.
func (p printer) thread(g uint64) *Thread {
	if t := p.threads[g]; t != nil && t.Wait != nil {
		return t
	}
	return &Thread{Name: thread.PlainName(goid.ID(g)), Wait: &Wait{Kind: WaitEnter, Object: Object{Type: "?"}}}
}
