//go:build linux || darwin

package native

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Reserve lends use a buffer of the given size, in which only the pages that are
// written take memory. It does not call use if the system has no such buffer.
func Reserve(size int, use func([]byte)) {
	// Unlike Mmap, this takes no lock that would order its callers.
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return
	}
	defer unix.MunmapPtr(p, uintptr(size)) //nolint:errcheck // It fails only for a range that is not mapped.
	use(unsafe.Slice((*byte)(p), size))
}
