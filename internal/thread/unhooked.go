//go:build !jthreads_hooked

package thread

func explorerTakes(*PanicError) bool { return false }
