package synctest

import (
	"testing"

	"github.com/jthreads/jthreads/internal/hooked/engine"
	"github.com/jthreads/jthreads/internal/hooked/search"
)

// ExploreOptions are the options of Explore.
type ExploreOptions = search.Options

// Explore is explore.Test, which cannot import the engine from where it now is.
func Explore(t *testing.T, body func(*testing.T), opts ExploreOptions) { engine.Test(t, body, opts) }

func explored(t *testing.T, body func(*testing.T)) bool { return engine.Synctest(t, body) }
