package stress

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/jthreads/jthreads/internal/goid"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/testkit/harsh"
)

var (
	long = flag.Bool("long", false, "run many more rounds, from a random seed")
	seed uint64
)

func TestMain(m *testing.M) {
	flag.Parse()
	rapidSeed := flag.Lookup("rapid.seed").Value
	if seed, _ = strconv.ParseUint(rapidSeed.String(), 10, 64); seed == 0 {
		seed = 1
		if *long {
			seed = rand.Uint64()
			fmt.Fprintf(os.Stderr, "-rapid.seed=%d\n", seed)
		}
		_ = rapidSeed.Set(strconv.FormatUint(seed, 10))
	}
	if *long {
		_ = flag.Set("rapid.checks", strconv.Itoa(rounds(100)))
	}
	goleak.VerifyTestMain(harsh.Tests(m))
}

// rounds returns how often to repeat what a quick run repeats n times.
func rounds(n int) int {
	if *long {
		return 20 * n
	}
	return n
}

// size returns how many of n threads or calls this run can afford: all under
// -long, unless the build makes each many times dearer. It skips t under -short
// and -harsh.
func size(t *testing.T, n int) int {
	if testing.Short() || *harsh.On {
		t.Skip("needs much time and memory")
	}
	switch dear := race.Detector || !goid.FastWorks; {
	case dear && *long:
		return n / 10
	case dear:
		return n / 25
	case *long:
		return n
	}
	return min(n, 250_000)
}

// dice are one thread's random numbers.
type dice struct{ *rand.Rand }

func newDice(stream int) dice { return dice{rand.New(rand.NewPCG(seed, uint64(stream)))} }

// moment returns a timeout from 1 ns to 65 µs, spread evenly over its orders
// of magnitude so that it meets the other side's call on any machine.
func (d dice) moment() time.Duration { return time.Duration(1 + d.IntN(1<<d.IntN(17))) }

// dawdle keeps busy for a moment, or lets others run.
func (d dice) dawdle() {
	if d.IntN(2) == 0 {
		runtime.Gosched()
		return
	}
	for end := time.Now().Add(d.moment()); time.Now().Before(end); { //nolint:revive // It spins.
	}
}

// liveHeap returns the bytes that are reachable.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // The first only demotes what pools hold.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
