//go:build gc && (amd64 || arm64)

package callers

// fingerprint returns a hash of the innermost 128 return addresses. It returns 0 if
// the frame pointers leave the goroutine's stack, as they do under a call from C.
//
// It is written in assembly, which the runtime never preempts, so the stack cannot
// move meanwhile. A frame pointer points to the next one, after which comes the return
// address. The top of the stack is the second word of g, which runtime/cgo relies on too.
func fingerprint() uint64
