package concurrent_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A queueModel is a queue whose state is its items, one in each byte, in the order
// of Take. Items are 1 to 7, so a list of them is also an octal number.
type queueModel struct {
	capacity int
	sorted   bool // by v/2, so that there are ties
	neverDue byte // this item, and none if 0
}

func octal[T int | byte](items []T) (n int) {
	for _, v := range items {
		n = n<<3%1_000_003 + int(v)
	}
	return n
}

func (m queueModel) step(items string, op operation) (bool, string) {
	v, due := string(rune(op.arg)), strings.TrimRight(items, string(rune(m.neverDue)))
	switch {
	case op.name == "len":
		return op.out == len(items), items
	case op.name == "all":
		return op.out == octal([]byte(items)), items
	case op.name == "clear":
		return true, ""
	case op.name == "drain":
		n := min(op.arg, len(due))
		return op.out == octal([]byte(items[:n])), items[n:]
	case op.name == "remove":
		return op.out == strings.Count(items, v), strings.ReplaceAll(items, v, "")
	case op.name == "removeFirst":
		return op.ok == strings.Contains(items, v), strings.Replace(items, v, "", 1)
	case strings.HasPrefix(op.name, "put"):
		return m.put(items, op)
	case !op.ok:
		return items == "" || op.name == "take" && due == "", items
	case items == "":
		return false, items
	case op.name == "peek":
		return op.out == int(items[0]), items
	case op.name == "takeLast":
		return op.out == int(items[len(items)-1]), items[:len(items)-1]
	}
	return op.out == int(items[0]) && due != "", items[1:]
}

func (m queueModel) put(items string, op operation) (bool, string) {
	at := len(items)
	switch {
	case !op.ok:
		return len(items) == m.capacity, items
	case op.name == "putFirst":
		at = 0
	case m.sorted:
		at = len(strings.TrimRightFunc(items, func(v rune) bool { return int(v)/2 > op.arg/2 }))
	}
	return len(items) < m.capacity, items[:at] + string(rune(op.arg)) + items[at:]
}

// useQueue makes one random call. Drain is left to the caller.
func (h *history) useQueue(q *intQueue) {
	v := 1 + h.random.IntN(6)
	isV := func(w int) bool { runtime.Gosched(); return w == v }
	switch n := h.random.IntN(24); {
	case n < 9:
		h.try("put", v, func() (bool, error) { return q.OfferTimeout(v, h.patience()) })
	case n < 17:
		h.record("take", 0, func() (int, bool, error) { return q.PollTimeout(h.patience()) })
	case n == 17:
		h.record("peek", 0, func() (int, bool, error) { v, ok := q.Peek(); return v, ok, nil })
	case n == 18:
		h.read("len", q.Len)
	case n == 19:
		h.read("all", func() int { return octal(slices.Collect(q.All())) })
	case n == 20:
		h.do("clear", 0, q.Clear)
	case n == 21:
		h.record("remove", v, func() (int, bool, error) { return q.RemoveFunc(isV), true, nil })
	case n == 22:
		h.try("removeFirst", v, func() (bool, error) { return q.RemoveFirstFunc(isV), nil })
	case q.RemainingCapacity() == concurrent.Unbounded: // Otherwise it can take more than the queue holds.
		h.record("drain", v, func() (int, bool, error) { return octal(q.Drain(v)), true, nil })
	}
}

func TestQueuesAreLinearizable(t *testing.T) {
	for name, c := range map[string]struct {
		queueModel
		newQueue func() *intQueue
	}{
		"bounded":   {queueModel{capacity: 2}, func() *intQueue { return concurrent.NewBlockingQueue[int](2) }},
		"unbounded": {queueModel{capacity: concurrent.Unbounded}, func() *intQueue { return concurrent.NewBlockingQueue[int](concurrent.Unbounded) }},
		"priority": {queueModel{capacity: concurrent.Unbounded, sorted: true}, func() *intQueue {
			return concurrent.NewPriorityQueue(func(a, b int) int { runtime.Gosched(); return a/2 - b/2 })
		}},
		"delay": {queueModel{capacity: concurrent.Unbounded, sorted: true, neverDue: 6}, func() *intQueue {
			return concurrent.NewDelayQueue(func(v int) time.Time { return longAgo(v/2).AddDate(v/6*5000, 0, 0) })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			checkLinearizable(t, "", c.step, func() func(*history) {
				q := c.newQueue()
				return func(h *history) { h.useQueue(q) }
			})
		})
	}
}

func TestDequeIsLinearizable(t *testing.T) {
	checkLinearizable(t, "", queueModel{capacity: 2}.step, func() func(*history) {
		d := concurrent.NewBlockingDeque[int](2)
		return func(h *history) {
			switch v := 1 + h.random.IntN(6); h.random.IntN(4) {
			case 0:
				h.try("putFirst", v, func() (bool, error) { return d.OfferFirstTimeout(v, h.patience()) })
			case 1:
				h.record("takeLast", 0, func() (int, bool, error) { return d.PollLastTimeout(h.patience()) })
			default:
				h.useQueue(&d.BlockingQueue)
			}
		}
	})
}

// A put that succeeds is two steps, with its take between them. So the two calls
// must overlap. The state is the item on offer, negated once it is taken.
func TestSynchronousQueueIsLinearizable(t *testing.T) {
	step := func(item int, op operation) (bool, int) {
		switch {
		case !op.ok:
			return true, item
		case op.name == "put":
			return item == 0, op.arg
		case op.name == "take":
			return item == op.out, -item
		}
		return item == -op.arg, 0
	}
	checkLinearizable(t, 0, step, func() func(*history) {
		q := concurrent.NewSynchronousQueue[int]()
		return func(h *history) {
			if v := 1 + h.random.IntN(1000); h.client%2 == 0 {
				h.record("take", 0, func() (int, bool, error) { return q.PollTimeout(h.patience()) })
			} else if h.try("put", v, func() (bool, error) { return q.OfferTimeout(v, h.patience()) }) {
				second := h.ops[len(h.ops)-1]
				second.Input = operation{name: "delivered", arg: v, ok: true}
				h.ops = append(h.ops, second)
			}
		}
	})
}
