//go:build !jthreads_hooked

package explore

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/jthreads/jthreads/internal/hooked"
	"github.com/jthreads/jthreads/internal/hooked/child"
	"github.com/jthreads/jthreads/internal/hooked/search"
	"github.com/jthreads/jthreads/internal/prim"
)

// test has the hooked twin of this binary make the same call.
func test(t *testing.T, _ func(*testing.T), _ search.Options) {
	t.Helper()
	if prim.InBubble(time.Now()) {
		panic("explore: a test cannot be explored from within a synctest bubble")
	}
	call := child.NextCall(t)
	exe, err := hooked.Twin()
	if err != nil {
		if os.Getenv("JTHREADS_EXPLORE") == "skip" {
			t.Skipf("explore: cannot explore: %v", err)
		}
		t.Fatalf("explore: cannot explore: %v\nSet JTHREADS_EXPLORE=skip to skip such tests here.", err)
	}
	verdict, printed, err := child.Ask[child.Verdict](t, exe, child.Request{Call: call})
	_, _ = io.WriteString(t.Output(), printed)
	if err != nil {
		t.Fatalf("explore: %v", err)
	}
	verdict.Apply(t)
}
