//go:build jthreads_hooked

package engine

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A step that lasts for stepLimit ends the exploration. It is timed by counting ticks,
// so that a stop in a debugger does not count.
const (
	stepLimit = 5 * time.Second
	tick      = stepLimit / 20
)

// watch interrupts a run that takes no step, until stop is called. It has no goroutine
// for a leak check to find.
func watch() (stop func()) {
	var stopped atomic.Bool
	var check func(steps uint32, still time.Duration)
	check = func(steps uint32, still time.Duration) {
		time.AfterFunc(tick, func() {
			switch now := runtime.ExploreSteps(); {
			case stopped.Load():
			case now != steps:
				check(now, 0)
			case still+tick < stepLimit:
				check(now, still+tick)
			default:
				runtime.ExploreInterrupt()
				check(now, 0)
			}
		})
	}
	check(runtime.ExploreSteps(), 0)
	return func() { stopped.Store(true) }
}

// tracedFrame matches the function, file and line of a frame in a stack trace.
var tracedFrame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.*):(\d+)`)

// whyStuck says what t, which has been interrupted, is doing.
func (r *run) whyStuck(t *thread) string {
	all := make([]byte, 16<<20)
	_, trace, _ := strings.Cut("\n"+string(all[:runtime.Stack(all, true)]), fmt.Sprintf("\ngoroutine %d [", t.g.ID))
	trace, _, _ = strings.Cut(trace, "\n\n")
	var frames []frame
	for _, m := range tracedFrame.FindAllStringSubmatch(trace, -1) {
		line, _ := strconv.Atoi(m[3])
		frames = append(frames, newFrame(runtime.Frame{Function: m[1], File: m[2], Line: line}))
	}

	t.usesOtherCode = true
	who, where := r.cast().names[t], at(&site{place: placeOf(frames)})
	if origin := r.log[max(t.born, 0)].site; where == "" && origin != nil {
		who += ", which " + origin.action + at(origin) + " started,"
	}
	if strings.HasPrefix(trace, "IO wait") || strings.HasPrefix(trace, "syscall") {
		return fmt.Sprintf("%s has waited %v for real I/O%s.\nNothing else in the body runs meanwhile. "+
			"Use an in-memory stand-in, such as net.Pipe or io.Pipe.\n", who, stepLimit, where)
	}
	return fmt.Sprintf("%s has run for %v without reaching a step%s.\nNothing else in the body runs meanwhile, "+
		"so a loop that waits must use an atomic, a lock, a channel or runtime.Gosched.\n", who, stepLimit, where)
}
