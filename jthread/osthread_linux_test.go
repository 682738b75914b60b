package jthread_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
)

// osThreadName returns the name that top -H shows for a thread of this process.
func osThreadName(id int) string {
	name, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/comm", id))
	if err != nil {
		return "(no such thread)"
	}
	return strings.TrimSuffix(string(name), "\n")
}

// osThreadsNamed counts the threads of this process whose name has prefix.
func osThreadsNamed(t *testing.T, prefix string) (n int) {
	t.Helper()
	files, _ := filepath.Glob("/proc/self/task/*/comm")
	assert.NotEmpty(t, files)
	for _, file := range files {
		if name, _ := os.ReadFile(file); strings.HasPrefix(string(name), prefix) {
			n++
		}
	}
	return n
}

// startOSThread starts a thread on its own OS thread that lasts as long as t.
func startOSThread(t *testing.T, opts ...jthread.Option) *jthread.Thread {
	th := jthread.Go(func() { <-t.Context().Done() }, append(opts, jthread.WithOSThread())...)
	t.Cleanup(func() { <-th.Done() })
	return th
}

func TestOSThreadBearsTheNameCutAtACharacterBoundary(t *testing.T) {
	renamed := startOSThread(t)
	assert.Equal(t, renamed.Name(), osThreadName(renamed.NativeID()), "the default name")
	for name, want := range map[string]string{
		"worker":           "worker",
		"":                 "",
		"exactly15bytes!":  "exactly15bytes!",
		"sixteen-bytes-!!": "sixteen-bytes-!",
		"fourteen-bytesé":  "fourteen-bytes",
		"日本語のスレッド":         "日本語のス",
		"🧵🧵🧵🧵":             "🧵🧵🧵",
		"a\x00b\n\x1b[2J":  "a?b??[2J",
		"../%s $(x)":       "../%s $(x)",
	} {
		th := startOSThread(t, jthread.WithName(name))
		assert.Equal(t, want, osThreadName(th.NativeID()), "at Start")
		assert.Equal(t, name, th.Name())
		renamed.SetName(name)
		assert.Equal(t, want, osThreadName(renamed.NativeID()), "after SetName")
	}
}

func TestOSThreadIsRenamedBeforeStartAndByItself(t *testing.T) {
	th := jthread.New(func() {
		assert.Equal(t, "before", osThreadName(unix.Gettid()))
		jthread.Current().SetName("by itself")
		assert.Equal(t, "by itself", osThreadName(unix.Gettid()))
	}, jthread.WithOSThread())
	th.SetName("before")
	assert.Zero(t, osThreadsNamed(t, "before"))
	th.Start()
	require.NoError(t, th.Join())
}

func TestOSThreadIsItsThreadsAloneAndEndsWithIt(t *testing.T) {
	for range 20 {
		th := runOnNewThread(t, func() {
			id := jthread.Current().NativeID()
			assert.NotEqual(t, os.Getpid(), id, "the thread that names the process")
			for range 5 {
				runtime.LockOSThread()
				runtime.UnlockOSThread()
				runOnPlainGoroutine(func() { assert.NotEqual(t, id, unix.Gettid()) })
				require.NoError(t, jthread.Sleep(time.Microsecond))
				jthread.Attach(jthread.Yield, jthread.WithOSThread())
				assert.Equal(t, id, unix.Gettid())
			}
		}, jthread.WithOSThread())
		testkit.Eventually(t, "the OS thread has gone", func() bool { return osThreadName(th.NativeID()) == "(no such thread)" })
	}
}

func TestOSThreadsMadeMeanwhileDoNotCopyTheName(t *testing.T) {
	// Linux gives a new thread its maker's name.
	hoard := func() {
		var locked, exited sync.WaitGroup
		release := make(chan struct{})
		for range osThreadsNamed(t, "") + 4 {
			locked.Add(1)
			exited.Go(func() {
				runtime.LockOSThread() // It ends with the goroutine.
				locked.Done()
				<-release
			})
		}
		locked.Wait()
		assert.Equal(t, 1, osThreadsNamed(t, "maker"))
		close(release)
		exited.Wait()
	}
	runOnNewThread(t, hoard, jthread.WithOSThread(), jthread.WithName("maker"))
	jthread.Attach(hoard, jthread.WithOSThread(), jthread.WithName("maker"))
}

func TestOSThreadNameIsNeverLeftBehind(t *testing.T) {
	opts := []jthread.Option{
		jthread.WithOSThread(), jthread.WithName("stray"), jthread.WithUncaughtHandler(func(*jthread.Thread, error) {}),
	}
	for how, run := range map[string]func(func()){
		"Go": func(body func()) { <-jthread.Go(body, opts...).Done() },
		"Attach": func(body func()) {
			runOnPlainGoroutine(func() {
				defer func() { _ = recover() }()
				jthread.Attach(body, opts...)
			})
		},
	} {
		for ending, end := range map[string]func(){"return": func() {}, "panic": func() { panic("end") }, "Goexit": runtime.Goexit} {
			var th *jthread.Thread
			run(func() {
				th = jthread.Current()
				assert.Equal(t, "stray", osThreadName(th.NativeID()))
				end()
			})
			assert.Zero(t, osThreadsNamed(t, "stray"), "%s, %s", how, ending)
			th.SetName("stray again")
			assert.Zero(t, osThreadsNamed(t, "stray"), "%s, %s, then SetName", how, ending)
		}
	}
}

func TestRenameThatRacesTheEndOfAttachLeavesNoName(t *testing.T) {
	for range 100 {
		var renamer sync.WaitGroup
		jthread.Attach(func() {
			th, begun := jthread.Current(), make(chan struct{})
			renamer.Go(func() {
				close(begun)
				for range 10 {
					th.SetName("stray")
				}
			})
			<-begun
		}, jthread.WithOSThread())
		renamer.Wait()
	}
	assert.Zero(t, osThreadsNamed(t, "stray"))
}

func TestAttachBorrowsTheOSThreadAndGivesItBack(t *testing.T) {
	runOnNewThread(t, func() {
		owner := jthread.Current()
		shown := func() string { return osThreadName(owner.NativeID()) }
		borrow := func(body func()) { jthread.Attach(body, jthread.WithOSThread(), jthread.WithName("borrower")) }

		borrow(func() {
			assert.Equal(t, owner.NativeID(), jthread.Current().NativeID())
			assert.Equal(t, "borrower", shown())
		})
		assert.Equal(t, "owner", shown())

		jthread.Attach(func() { jthread.Current().SetName("no OS thread") })
		assert.Equal(t, "owner", shown())

		borrow(func() { owner.SetName("renamed") })
		assert.Equal(t, "renamed", shown(), "an owner that was renamed meanwhile")
	}, jthread.WithOSThread(), jthread.WithName("owner"))
}
