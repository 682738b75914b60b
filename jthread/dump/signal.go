package dump

import (
	"io"
	"os"
	"os/signal"
	"sync"

	"github.com/jthreads/jthreads/internal/thread"
)

// OnSignal writes a text dump to w each time the process receives sig, and lets
// the process go on. Errors from w are ignored.
//
// Until stop is called it keeps one goroutine. stop waits for a dump that is
// being written, gives sig its usual effect back, and may be called again.
//
// It panics with jthread.ErrIllegalArgument if w or sig is nil.
//
// Java: kill -QUIT.
func OnSignal(w io.Writer, sig os.Signal) (stop func()) {
	if w == nil || sig == nil {
		panic(thread.Misuse(thread.ErrIllegalArgument, "OnSignal: the writer or the signal is nil"))
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, sig)
	var dumper sync.WaitGroup
	dumper.Go(func() {
		for range signals {
			_ = Take().WriteText(w) // There is nobody to tell.
		}
	})
	return sync.OnceFunc(func() {
		signal.Stop(signals)
		close(signals)
		dumper.Wait()
	})
}
