//go:build !linux

package native

// OnMainThread reports false: no thread is renamed, so none needs avoiding.
func OnMainThread() bool { return false }

// OwnName returns the empty name on this system.
func OwnName() Name { return Name{} }

// Rename does nothing on this system.
func Rename(int, Name) {}
