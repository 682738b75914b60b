package conformance

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

type poolPlayer struct {
	pool  *concurrent.Executor
	main  *jthread.Thread
	tasks []*scriptTask
}

// A scriptTask runs until it is released or interrupted.
type scriptTask struct {
	throw  chan bool
	state  atomic.Value
	future *concurrent.Future[int]
}

func (p *poolPlayer) open(kind string, core, maximum, room int, policy string) {
	quiet := jthread.WithUncaughtHandler(func(*jthread.Thread, error) {})
	switch p.main = jthread.Current(); kind {
	case "bounded":
		p.pool = concurrent.NewBoundedThreadPool(maximum, room, quiet)
	case "cached":
		p.pool = concurrent.NewCachedThreadPool(quiet)
		p.pool.SetMaximumPoolSize(maximum)
	default:
		p.pool = concurrent.NewThreadPool(concurrent.PoolConfig{
			CoreSize: core, MaxSize: maximum, Factory: concurrent.NewThreadFactory(quiet),
			Queue: map[string]concurrent.TaskQueue{
				"array":       concurrent.NewBlockingQueue[concurrent.Runnable](room),
				"linked":      concurrent.NewBlockingQueue[concurrent.Runnable](concurrent.Unbounded),
				"synchronous": concurrent.NewSynchronousQueue[concurrent.Runnable](),
			}[kind],
			Rejected: map[string]func(concurrent.Runnable, *concurrent.Executor) error{
				"caller": concurrent.CallerRunsPolicy, "discard": concurrent.DiscardPolicy, "oldest": concurrent.DiscardOldestPolicy,
			}[policy],
		})
	}
	p.pool.SetKeepAlive(time.Hour)
}

func (p *poolPlayer) submit(withFuture bool) string {
	id, t := len(p.tasks), &scriptTask{throw: make(chan bool, 1)}
	t.state.Store("new")
	p.tasks = append(p.tasks, t)
	call := func() (int, error) {
		if jthread.Current() == p.main {
			t.state.Store("caller")
			return id, nil
		}
		t.state.Store("running")
		throw, _, err := jthread.Recv(t.throw)
		if err != nil {
			t.state.Store("interrupted")
			return 0, err
		}
		if t.state.Store("ended"); throw {
			panic("thrown")
		}
		return id, nil
	}
	var err error
	if withFuture {
		t.future, err = concurrent.Submit(p.pool, call)
	} else {
		err = p.pool.Execute(func() { _, _ = call() })
	}
	switch {
	case errors.Is(err, concurrent.ErrQueueFull):
		return "full"
	case err != nil:
		return causeName(err)
	}
	return "ok"
}

func (p *poolPlayer) do(command string, args scriptArgs) string {
	result := p.result(command, args)
	synctest.Wait()
	phase, s := "open", p.pool.Stats()
	if p.pool.IsTerminated() {
		phase = "terminated"
	} else if p.pool.IsShutdown() {
		phase = "shutdown"
	}
	return fmt.Sprintf("%v %s %d/%d/%d/%d/%d", result, phase, s.PoolSize, s.ActiveCount, s.LargestPoolSize, s.Queued, s.CompletedTasks)
}

func (p *poolPlayer) result(command string, args scriptArgs) (result any) {
	defer func() {
		if value := recover(); value != nil {
			if err, _ := value.(error); !errors.Is(err, jthread.ErrIllegalArgument) {
				panic(value)
			}
			result = "illegal"
		}
	}()
	switch command {
	case "pool":
		p.open(args[0], args.int(1), args.int(2), args.int(3), args[4])
	case "submit", "execute":
		return p.submit(command == "submit")
	case "release", "throw":
		p.tasks[args.int(0)].throw <- command == "throw"
	case "cancel", "interrupt":
		return p.tasks[args.int(0)].future.Cancel(command == "interrupt")
	case "complete":
		return p.tasks[args.int(0)].future.Complete(99)
	case "core":
		p.pool.SetCorePoolSize(args.int(0))
	case "max":
		p.pool.SetMaximumPoolSize(args.int(0))
	case "expire":
		p.pool.SetKeepAlive(time.Millisecond)
		time.Sleep(2 * time.Millisecond)
		p.pool.SetKeepAlive(time.Hour)
	case "coreTimeout":
		p.pool.AllowCoreThreadTimeOut(args[0] == "true")
	case "prestart":
		return p.pool.PrestartCoreThreads()
	case "shutdown":
		p.pool.Shutdown()
	case "shutdownNow":
		return len(p.pool.ShutdownNow())
	default:
		return "unknown command"
	}
	return "ok"
}

func (p *poolPlayer) states() []string {
	states := make([]string, len(p.tasks))
	for i, t := range p.tasks {
		if states[i] = t.state.Load().(string); t.future != nil {
			states[i] += "/" + outcomeName(t.future)
		}
	}
	return states
}
