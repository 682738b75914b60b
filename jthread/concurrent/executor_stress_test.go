package concurrent_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A stressJob is one task of the stress test, and what became of it.
type stressJob struct {
	ending   int // how its run ends; see run
	runs     atomic.Int32
	refusal  error
	future   *concurrent.Future[int]
	periodic *concurrent.Future[struct{}]
	cancel   bool // a Cancel succeeded
}

func (j *stressJob) run() (int, error) {
	j.runs.Add(1)
	switch j.ending {
	case 0:
		return 0, io.EOF
	case 1:
		panic(io.EOF)
	case 2:
		runtime.Goexit()
	case 3, 4, 5:
		runtime.Gosched()
	}
	return j.ending, nil
}

// offer gives j to e in a random way, and may wait for it or cancel it.
func (j *stressJob) offer(e *concurrent.Executor, random *rand.Rand, schedule bool) {
	j.ending = random.IntN(30)
	delay := time.Duration(random.IntN(200)) * time.Microsecond
	var err error
	switch how := random.IntN(20); {
	case how == 0 && schedule:
		j.periodic, err = periodicSchedulers[j.ending%2](e, 0, delay+time.Millisecond, func() error { _, err := j.run(); return err })
	case how < 4 && schedule:
		j.future, err = concurrent.Schedule(e, delay, j.run)
	case how < 13:
		j.future, err = concurrent.Submit(e, j.run)
	default:
		err = e.Execute(func() { _, _ = j.run() })
	}
	if j.refusal = err; err != nil {
		runtime.Gosched()
	}
	if then := random.IntN(6); j.future != nil {
		if then < 2 || !schedule && then < 5 {
			_, _, _ = j.future.GetTimeout(delay / 8)
		}
		j.cancel = then%3 == 0 && j.future.Cancel(j.ending%2 == 0)
	}
}

// check holds j to its outcome, once the pool has terminated.
func (j *stressJob) check(t *testing.T, stopped bool) {
	runs := int(j.runs.Load())
	switch {
	case j.refusal != nil:
		require.ErrorIs(t, j.refusal, concurrent.ErrRejected)
		require.Zero(t, runs, "a refused task ran")
	case j.periodic != nil:
		_, done, err := j.periodic.GetTimeout(0)
		require.True(t, done)
		require.Error(t, err)
	case j.future == nil:
		require.Equal(t, 1, runs, "an accepted task runs or is returned, once")
	case j.cancel:
		requireOutcome(t, j.future, concurrent.ErrCancelled)
		require.LessOrEqual(t, runs, 1)
	case stopped && runs == 0:
		requireOutcome(t, j.future, concurrent.ErrCancelled)
	default:
		require.Equal(t, 1, runs)
		requireOutcome(t, j.future, map[int]error{0: io.EOF, 1: io.EOF, 2: jthread.ErrGoexit}[j.ending])
	}
}

func TestStressedPoolLosesNothing(t *testing.T) {
	const submitters, each = 4, 150
	quiet := jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})
	for seed := range uint64(70) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, submitters))
			e := concurrent.NewBoundedThreadPool(1+random.IntN(4), []int{0, 8, concurrent.Unbounded}[seed%3], quiet)
			stopAt, stopNow := random.IntN(each), seed%2 == 0

			var jobs [submitters][each]stressJob
			var threads []*jthread.Thread
			var returned []func()
			for s := range jobs {
				threads = append(threads, jthread.Go(func() {
					random := rand.New(rand.NewPCG(seed, uint64(s)))
					for i := range each {
						jobs[s][i].offer(e, random, seed < 40)
						if s == 0 && i == stopAt && stopNow {
							returned = e.ShutdownNow()
						} else if s == 0 && i == stopAt {
							e.Shutdown()
						}
					}
				}))
			}
			for _, thread := range threads {
				require.NoError(t, thread.Join())
				require.NoError(t, thread.Err())
			}
			require.NoError(t, e.Close())
			for _, task := range returned {
				require.NoError(t, jthread.Go(task, quiet).Join())
			}
			for s := range jobs {
				for i := range each {
					jobs[s][i].check(t, stopNow)
				}
			}
		})
	}
}
