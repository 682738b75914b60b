package hooked

import "strconv"

// A hook edits a file of the standard library. It adds no line, so that stack traces
// stay true, and what it calls is in _goroot.
type hook struct {
	file    string // under GOROOT/src
	pattern string // a regular expression, in which ^ and $ match at each line
	replace string // with $0 for the match
	count   int    // how often it must match
}

// atStart returns a hook that puts code first in count functions.
func atStart(file, funcs, code string, count int) hook {
	return hook{file, `^func ` + funcs + `\(.*\{$`, "${0} " + code, count}
}

// hooks returns the hooks for a version of Go such as "go1.26", or nil.
//
// To admit a version, add it here and run make test-explore FLAGS=-toolchain=VERSION.
func hooks(version string) []hook {
	switch version {
	case "go1.26":
		return append(commonHooks(), fixHashKeys("runtime/alg.go"))
	case "go1.27":
		return append(commonHooks(), fixHashKeys("internal/runtime/maps/runtime_alg.go"),
			hook{"sync/atomic/doc.go", `^//go:linknamestd \w+$`, "//", 3})
	}
	return nil
}

// fixHashKeys makes the hash of a map's key the same in every process.
func fixHashKeys(file string) hook {
	return hook{file, `bootstrapRand\(\)`, "uint64(i+1) * 0x9e3779b97f4a7c15", 2}
}

func commonHooks() []hook {
	atomic64 := "sync/atomic/doc_" + strconv.Itoa(strconv.IntSize) + ".go"
	return []hook{
		// One goroutine runs at a time.
		{"runtime/runtime2.go", `^\tvalgrindStackID uintptr`, "${0}; explore *ExploreG", 1},
		{"runtime/synctest.go", `^type synctestBubble struct \{`, "${0} explore *ExploreRun", 1},
		{"runtime/proc.go", `^\t\tnewg := newproc1\(fn, gp, pc, false, `, "if exploreGo(fn, gp, pc) { return }; ${0}", 1},
		atStart("runtime/proc.go", `ready`, "if exploreHold(gp) { return }", 1),
		{"runtime/proc.go", `(?s)^(func park_m\(gp \*g\) \{)(.*?)(execute\(gp, true\).*?)(^\tschedule\(\))`,
			"${1} explored := exploreParking(gp)${2}explored.cancelPark(); ${3}explored.handBack(); ${4}", 1},
		{"runtime/proc.go", `(?s)^func gdestroy\(.*?gp.bubble = nil`, "${0}; exploreExit(gp)", 1},
		{"runtime/coro.go", `(?s)^(func coroswitch_m\(gp \*g\) \{)(.*?)(gogo\(&gnext.sched\))`,
			"${1} explored := exploreDetach(gp)${2}explored.moveTo(gnext); ${3}", 1},

		// The steps.
		{"runtime/proc.go", `(?s)^func newproc\(.*?^\t\}\)`, "${0}; ExploreStep(ExploreGo, 0)", 1},
		atStart("runtime/proc.go", `Gosched`, "if ExploreStep(ExploreYield, 0) { return }", 1),
		atStart("runtime/chan.go", `chansend`, "exploreChan(ExploreSend, c)", 1),
		atStart("runtime/chan.go", `chanrecv`, "exploreChan(ExploreReceive, c)", 1),
		atStart("runtime/chan.go", `closechan`, "exploreChan(ExploreClose, c)", 1),
		atStart("runtime/chan.go", `chanlen`, "exploreChan(ExploreLen, c)", 1),
		atStart("runtime/select.go", `(selectgo|block)`, "ExploreStep(ExploreSelect, 0)", 2),
		{"runtime/select.go", `^\tpollorder = pollorder\[:norder\]`, "${0}; exploreSelect(scases, pollorder, nsends)", 1},
		{"runtime/synctest.go", `gopark\(synctestwait_c, .*`, "if !exploreSettle(gp.bubble) { ${0} }", 1},
		atStart("runtime/time.go", `timeSleep`, "ExploreStep(ExploreSleep, 0)", 1),
		atStart("runtime/time.go", `(stop|reset)Timer`, "ExploreStep(ExploreTimer, 0)", 2),
		atStart("runtime/time.go", `time_runtime(Now|Nano)`, "ExploreStep(ExploreNow, 0)", 2),
		{"sync/mutex.go", `^\tm.mu.Lock\(\)`, "explore(opLock, m); ${0}; explore(opLocked, m)", 1},
		{"sync/mutex.go", `^\treturn m.mu.TryLock\(\)`,
			"explore(opWrite, m); if !m.mu.TryLock() { return false }; explore(opLocked, m); return true", 1},
		atStart("sync/mutex.go", `\(m \*Mutex\) Unlock`, "explore(opUnlock, m)", 1),
		atStart("sync/rwmutex.go", `\(rw \*RWMutex\) Lock`, "explore(opLock, rw)", 1),
		atStart("sync/rwmutex.go", `\(rw \*RWMutex\) RLock`, "explore(opRLock, rw); explore(opRLocked, rw)", 1),
		atStart("sync/rwmutex.go", `\(rw \*RWMutex\) RUnlock`, "explore(opRUnlock, rw)", 1),
		atStart("sync/rwmutex.go", `\(rw \*RWMutex\) (Unlock|TryLock|TryRLock)`, "explore(opWrite, rw)", 3),
		{"sync/rwmutex.go", `^\t\tif rw.readerCount.CompareAndSwap\(c, c\+1\) \{`, "${0} explore(opRLocked, rw)", 1},
		atStart("sync/cond.go", `\(c \*Cond\) Wait`, "explore(opWait, c)", 1),
		atStart("sync/cond.go", `\(c \*Cond\) (Signal|Broadcast)`, "explore(opWrite, c)", 2),
		atStart("sync/waitgroup.go", `\(wg \*WaitGroup\) Wait`, "explore(opWait, wg)", 1),
		atStart("sync/waitgroup.go", `\(wg \*WaitGroup\) Add`, "explore(opWrite, wg)", 1),
		atStart("sync/once.go", `\(o \*Once\) Do`, "explore(opRead, o)", 1),
		atStart("sync/map.go", `\(m \*Map\) (Load|Range)`, "explore(opRead, m)", 2),
		atStart("sync/map.go", `\(m \*Map\) (Store|Clear|Delete|Swap|Load\w+|Compare\w+)`, "explore(opWrite, m)", 8),
		{"sync/pool.go", `^\tnoCopy noCopy`, "${0}; run *runPool", 1},
		atStart("sync/pool.go", `\(p \*Pool\) Put`, "if runtime.Exploring() { p.explorePut(x); return }", 1),
		atStart("sync/pool.go", `\(p \*Pool\) Get`, "if runtime.Exploring() { return p.exploreGet() }", 1),
		atStart("sync/atomic/value.go", `\(v \*Value\) Load`, "exploreRead(unsafe.Pointer(v))", 1),
		atStart("sync/atomic/value.go", `\(v \*Value\) (Store|Swap|CompareAndSwap)`, "exploreWrite(unsafe.Pointer(v))", 3),
		{"sync/atomic/type.go", `\b(Load|Store|Swap|CompareAndSwap|Add|And|Or)(\w+\(&x\.v)`, "step${1}${2}", 43},
		{"sync/atomic/doc.go", atomicLoad, atomicBody("Read", "return ", "addr"), 4},
		{"sync/atomic/doc.go", atomicStore, atomicBody("Write", "", "addr, val"), 4},
		{"sync/atomic/doc.go", atomicSwap, atomicBody("Write", "return ", "addr, old, new"), 4},
		{"sync/atomic/doc.go", atomicUpdate, atomicBody("Write", "return ", "addr, ${arg}"), 13},
		{atomic64, `^package atomic$`, `${0}; import "unsafe"`, 1},
		{atomic64, atomicLoad, atomicBody("Read", "return ", "addr"), 2},
		{atomic64, atomicStore, atomicBody("Write", "", "addr, val"), 2},
		{atomic64, atomicSwap, atomicBody("Write", "return ", "addr, old, new"), 2},
		{atomic64, atomicUpdate, atomicBody("Write", "return ", "addr, ${arg}"), 8},

		// Nothing depends on chance or on real time.
		{"runtime/rand.go", `^func rand\(\) uint64 \{`, "${0} if e := exploring(); e != nil { return e.random() }", 1},
		{"internal/runtime/maps/map.go", `m.seed = uintptr\(rand\(\)\)`, "m.seed = uintptr(exploreSeed())", 4},
		{"internal/sync/hashtriemap.go", `ht.seed = uintptr\(runtime_rand\(\)\)`, "ht.seed = uintptr(exploreSeed())", 1},
		{"internal/sync/mutex.go", `runtime_canSpin\(iter\)`, "!exploring() && ${0}", 1},
		{"internal/sync/mutex.go", `runtime_nanotime\(\)-waitStartTime`, "!exploring() && ${0}", 1},
		{"runtime/time.go", `t.rand = cheaprand\(\)`, "t.rand = exploreTimerOrder()", 1},
		{"runtime/time.go", `^\tisFake +bool`, "explored bool; ${0}", 1},
		{"runtime/time.go", `^\t(t.modify\(when, period, f, arg, 0\)|return t.reset\(when, period\))`, "exploreTimer(&t.timer); ${0}", 2},

		// What would end the process or the test ends the run.
		{"runtime/panic.go", `^\tpreprintpanics\(&p\)`, "explorePanic(e); ${0}", 1},
		atStart("runtime/panic.go", `fatal`, "exploreFatal(s)", 1),
		atStart("testing/testing.go", `\(c \*common\) Fail`, "if runtime.Exploring() { exploreFail(); return }", 1),
		atStart("testing/testing.go", `\(c \*common\) destination`, "if runtime.Exploring() { return &exploreTest.sink.common }", 1),
		atStart("testing/synctest/synctest.go", `Test`, "if explored(t, f) { return }", 1),
	}
}

// The functions of package atomic are assembly, and the compiler replaces calls of
// them. So each keeps its symbol under another name, and its own name goes to a
// function with a step, which code compiled without intrinsics calls. Only these
// hooks add lines.
const (
	atomicLoad   = `^func (?P<name>Load\w+)(?P<type>\(.*)$`
	atomicStore  = `^func (?P<name>Store\w+)(?P<type>\(.*)$`
	atomicSwap   = `^func (?P<name>CompareAndSwap\w+)(?P<type>\(.*)$`
	atomicUpdate = `^func (?P<name>(?:Swap|Add|And|Or)\w+)(?P<type>\(addr \S+ (?P<arg>\w+) .*)$`
)

func atomicBody(access, result, args string) string {
	return `//go:linkname raw${name} sync/atomic.${name}
func raw${name}${type}
func step${name}${type} { explore` + access + `(unsafe.Pointer(addr)); ` + result + `raw${name}(` + args + `) }
//go:linkname ${name} sync/atomic.hooked${name}
func ${name}${type} { ` + result + `step${name}(` + args + `) }`
}
