//go:build jthreads_hooked

package explore

import (
	"testing"
	"testing/synctest"

	"github.com/jthreads/jthreads/internal/hooked/search"
)

func test(t *testing.T, body func(*testing.T), opts search.Options) {
	synctest.Explore(t, body, synctest.ExploreOptions(opts))
}
