//go:build jthreads_wronggoid

package goid

// Fast stands in for a Go release that has moved the id, so that the whole
// test suite can run on the fallback. It is right only on the main goroutine.
func Fast() ID { return 1 }
