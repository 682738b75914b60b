//go:build !linux && !darwin

package native

// Reserve does nothing on this system.
func Reserve(int, func([]byte)) {}
