package native

import (
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/jthreads/jthreads/internal/race"
)

// ID returns the id of the calling OS thread.
func ID() int { return unix.Gettid() }

// OnMainThread reports whether the caller is on the thread that names the process.
func OnMainThread() bool { return unix.Gettid() == unix.Getpid() }

// OwnName returns the name of the calling OS thread.
func OwnName() (name Name) {
	_, _, _ = unix.RawSyscall(unix.SYS_PRCTL, unix.PR_GET_NAME, uintptr(unsafe.Pointer(&name)), 0)
	return name
}

// Rename names a thread of this process. The name only helps whoever reads
// /proc, so where that is missing or read-only nothing happens.
func Rename(id int, name Name) {
	race.Disable() // The detector orders every write to a file before every read.
	defer race.Enable()
	fd, err := unix.Open("/proc/self/task/"+strconv.Itoa(id)+"/comm", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	_, _ = unix.Write(fd, name[:])
	_ = unix.Close(fd)
}
