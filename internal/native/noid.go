//go:build !linux && !windows

package native

// ID returns 0: this system has no thread id that Go can read without cgo.
func ID() int { return 0 }
