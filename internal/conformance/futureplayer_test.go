package conformance

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread/concurrent"
)

type futurePlayer struct {
	futures    []*concurrent.Future[int]
	calls      map[int]string // the arguments that each stage's function has had
	dispatched []func()
}

func (p *futurePlayer) do(command string, args scriptArgs) string {
	var sources []*concurrent.Future[int]
	var made *concurrent.Future[int]
	switch command {
	case "complete":
		return fmt.Sprint(p.futures[args.int(0)].Complete(args.int(0) + 1))
	case "fail":
		return fmt.Sprint(p.futures[args.int(0)].CompleteExceptionally(fmt.Errorf("e%s", args[0])))
	case "cancel":
		return fmt.Sprint(p.futures[args.int(0)].Cancel(true))
	case "run":
		for len(p.dispatched) > 0 {
			task := p.dispatched[0]
			p.dispatched = p.dispatched[1:]
			task()
		}
		return "ok"
	case "new":
		made = concurrent.NewFuture[int]()
	case "all", "any":
		for i := range args {
			sources = append(sources, p.futures[args.int(i)])
		}
		if command == "any" {
			made = concurrent.AnyOf(sources...)
		} else {
			made = concurrent.ThenApply(concurrent.AllOf(sources...), func(struct{}) (int, error) { return 0, nil })
		}
	default:
		made = p.stage(command, p.futures[args.int(0)], p.futures[args.int(1)], args[2] == "throw", args[3])
	}
	p.futures = append(p.futures, made)
	return "ok"
}

func (p *futurePlayer) stage(kind string, f, g *concurrent.Future[int], throw bool, who string) *concurrent.Future[int] {
	var opts []concurrent.StageOption
	if who != "sync" {
		opts = append(opts, concurrent.Async(concurrent.DispatcherFunc(func(task func()) error {
			if who == "refuse" {
				return concurrent.ErrRejected
			}
			p.dispatched = append(p.dispatched, task)
			return nil
		})))
	}
	id := len(p.futures)
	call := func(argument any, result int) int {
		if p.calls[id] += fmt.Sprintf("(%v)", argument); throw {
			panic(fmt.Sprint("e", id))
		}
		return result
	}
	handle := func(v int, err error) (int, error) { //nolint:unparam // Handle needs this signature.
		if err != nil {
			return call(causeName(err), id), nil
		}
		return call(v, id), nil
	}
	switch kind {
	case "apply":
		return concurrent.ThenApply(f, func(v int) (int, error) { return call(v, v+100), nil }, opts...)
	case "compose":
		return concurrent.ThenCompose(f, func(v int) *concurrent.Future[int] { call(v, 0); return g }, opts...)
	case "combine":
		return concurrent.ThenCombine(f, g, func(v, w int) (int, error) { return call(fmt.Sprintf("%d,%d", v, w), v+w), nil }, opts...)
	case "handle":
		return concurrent.Handle(f, handle, opts...)
	case "exceptionally":
		return f.Exceptionally(func(err error) (int, error) { return handle(0, err) }, opts...)
	case "whenComplete":
		return f.WhenComplete(func(v int, err error) { _, _ = handle(v, err) }, opts...)
	}
	panic("unknown command " + kind)
}

func (p *futurePlayer) states() []string {
	states := make([]string, len(p.futures))
	for i, f := range p.futures {
		states[i] = outcomeName(f) + p.calls[i]
	}
	return states
}
