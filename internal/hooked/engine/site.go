//go:build jthreads_hooked

package engine

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/jthreads/jthreads/internal/hooked/report"
)

// A stack is what is known of the operations that are made with one stack. It is
// worked out on first sight, so a step costs a look-up and no traceback.
type stack struct {
	role role
	site *site
	seen uint64 // the pulse when it was last here
}

// A role says which of a stack's operations are steps.
type role uint8

const (
	always role = iota
	never       // It is part of another operation, or guards a cache of Go's.

	// In a call of the library, the first is. In a goroutine of the library's own, so is
	// the first after the user's code has returned, and one in each round of a loop.
	inLibrary
	// In a call of package context, the first is, and each that takes a lock. So one
	// context is cancelled at a time.
	inContext
)

// A site is an operation, or a call that is one step, with the stack that led to it.
type site struct {
	id     uint32 // the same in every process
	place  report.Place
	action string // "" where the library has no caller

	openEnded bool // a wait here was not ended from outside the bubble

	// These hold for one run.
	run      *runToken
	first    *stack // the operation with which its call begins
	spins    bool
	reached  bool
	lastStep uint64 // the pulse
	draws    uint64
}

// A runToken stands for a run without keeping it alive.
type runToken struct{ _ byte }

var (
	stacks = map[uint64]*stack{}
	sites  = map[string]*site{}
)

// stackOf returns the caller's stack, which has the given hash.
func stackOf(hash uint64, op runtime.ExploreOp) *stack {
	s := stacks[hash]
	if s == nil {
		s = newStack(unwound(callers()), op)
		stacks[hash] = s
	}
	return s
}

// opRandom is the operation of drawing a random number.
const opRandom = runtime.ExploreFailed + 1

// unwound returns the stack of a deferred call without the panic or Goexit that runs it.
// If the library deferred the call for itself, the user's frames go too.
func unwound(frames []frame) []frame {
	user := slices.IndexFunc(frames, frame.isUsers)
	unwinder := slices.IndexFunc(frames[:max(user, 0)], func(f frame) bool {
		return f.Function == "runtime.gopanic" || f.Function == "runtime.Goexit"
	})
	switch {
	case unwinder <= 0:
		return frames
	case frames[unwinder-1].origin == library && publicName(frames[unwinder-1:unwinder]) == "":
		return frames[:unwinder]
	}
	return slices.Delete(frames, unwinder, user)
}

func newStack(frames []frame, op runtime.ExploreOp) *stack {
	user := slices.IndexFunc(frames, frame.isUsers)
	if user < 0 {
		user = len(frames)
	}
	s := &stack{role: roleOf(frames[:user], op)}
	place, action := describe(frames, user, op, s.role)

	// The operations of a call share its site.
	named := frames
	if s.role == inLibrary || s.role == inContext {
		named = frames[user:]
	}
	key, id := fmt.Sprint(action, op == opRandom), fnv.New32a()
	fmt.Fprint(id, key)
	for _, f := range named {
		key += fmt.Sprint(" ", f.PC)
		fmt.Fprint(id, f.Function, f.Line)
	}
	if op == opRandom {
		// A series follows from the id, which two draws on one line share: they must take turns.
		key = fmt.Sprint(id.Sum32())
	}
	if sites[key] == nil {
		sites[key] = &site{id: id.Sum32(), place: place, action: action}
	}
	s.site = sites[key]
	return s
}

// roleOf returns the role of op, given the frames between it and the user's code.
func roleOf(frames []frame, op runtime.ExploreOp) role {
	switch {
	case slices.ContainsFunc(frames, func(f frame) bool { return f.origin == library }):
		return inLibrary
	case len(frames) > 1 && frames[1].pkg == "runtime" && !strings.Contains(frames[1].File, "chan.go") &&
		!strings.Contains(frames[1].File, "select.go"):
		return never // as when runtime.GC yields
	}
	role := always
	for i, f := range frames {
		switch {
		case f.pkg == "testing" && !f.isHook(), op <= runtime.ExplorePool && guardsCaches(f.pkg), i > 0 && isPrimitive(f):
			return never
		case f.pkg == "context":
			role = inContext
		}
	}
	return role
}

// guardsCaches reports whether the locks and atomics of a standard package serve only
// itself. Most guard what is made on first use, so as steps they would come and go.
func guardsCaches(pkg string) bool {
	top, _, _ := strings.Cut(pkg, "/")
	switch top {
	case "compress", "crypto", "encoding", "fmt", "go", "hash", "html", "image", "log", "math", "mime", "os",
		"reflect", "regexp", "strconv", "strings", "syscall", "text", "time", "unicode", "unique", "vendor", "weak":
		return pkg != "crypto/tls" // Its connections are shared.
	case "internal":
		return pkg == "internal/godebug" || pkg == "internal/poll" || pkg == "internal/testlog"
	}
	return false
}

// isPrimitive reports whether f is a method of sync or sync/atomic that is one step,
// whatever it calls. The others only pass a call on.
func isPrimitive(f frame) bool {
	if f.pkg != "sync" && f.pkg != "sync/atomic" && f.pkg != "internal/sync" {
		return false
	}
	switch kind, method, _ := strings.Cut(f.name(), "."); kind {
	case "Mutex", "RWMutex", "Cond", "Once", "Map", "Value":
		return true
	case "WaitGroup":
		return method == "Add" || method == "Wait"
	}
	return false
}

var statements = map[runtime.ExploreOp]string{
	runtime.ExploreSend:    "send",
	runtime.ExploreReceive: "receive",
	runtime.ExploreClose:   "close",
	runtime.ExploreLen:     "len",
	runtime.ExploreSelect:  "select",
	runtime.ExploreGo:      "go",
}

// describe returns the line of the user's that led to op, and what that line calls.
// frames[user] is the innermost of the user's frames, if there is one.
func describe(frames []frame, user int, op runtime.ExploreOp, role role) (report.Place, string) {
	caller := shown(frames)
	if caller < 0 {
		return describeUncalled(frames[:user], op, role)
	}
	place := frames[caller].place()
	if caller == 0 {
		return place, statements[op]
	}
	switch callee := frames[caller-1]; {
	case callee.origin == library:
		return place, cmp.Or(publicName(frames[:caller]), "a call of jthreads")
	case callee.pkg == "runtime" && statements[op] != "":
		return place, statements[op]
	case callee.pkg == "context":
		return place, contextName(callee)
	default:
		return place, callee.name()
	}
}

// describeUncalled is describe for a goroutine with none of the user's code on its stack.
func describeUncalled(frames []frame, op runtime.ExploreOp, role role) (report.Place, string) {
	switch role {
	case inLibrary:
		// There is a name only if the user's function is one of ours, as in go t.Interrupt().
		return report.Place{}, publicName(slices.DeleteFunc(slices.Clone(frames), frame.isClosure))
	case inContext:
		return report.Place{}, "cancel"
	}
	for i, f := range frames {
		if i > 0 && f.pkg != "runtime" && f.pkg != "sync" && f.pkg != "sync/atomic" && !f.isHook() {
			return f.place(), cmp.Or(statements[op], frames[i-1].name())
		}
	}
	// It is go close(c), or the end of WaitGroup.Go, or the like.
	name := frames[max(len(frames)-2, 0)].name()
	return report.Place{}, cmp.Or(statements[op], strings.Replace(name, "WaitGroup.Go", "WaitGroup.Done", 1))
}

// publicName returns the name of the outermost of frames that is in the library's API.
func publicName(frames []frame) string {
	for _, f := range slices.Backward(frames) {
		if f.origin == library && f.isExported() && !strings.Contains(f.Function, "/jthreads/internal/") {
			return f.name()
		}
	}
	return ""
}

// isExported reports whether f is an exported function, or such a method of such a type.
func (f frame) isExported() bool {
	qualifier, name, _ := strings.Cut(f.name(), ".")
	isMethod := !strings.HasPrefix(path.Base(f.Function), qualifier+".")
	return unicode.IsUpper(rune(name[0])) && (!isMethod || unicode.IsUpper(rune(qualifier[0])))
}

// contextName returns the name by which users know a function of package context.
func contextName(f frame) string {
	kind, method, _ := strings.Cut(f.name(), ".")
	switch {
	case f.isClosure() && method == "AfterFunc":
		return "stop"
	case f.isClosure():
		return "cancel"
	case strings.HasSuffix(kind, "Ctx"):
		return "Context." + method
	}
	return f.name()
}
