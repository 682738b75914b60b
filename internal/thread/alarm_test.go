package thread

import (
	"go/version"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/status"
)

// A timer with a buffered channel keeps a tick that nobody has received. The
// sleeper here is woken early but runs late, after its timer has expired.
func TestASleepLastsItsTimeAfterAWaitThatOutranItsTimer(t *testing.T) {
	if version.Compare(runtime.Version(), "go1.27") < 0 { // Later versions refuse the setting.
		t.Setenv("GODEBUG", "asynctimerchan=1")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const d = 2 * time.Millisecond
	self := Current()
	for range 10 {
		go func() {
			self.Unpark()
			for start := time.Now(); time.Since(start) < 2*d; { //nolint:revive // It keeps the processor.
			}
		}()
		Park(nil, After(d))
		start := time.Now()
		require.NoError(t, Sleep(Terms{}, d))
		require.GreaterOrEqual(t, time.Since(start), d)
	}
}

func TestAStoppedTimerDoesNotKeepItsThread(t *testing.T) {
	sleeper := New(func() { _ = Sleep(Terms{}, time.Hour) }, nil)
	sleeper.Start()
	testkit.AwaitStatus(t, sleeper, status.WordSleeping)
	sleeper.Interrupt()
	<-sleeper.Done()
	ended := weak.Make(sleeper)
	testkit.Collected(t, "the thread", func() bool { return ended.Value() == nil })
}
