//go:build !race || jthreads_unmasked

package race

// Enabled reports whether edges are being concealed and declared.
const Enabled = false

// An Edge takes no space in this build, unless it is a struct's last field.
type Edge struct{}

// Release does nothing in this build.
func (*Edge) Release() {}

// Acquire does nothing in this build.
func (*Edge) Acquire() {}

// Disable does nothing in this build.
func Disable() {}

// Enable does nothing in this build.
func Enable() {}

// Untracked returns s in this build.
func Untracked(s string) string { return s }

// Aside calls f(arg) in this build.
func Aside[T any](_ *Edge, arg T, f func(T)) { f(arg) }
