package thread

import (
	"runtime"

	"github.com/jthreads/jthreads/internal/native"
	"github.com/jthreads/jthreads/internal/park"
	"github.com/jthreads/jthreads/internal/prim"
)

// An osThread is a thread's hold on an OS thread.
type osThread struct {
	id prim.Uint64

	mu      prim.Mutex // held to rename, so that no name arrives after unbind
	bound   prim.Var[bool]
	oldName prim.Var[native.Name]
}

func (t *Thread) osThread() *osThread {
	if r := t.rare.Get(); r != nil {
		return r.os.Get()
	}
	return nil
}

// withOSThread returns the nearest of t, which may be nil, and its outer
// identities that has an OS thread, or nil.
func (t *Thread) withOSThread() *Thread {
	for t != nil && t.osThread() == nil {
		t = t.Outer()
	}
	return t
}

// NativeID returns the id of t's own OS thread, or 0.
func (t *Thread) NativeID() int {
	if os := t.osThread(); os != nil {
		return int(os.id.Load())
	}
	return 0
}

// start runs t on a goroutine with an OS thread to itself, and returns once
// that has t's name.
func (os *osThread) start(t *Thread) {
	var bound park.Parker
	bound.Init()
	go func() {
		// There is no Unlock, so the OS thread ends with the goroutine, and
		// takes with it whatever the body did to it.
		runtime.LockOSThread()
		if native.OnMainThread() {
			// That one cannot end, and its name is the process's. While we
			// occupy it, a second try is sure to land elsewhere.
			os.start(t)
			runtime.UnlockOSThread()
			bound.Wake()
			return
		}
		os.bind(t)
		bound.Wake()
		(*runner)(t).Run()
	}()
	bound.Wait()
}

// bind names the OS thread that the caller is locked to after t.
func (os *osThread) bind(t *Thread) {
	os.mu.Lock()
	os.id.Store(uint64(native.ID()))
	os.oldName.Set(native.OwnName())
	os.bound.Set(true)
	os.mu.Unlock()
	t.renameOSThread()
}

// unbind gives the OS thread its old name back. os may be nil.
func (os *osThread) unbind() {
	if os == nil {
		return
	}
	os.mu.Lock()
	defer os.mu.Unlock()
	os.bound.Set(false)
	native.Rename(native.ID(), os.oldName.Get())
}

func (t *Thread) renameOSThread() {
	os := t.osThread()
	if os == nil {
		return
	}
	os.mu.Lock()
	defer os.mu.Unlock()
	if os.bound.Get() {
		native.Rename(t.NativeID(), native.NameOf(t.Name()))
	}
}
