package describe

import (
	"context"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/jthread"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const everyKindOfLine = `goroutine 7 [select, 2 minutes, locked to thread]:
non-Go function at pc=0x7f01
c_function
	pc=0x7f02
panic({0x1?, 0x2?})
	/go/src/runtime/panic.go:783 +0x132
example.com/a%2eb.(*T[...]).f(0x1, {0x2, {...}}, _, ...)
	C:/My Code (old)/a +0x1:2.go:12 +0x1d fp=0x1 sp=0x2 pc=0x3
main.inlined(...)
	/my dir/main.go:20
...37 frames elided...
main.main.func1()
	_cgo_gotypes.go:3
created by main.main in goroutine 1
	/my dir/main.go:5 +0x25
[originating from goroutine 1]:
main.main(...)
	/my dir/main.go:6 +0x25
created by ` + module + `internal/prim.Go
	/sched.go:1 +0x1
`

func parse(text string) []Frame { return new(Parser).parse(Trace(text)) }

func TestEveryKindOfLineIsParsed(t *testing.T) {
	assert.Equal(t, []Frame{
		{Function: "non-Go function at pc=0x7f01"},
		{Function: "c_function"},
		{Function: "panic", File: "/go/src/runtime/panic.go", Line: 783},
		{Function: "example.com/a%2eb.(*T[...]).f", File: "C:/My Code (old)/a +0x1:2.go", Line: 12},
		{Function: "main.inlined", File: "/my dir/main.go", Line: 20},
		{Elided: 37},
		{Function: "main.main.func1", File: "_cgo_gotypes.go", Line: 3},
	}, parse(everyKindOfLine))
	assert.False(t, Trace(everyKindOfLine).StartedAsThread(), "only its ancestor was")
	assert.Empty(t, parse("goroutine 1 [running]:\n\tgoroutine running on other thread; stack unavailable\n"))
}

func TestStatusIsCutFromItsSuffixes(t *testing.T) {
	for header, want := range map[string]string{
		"goroutine 1 [running]:":                                     "running",
		"goroutine 1 [chan receive (nil chan), 3 minutes]:":          "chan receive (nil chan)",
		"goroutine 1 [sleep (durable), synctest bubble 2]:":          "sleep (durable)",
		`goroutine 1 [IO wait labels:{"a]": "b, c"}]:`:               "IO wait",
		`goroutine 1 [IO wait] {"a]": "b, c", k: v}:`:                "IO wait",
		"goroutine 1 gp=0x1 m=0 mp=0x2 [syscall, locked to thread]:": "syscall",
	} {
		assert.Equal(t, want, Trace(header+"\nmain.f[...](0x1, 0x2)\n").Status())
		assert.Equal(t, want == "sleep (durable)", Trace(header+"\nmain.f()\n\t/a, synctest bubble 1.go:1").InBubble())
	}
}

func TestRealTraceIsParsedWhateverTheSettings(t *testing.T) {
	t.Setenv("GODEBUG", "tracebacklabels=1")
	debug.SetTraceback("system")
	defer debug.SetTraceback("single")
	var own Trace
	pprof.Do(context.Background(), pprof.Labels("x]:\n\n", "\n\t/forged.go:1"), func(context.Context) {
		for _, own = range goid.Stacks() {
			break // The caller is first.
		}
	})
	header, _, _ := strings.Cut(string(own), "\n")
	require.Contains(t, header, "/forged.go:1")
	assert.Equal(t, "running", own.Status())
	stack := Visible(parse(string(own)))
	assert.Contains(t, stack[0].Function, t.Name())
	assert.True(t, strings.HasSuffix(stack[0].File, "/trace_test.go"), stack[0])
	assert.Equal(t, "testing.tRunner", stack[len(stack)-1].Function)
}

func TestThreadsGoroutineIsKnownByItsCreator(t *testing.T) {
	for _, opts := range [][]jthread.Option{nil, {jthread.WithOSThread()}} {
		var own Trace
		require.NoError(t, jthread.Go(func() { own = debug.Stack() }, opts...).Join())
		assert.True(t, own.StartedAsThread(), "%s", own)
	}
	assert.False(t, Trace(debug.Stack()).StartedAsThread())
}

func TestOnlyTheLibrarysWorkingsAreHidden(t *testing.T) {
	for stack, want := range map[string]string{
		"sync.(*Cond).Wait ~internal/prim.Wait ~x.(*lock).Slow ~x.(*L[...]).Lock.func1 ~x.(*L[...]).Lock main.f ~internal/thread.Run": "~x.(*L[...]).Lock main.f",
		"internal/sync.(*Mutex).Lock ~internal/mon.Lock ~x.Lock ~x.Synchronized main.f":                                               "~x.Lock ~x.Synchronized main.f",
		"sync.(*Cond).Wait ~internal/prim.Wait ~x.(*pool).work ~internal/thread.Run":                                                  "~x.(*pool).work",
		"sync.(*Mutex).Lock main.f ~x.Synchronized ~internal/thread.Run":                                                              "sync.(*Mutex).Lock main.f ~x.Synchronized",
		"~internal/park.Unlock sync.(*Cond).Wait ~internal/prim.Wait ~x.Park main.f":                                                  "~x.Park main.f",
		"sync.(*Cond).Signal ~internal/park.Unlock sync.(*Cond).Wait ~x.(*pool).work":                                                 "~x.(*pool).work",
		"sync.(*Mutex).Lock context.(*cancelCtx).Err ~internal/thread.Err ~x.Get main.f":                                              "~x.Get main.f",
		"~internal/prim.Wait ~x.Park sync.(*Once).Do ~x.Synchronized main.f":                                                          "~x.Park sync.(*Once).Do ~x.Synchronized main.f",
		"time.Sleep ~internal/thread.Interruptible ~x.Interruptible main.f":                                                           "time.Sleep ~x.Interruptible main.f",
		"time.Sleep ~examples/x.main": "time.Sleep ~examples/x.main",
		"time.Sleep":                  "time.Sleep",
		"~internal/thread.Run":        "",
	} {
		frames := func(names string) []Frame {
			out := []Frame{}
			for name := range strings.FieldsSeq(strings.ReplaceAll(names, "~", module)) {
				out = append(out, Frame{Function: name})
			}
			return out
		}
		assert.Equal(t, frames(want), Visible(frames(stack)))
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(everyKindOfLine)
	f.Add("\n" + module + "\n(\n\t:\n...")
	f.Fuzz(func(t *testing.T, text string) {
		for _, frame := range Visible(parse(text)) {
			assert.NotContains(t, frame.Function+frame.File, "\n")
		}
	})
}
